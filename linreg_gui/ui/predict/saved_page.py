"""A model that was opened from its file, with no dataset."""

from PySide6.QtWidgets import QFrame, QSplitter

from linreg_gui.present import format as show
from linreg_gui.present.fit.equation import Extent, equation
from linreg_gui.present.fit.tables import coefficient_table
from linreg_gui.present.standard_errors import errors_label
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.ui.predict.page import Subject
from linreg_gui.ui.predict.pages import Pages
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import column, panel, text_label, with_role
from linreg_gui.ui.widgets.tables import TableCard


class SavedModelPage(QFrame):
    def __init__(self, session: Session, saved: SavedModel) -> None:
        super().__init__()
        self.pages, self.coefficients = Pages(session), TableCard(session)
        self.coefficients.show_table(coefficient_table(saved.model))
        self.pages.show_subject(Subject(saved))
        title = text_label(
            equation(saved.model, Extent.of_saved(saved), 12).line, "large", wrap=True
        )
        about = text_label(_description(saved), "muted", wrap=True)
        parts = QSplitter(childrenCollapsible=False, handleWidth=1)
        parts.addWidget(self.pages)
        parts.addWidget(panel(column(self.coefficients, margins=(12, 8, 12, 8))))
        parts.setSizes([720, 560])
        layout = column(column(title, about, spacing=2, margins=12), parts, spacing=0)
        layout.setStretch(1, 1)
        with_role(self, "surface").setLayout(layout)


def _description(saved: SavedModel) -> str:
    model = saved.model
    facts = [
        f"A saved model, fitted to {saved.rows_used:,} rows",
        ESTIMATORS[model.spec.method].name,
        *([f"weights {model.spec.weights}"] if model.spec.weights else []),
        *([f"{errors_label(model.spec)} standard errors"] if model.covariance else []),
        f"R² {show.fraction(saved.r_squared)}",
        f"residual SD {show.number(model.sigma)}{' at weight 1' if model.spec.weights else ''}",
    ]
    return "  ·  ".join(facts)
