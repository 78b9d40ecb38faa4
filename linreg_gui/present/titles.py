"""What a variable is called on an axis or in a report: its label and unit, where it has them."""

from linreg_gui.data.dataset import Column, Dataset, Kind
from linreg_gui.model.formula.expression import Expr, Name, label
from linreg_gui.present.figure import Axis
from linreg_gui.present.format import clipped
from linreg_gui.project.project import RESULT_LABEL
from linreg_gui.stats.prediction.scope import Input

_MAX_LABEL = 48  # characters


def column_title(column: Column | Input) -> str:
    """Return a title such as “Body weight (kg)”. A label that is cut short follows the name."""
    title = column_label(column)
    if title != column.name and len(title) > _MAX_LABEL:
        title = clipped(f"{column.name}: {title}", _MAX_LABEL)
    return with_unit(title, column)


def column_label(column: Column | Input) -> str:
    """Return the label, or else the name. The label of a fit's results says only which fit."""
    return column.name if not column.label or RESULT_LABEL.match(column.label) else column.label


def with_unit(title: str, column: Column | Input) -> str:
    if column.unit and not title.endswith((f"({column.unit})", f"[{column.unit}]")):
        return f"{title} ({column.unit})"
    return title


def variable_title(variable: Expr, dataset: Dataset) -> str:
    """Return a plain column's title, or else the expression as it is written."""
    if isinstance(variable, Name) and variable.name in dataset:
        return column_title(dataset[variable.name])
    return label(variable)


def column_axis(column: Column | Input, names: tuple[str, ...] = ()) -> Axis:
    """Make a column's axis, with ticks at any `names` of its levels."""
    return Axis(column_title(column), names, dates=column.kind is Kind.DATE and not names)
