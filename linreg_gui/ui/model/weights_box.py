"""A box that offers the usual weights, and takes any expression."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import columns_in, quoted, source
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.spec import ModelSpec
from linreg_gui.ui.widgets.basic import Choice, with_role

_EQUAL = "Equal"
_BY_SPREAD = "Spread of replicates"
_TIP = "Precise rows count for more. Choose a weight, or type an expression such as 1/sd^2."
_SPREAD_WORDS = re.compile(r"(?i)(^|[\W_])(s|u|sd|se|sem|std|stdev|sigma|err|error)($|[\W_])")
_MAX_COLUMNS = 500
_MAX_PREDICTORS = 12


class WeightsBox(Choice):
    """`act` gets the expression, or None for equal weights. `complain` gets a mistake in words.

    `by_spread` is called for weights from the spread of replicates.
    """

    def __init__(
        self,
        act: Callable[[str | None], object],
        complain: Callable[[str], object],
        by_spread: Callable[[], object],
    ) -> None:
        super().__init__("Weights", _TIP, self._pick)
        self._by_spread, self._shown = by_spread, ""
        self._act, self._complain, self._dataset = act, complain, Dataset(())
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        edit = self.lineEdit()
        assert edit is not None
        self._edit = edit
        edit.editingFinished.connect(self._enter)

    def show_model(self, dataset: Dataset, spec: ModelSpec) -> None:
        self._dataset = dataset
        self._shown = spec.weights or _EQUAL
        spread = [_BY_SPREAD] if spec.formula.terms else []
        offered = dict.fromkeys([None, *spread, *_suggestions(dataset, spec), spec.weights])
        self.offer(((weights or _EQUAL, weights) for weights in offered), spec.weights)
        self._edit.setText(self._shown)
        self._edit.setCursorPosition(0)
        with_role(self, "")

    def _pick(self, weights: str | None) -> None:
        if weights == _BY_SPREAD:  # the box keeps its weights until the worker has found new ones
            self.setCurrentIndex(self.findText(self._shown))
            self._by_spread()
        else:
            self._act(weights)

    def _enter(self) -> None:
        if not self._edit.isModified():
            return
        self._edit.setModified(False)
        text = self._edit.text().strip()
        try:
            equal = text.casefold() in ("", _EQUAL.casefold())
            weights = None if equal else source(parse_expression(text, self._dataset.names))
        except LinregError as error:
            with_role(self, "invalid")
            self._complain(f"The weights are unchanged. {error}")
            return
        with_role(self, "")
        self._edit.setText(weights or _EQUAL)
        self._act(weights)


def _suggestions(dataset: Dataset, spec: ModelSpec) -> list[str]:
    """List one over the square of any column of SDs, powers of the model's own, and the rest."""
    numeric = [c.name for c in dataset.columns[:_MAX_COLUMNS] if c.kind is Kind.NUMBER]
    used = (*spec.formula.predictors[:_MAX_PREDICTORS], *columns_in(spec.formula.response))
    offered = [f"1/{quoted(name)}^2" for name in numeric if _SPREAD_WORDS.search(name)]
    for name in used:
        if name in numeric:
            offered += [f"1/{quoted(name)}", f"1/{quoted(name)}^2"]
    return [*offered, *map(quoted, numeric)]
