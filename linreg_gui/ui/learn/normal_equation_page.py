"""The page on the normal equation."""

from functools import partial

from linreg_gui.present.learn.matrices import PROMPT, Matrices
from linreg_gui.present.learn.normal_equation import Extra, NormalEquation, Regression
from linreg_gui.present.learn.scatter import Scatter
from linreg_gui.present.summary import Readout
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.learn.matrix_view import MatrixView
from linreg_gui.ui.learn.page import Data, Page
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import check_box, row, tip_text

_TIPS = {
    Extra.DUMMY: "Give a category's reference level a dummy too: the dummy variable trap",
    Extra.REDUNDANT: "Add a column that follows exactly from others",
}
_NO_CATEGORY = "This needs a category. Tick one in your model, or choose the example as the data."


class NormalEquationPage(Page):
    prompt = PROMPT
    example = "Six flats"
    whole_model = True
    editable = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._data: Data = None
        self._lane = Lane(session.jobs, self)
        self.view = MatrixView()
        self.view.pointed.connect(self._explain)
        self._switches = {
            extra: check_box(extra.value, tip, partial(self._switch, extra))
            for extra, tip in _TIPS.items()
        }
        self.lay_out([self.view], row(None, *self._switches.values(), None, spacing=24))

    def show_data(self, data: Data, edited: bool) -> None:
        self._data = data
        extra = next((kind for kind, box in self._switches.items() if box.isChecked()), Extra.NONE)
        work = partial(_solve, data, extra)
        self._lane.run("Forming the normal equation", work, self._show, self._fail)

    def _switch(self, extra: Extra, on: bool) -> None:
        for kind, box in self._switches.items():
            box.setChecked(on and kind is extra)
        self.show_data(self._data, edited=False)

    def _show(self, matrices: Matrices) -> None:
        dummy = self._switches[Extra.DUMMY]
        has_category = bool(matrices.equation.regression.dummies)
        dummy.setEnabled(has_category)
        dummy.setChecked(dummy.isChecked() and has_category)
        dummy.setToolTip(tip_text(_TIPS[Extra.DUMMY] if has_category else _NO_CATEGORY))
        self.view.show_matrices(matrices)
        self._explain()
        self.read_out.emit(matrices.readout())

    def _fail(self, error: Exception) -> None:
        self.view.show_matrices(None)
        self.explanation.setText(str(error) or "This was cancelled. Choose the data to try again.")
        self.read_out.emit(Readout("No equation", []))

    def _explain(self) -> None:
        if (matrices := self.view.matrices) is not None:
            cell = self.view.cell
            text = matrices.explanation() if cell is None else matrices.origin(cell).text
            self.explanation.setText(text)
            self.view.setAccessibleDescription(text)


def _solve(data: Data, extra: Extra) -> Matrices:
    if data is None:
        regression = Regression.example()
    elif isinstance(data, Scatter):
        regression = Regression.of_points(data)
    else:
        regression = Regression.of(data)
    return Matrices(NormalEquation.of(regression.adding(extra)))
