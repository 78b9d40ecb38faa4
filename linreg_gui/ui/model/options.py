"""The method, the weights and the standard errors."""

from functools import partial
from typing import Any

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QFormLayout, QWidget

from linreg_gui.data.dataset import Dataset
from linreg_gui.model.formula.expression import Name, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.present import format as show
from linreg_gui.project.replicate_weights import weight_by_spread
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.ui.model.weights_box import WeightsBox
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, column, panel, text_label
from linreg_gui.ui.widgets.controls import NumberEdit, Section

_METHOD_TIP = (
    "How the coefficients are found. The normal equation is exact. Descent reaches the same "
    "answer step by step. Ridge, lasso and elastic net shrink the coefficients. Huber's fit "
    "resists outliers, and MM also groups of them and far-out rows. Quantile regression fits the "
    "median or a percentile. Deming regression compares two instruments that both have errors."
)
_ERRORS_TIP = (
    "Robust errors allow for unequal spread, clustered ones for groups of related rows, and "
    "Newey-West for a time series. The bootstrap resamples the rows."
)
_AS_THEY_STAND = ("as they stand",)  # a value that no column's name can equal
_NO_TABLE, _DEFAULTS = Dataset(()), ModelSpec(Formula(Name("y")))


class OptionsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: object = None
        self._make_controls()
        self._method_options = {
            "penalty": self._penalty,
            "l1_ratio": self._ratio,
            "quantile": self._quantile,
            "error_ratio": self._error_ratio,
        }
        self._method_form = _form(
            {
                "Penalty": self._penalty,
                "L1 ratio": self._ratio,
                "Quantile": self._quantile,
                "Error ratio": self._error_ratio,
            }
        )
        self._error_form = _form(
            {
                "Weights": self._weights,
                "Counts": self._counts,
                "Errors": self._errors,
                "Lags": self._lags,
                "Groups": self._groups,
                "Sequence": self._order,
                "Level, %": self._level,
                "Seed": self._seed,
            }
        )
        tip = "Weights, standard errors, groups, row order and the confidence level"
        self._section = Section("Weights and errors", tip, panel(self._error_form))
        method = (text_label("Method", "heading"), self._method, self._method_form)
        self.setLayout(column(*method, self._section))
        session.changed.connect(self._mirror)

    def _make_controls(self) -> None:
        self._method = Choice("Method", _METHOD_TIP, self._set_method)
        self._method.offer(
            ((record.name, key) for key, record in ESTIMATORS.items()), Method.NORMAL
        )
        self._errors = Choice("Standard errors", _ERRORS_TIP, lambda each: self._set(errors=each))
        self._errors.offer(
            ((record.label, key) for key, record in COVARIANCES.items()), CovarianceType.CLASSICAL
        )
        self._weights = WeightsBox(
            lambda weights: self._set(weights=weights),
            self._session.tell,
            partial(self._session.edit_in_worker, "weight by replicates", weight_by_spread),
        )
        self._counts = Choice(
            "Counts",
            "Frequency weights: the column that says how many cases each row stands for",
            lambda name: self._set(counts=name),
        )
        self._groups = Choice(
            "Groups",
            "The column that marks related rows, such as the same patient or site",
            lambda name: self._set(cluster=name),
        )
        self._order = Choice(
            "Sequence", "Whether the rows follow each other in time", self._set_order
        )
        self._penalty = NumberEdit(
            "Penalty",
            "How hard the coefficients are shrunk. Left empty, cross-validation chooses.",
            lambda value: self._set(penalty=value),
            (0, float("inf")),
            placeholder="cross-validated",
        )
        self._ratio = NumberEdit(
            "L1 ratio",
            "From 0, which is ridge, to 1, which is the lasso",
            lambda value: self._set(l1_ratio=0.5 if value is None else value),
            (0, 1),
            placeholder="0.5",
        )
        self._quantile = NumberEdit(
            "Quantile",
            "The share of cases that lie below the fit: 0.5 for the median, 0.9 for the top tenth",
            lambda value: self._set(quantile=value or 0.5),
            (1e-6, 1 - 1e-6),
            placeholder="0.5",
        )
        self._error_ratio = NumberEdit(
            "Error ratio",
            "The variance of the response's measurement error over that of the predictor's",
            lambda value: self._set(error_ratio=value or 1.0),
            (1e-12, 1e12),
            placeholder="1",
        )
        self._lags = NumberEdit(
            "Lags",
            "How many rows apart errors may still be related",
            lambda value: self._set(lags=value),
            (0, 1e6),
            whole=True,
        )
        self._level = NumberEdit(
            "Confidence level",
            "The level of every interval, in percent",
            lambda value: self._set(level=round((value or 95) / 100, 12)),
            (1, 99.9999),
            placeholder="95",
        )
        self._seed = NumberEdit(
            "Seed",
            "The same seed gives the same resamples, folds and shuffles",
            lambda value: self._set(seed=value or 0),
            (0, 1e9),
            whole=True,
            placeholder="0",
        )

    def _set(self, **changes: Any) -> None:
        if (spec := self._session.spec) is not None:
            what = next(iter(changes)).replace("_", " ")
            self._session.set_spec(f"change of {what}", spec.replace(**changes))

    def _set_method(self, method: Method) -> None:
        self._set(method=method)
        if ESTIMATORS[method].descends:
            self._session.tab_wanted.emit("Descent")

    def _set_order(self, order: object) -> None:
        self._set(order=order if isinstance(order, str) else None, in_order=order is _AS_THEY_STAND)

    @Slot()
    def _mirror(self) -> None:
        project, spec = self._session.project, self._session.spec
        self.setEnabled(spec is not None)
        dataset = _NO_TABLE if project is None or spec is None else project.dataset
        spec = spec or _DEFAULTS
        for option, control in self._method_options.items():
            self._method_form.setRowVisible(control, option in ESTIMATORS[spec.method].options)
        self._error_form.setRowVisible(self._lags, "lags" in COVARIANCES[spec.errors].needs)
        self._method.show_value(spec.method)
        self._section.summarise(_summary(spec))
        self._list_columns(dataset, spec)
        self._errors.show_value(spec.errors)
        is_changed = spec.errors is not CovarianceType.CLASSICAL  # so that it can be changed back
        self._errors.setEnabled(bool(ESTIMATORS[spec.method].covariances) or is_changed)
        self._counts.show_value(spec.counts)
        self._groups.show_value(spec.cluster)
        self._order.show_value(spec.order or (_AS_THEY_STAND if spec.in_order else None))
        self._penalty.show_value(spec.penalty)
        self._ratio.show_value(spec.l1_ratio)
        self._quantile.show_value(spec.quantile)
        self._error_ratio.show_value(spec.error_ratio)
        self._lags.show_value(spec.lags)
        self._level.show_value(spec.level * 100)
        self._seed.show_value(spec.seed)

    def _list_columns(self, dataset: Dataset, spec: ModelSpec) -> None:
        if dataset is not self._listed:
            self._listed = dataset
            named = [(name, name) for name in dataset.names]
            numeric = (
                (column.name, column.name) for column in dataset.columns if column.is_numeric
            )
            self._counts.offer([("One each", None), *numeric], None)
            self._groups.offer([("None", None), *named], None)
            self._order.offer([("None", None), ("As the rows stand", _AS_THEY_STAND), *named], None)
        self._weights.show_model(dataset, spec)


def _form(fields: dict[str, QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setSpacing(5)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        form.addRow(text_label(name, "muted"), field)
    return form


def _summary(spec: ModelSpec) -> str:
    """What differs from the defaults."""
    parts = [
        "" if spec.weight_expression is None else f"Weights {label(spec.weight_expression)}",
        ""
        if spec.errors is CovarianceType.CLASSICAL
        else f"{COVARIANCES[spec.errors].label} errors",
        "" if spec.counts is None else f"Counts {spec.counts}",
        "" if spec.level == 0.95 else show.level(spec.level),
    ]
    return ", ".join(filter(None, parts))
