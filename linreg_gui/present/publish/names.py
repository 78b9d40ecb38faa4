"""What variables and coefficients are called in print: in full, and no two alike."""

from collections import Counter
from collections.abc import Iterable, Sequence

from linreg_gui.data.dataset import Column
from linreg_gui.model.design import Part
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, label
from linreg_gui.model.terms.variables import is_smooth, without_basis, without_factor
from linreg_gui.present.titles import column_label, with_unit
from linreg_gui.stats.result import Fit
from linreg_gui.words import superscript


class Names:
    """The names of the variables of some fits: their labels and units if `labelled`."""

    def __init__(self, fits: Iterable[Fit], labelled: bool = True, units: bool = True) -> None:
        columns: dict[str, Column] = {
            name: fit.problem.dataset[name] for fit in fits for name in fit.spec.columns
        }
        titles = {name: column_label(column) for name, column in columns.items() if labelled}
        uses = Counter(titles.values())
        titles = {n: t if uses[t] == 1 or t == n else f"{t} ({n})" for n, t in titles.items()}
        self._titles = {n: with_unit(t, columns[n]) if units else t for n, t in titles.items()}

    def column(self, name: str) -> str:
        return self._titles.get(name, name)

    def variable(self, variable: Expr) -> str:
        match without_factor(variable):
            case Call("^", (Name(name), Number(power))) if power > 0 and power == int(power):
                return self.column(name) + superscript(int(power))
            case curve if is_smooth(curve):
                return f"{self.variable(without_basis(curve))} (spline)"
            case plain:
                return label(self._relabelled(plain))

    def term(self, variables: Sequence[Expr]) -> str:
        return " × ".join(map(self.variable, variables))

    def coefficient(self, parts: Sequence[Part]) -> str:
        named = (
            self.variable(part.variable) + ("" if part.level is None else f" [{part.level}]")
            for part in parts
        )
        return " × ".join(named)

    def _relabelled(self, expr: Expr) -> Expr:
        if isinstance(expr, Call):
            return Call(expr.function, tuple(map(self._relabelled, expr.arguments)))
        return Name(self.column(expr.name)) if isinstance(expr, Name) else expr
