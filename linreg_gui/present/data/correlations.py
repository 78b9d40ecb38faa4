"""A heat map of the correlations between columns."""

from typing import NamedTuple

import numpy as np

from linreg_gui.data.dataset import Column
from linreg_gui.data.summary import Correlations, correlations
from linreg_gui.errors import LinregError
from linreg_gui.model.formula.expression import columns_in
from linreg_gui.present import format as show
from linreg_gui.present.data.scatter import candidates
from linreg_gui.present.data.scope import Scope
from linreg_gui.present.figure import Axis, Figure, Labels, Shading
from linreg_gui.project.project import Project

MAX_CORRELATED = 16


class HeatMap(NamedTuple):
    figure: Figure
    found: Correlations

    def pair_at(self, x: float, y: float) -> str:
        """Describe the square at a point of the figure, if there is one."""
        names, (one, other) = self.found.names, (round(x), len(self.found.names) - 1 - round(y))
        if not (0 <= one < len(names) and 0 <= other < len(names)):
            return ""
        r, count = show.fraction(self.found.r[one, other]), self.found.pairs[one, other]
        return f"“{names[one]}” and “{names[other]}”: r = {r}, over {count:,} rows."


def heat_map(project: Project) -> HeatMap:
    scope = Scope.of(project)
    columns, cut = _correlated(scope)
    if len(columns) < 2:
        raise LinregError("Correlations need two columns of numbers or dates.")
    found = correlations(columns)
    count, r = len(columns), found.r[:, ::-1]
    x, y = np.indices(r.shape).reshape(2, -1).astype(float)
    texts = tuple(map(_square_text, r.ravel()))
    span = -0.5, count - 0.5
    layers = Shading(np.nan_to_num(r), span, span), Labels(x, y, texts, centred=True)
    across = found.names if count <= 5 else tuple(str(k + 1) for k in range(count))
    down = tuple(f"{name} ({k + 1})" for k, name in enumerate(found.names))
    axes = Axis("", across), Axis("", (found.names if count <= 5 else down)[::-1])
    how = "Pearson's r, from -1 to 1, over the rows that each pair has. Click a square for details."
    caption = " ".join(filter(None, [how, cut, scope.note]))
    return HeatMap(Figure("Correlations", *axes, layers, caption), found)


def _square_text(r: float) -> str:
    if np.isnan(r):
        return show.DASH
    return "1" if r > 1 - 1e-12 else f"{round(r, 2) + 0.0:.2f}".replace("0.", ".")


def _correlated(scope: Scope) -> tuple[list[Column], str]:
    """Choose the response, the model's columns, and then those closest to the response."""
    dataset, spec = scope.project.dataset, scope.project.spec
    first = [] if scope.response is None else [scope.taken(scope.response)]
    own = columns_in(spec.formula.response) if spec and first else ()
    names = [
        other.name for other in dataset.columns if other.levels is None and other.name not in own
    ]
    total, cut = len(first) + len(names), ""
    if total > MAX_CORRELATED:
        cut = f"The first {MAX_CORRELATED} of {total:,} columns; choose a response to rank them."
        if spec and first:
            used = set(spec.formula.predictors)
            ranked = (
                other.name for other in candidates(scope) if dataset[other.name].levels is None
            )
            names = sorted(ranked, key=lambda name: name not in used)
            cut = f"Of {total:,} columns: the model's, then those closest to the response."
    return first + [
        scope.taken(dataset[name]) for name in names[: MAX_CORRELATED - len(first)]
    ], cut
