"""Where a labelled column counts by its codes, and where by its labels."""

from collections.abc import Iterator

from linreg_gui.data.dataset import Column, Dataset, number_text
from linreg_gui.model.formula.expression import Call, Expr, Name, Number, Text, columns_in, walk
from linreg_gui.model.spec import ModelSpec

_TAKE_LEVELS = ("factor", "relevel")
_TAKE_EITHER = ("is.na", "c", "%in%", "lag")
_CHOOSE_OR_MATCH = ("==", "!=", "ifelse")


def with_codes(dataset: Dataset, spec: ModelSpec) -> Dataset:
    """Return the table as a model sees it.

    A labelled category becomes its codes if it is the response, or is used only as a number.
    """
    if not any(has_codes(dataset[name]) for name in spec.columns if name in dataset):
        return dataset
    formula, weights = spec.formula, spec.weight_expression
    calls = [node for part in formula.variables for node in walk(part) if isinstance(node, Call)]
    as_numbers = {name for node in calls if takes_numbers(node, dataset) for name in _names(node)}
    as_numbers.update(columns_in(weights) if weights is not None else ())
    as_numbers -= {variable.name for variable in formula.variables if isinstance(variable, Name)}
    as_numbers -= {name for node in calls if node.function in _TAKE_LEVELS for name in _names(node)}
    if isinstance(formula.response, Name):
        as_numbers.add(formula.response.name)
    for node in walk(formula.response):
        if isinstance(node, Call) and takes_numbers(node, dataset):
            as_numbers.update(_names(node))
    return Dataset(
        tuple(
            column.as_numbers() if column.name in as_numbers and has_codes(column) else column
            for column in dataset.columns
        )
    )


def takes_numbers(expr: Call, dataset: Dataset) -> bool:
    """Whether a labelled category among its arguments stands for its codes."""
    if expr.function not in _CHOOSE_OR_MATCH:
        return expr.function not in _TAKE_LEVELS + _TAKE_EITHER
    if expr.function != "ifelse" and any(isinstance(side, Number) for side in expr.arguments):
        return False  # see `constant_beside`
    return not any(_is_text(argument, dataset) for argument in expr.arguments)


def constant_beside(column: Column, constant: Expr) -> Expr:
    """Translate a code or a label, so that a labelled column can be matched with either."""
    for code, name in column.value_labels:
        if column.levels is not None and constant == Number(code):
            return Text(name)
        if column.levels is None and constant == Text(name):
            return Number(code)
    if column.value_labels and column.levels is not None and isinstance(constant, Number):
        labelled = number_text(constant.value) in {name for _, name in column.value_labels}
        return Text("") if labelled else constant  # no row has that code
    return constant


def has_codes(column: Column) -> bool:
    """Whether it is a category that can serve as a number."""
    return column.levels is not None and column.is_numeric


def _names(expr: Call) -> Iterator[str]:
    return (argument.name for argument in expr.arguments if isinstance(argument, Name))


def _is_text(expr: Expr, dataset: Dataset) -> bool:
    if isinstance(expr, Name):
        return expr.name in dataset and not dataset[expr.name].is_numeric
    if isinstance(expr, Call) and expr.function == "ifelse":
        return not takes_numbers(expr, dataset)
    return isinstance(expr, Text) or (isinstance(expr, Call) and expr.function in _TAKE_LEVELS)
