"""A model that uses computed columns, rewritten to predict from the columns they were made of."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from linreg_gui.data.dataset import Kind
from linreg_gui.errors import LinregError
from linreg_gui.model.design import Design
from linreg_gui.model.formula.expression import (
    ROW,
    Call,
    Expr,
    Name,
    Number,
    columns_in,
    label,
    source,
    walk,
)
from linreg_gui.model.formula.expression_parser import parse_expression
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.terms.variables import is_summary, spelled_out, without_factor
from linreg_gui.stats.problem import Problem
from linreg_gui.stats.result import Model

Computed = Sequence[tuple[str, str]]  # each column's name and expression, in order of making
_MAX_NODES = 200  # a chain of definitions can double in size at each link


def with_raw_inputs(model: Model, problem: Problem, computed: Computed) -> Model:
    """Rewrite a model's computed predictors and weights in the columns that they came from."""
    definitions = definitions_of(model, problem, computed)
    if model.spec.lagged or definitions.keys().isdisjoint(model.spec.columns):
        return model
    try:
        return _rewritten(model, problem, definitions)
    except LinregError:  # too much for one formula, so the computed columns are asked for
        return model


def _rewritten(model: Model, problem: Problem, definitions: Mapping[str, Expr]) -> Model:
    def raw(text: str) -> str:
        return source(_expanded(parse_expression(text), definitions))

    old, spec = model.design, model.spec
    terms = (
        tuple(_expanded(variable, definitions) for variable in term) for term in old.formula.terms
    )
    effects = {
        effect: without_factor(_expanded(effect, definitions)) for effect in old.formula.absorbed
    }
    formula = parse_formula(old.formula.with_terms(terms).with_absorbed(effects.values()).text)
    if len(formula.inputs) != len(old.formula.inputs):  # two had one definition
        return model
    kinds = {name: problem.dataset[name].kind for name in formula.predictors}
    if any(ROW in walk(variable) for variable in formula.inputs):
        kinds[label(ROW)] = Kind.NUMBER
    pairs = zip(old.formula.variables, formula.variables, strict=True)
    levels = {source(now): known for was, now in pairs if (known := old.levels_of(was))}
    learned = {raw(key): value for key, value in old.learned.items()}
    spec = spec.replace(formula=formula, weights=spec.weights and raw(spec.weights))
    if model.levels is not None:
        seen = {effects[effect]: column for effect, column in model.levels.seen.items()}
        model = replace(model, levels=replace(model.levels, seen=seen))
    return replace(model, spec=spec, design=Design(formula, levels, learned, kinds))


def definitions_of(model: Model, problem: Problem, computed: Computed) -> dict[str, Expr]:
    """Collect the computed columns that the model rests on, unless they need the response."""
    expressions = {name: parse_expression(text) for name, text in computed}
    responses, needed = set(columns_in(model.spec.formula.response)), set(model.spec.columns)
    for name in reversed(expressions):
        needed.update(columns_in(expressions[name]) if name in needed else ())
    definitions: dict[str, Expr] = {}
    for name, expr in expressions.items():
        if name in needed and responses.isdisjoint([name, *columns_in(expr)]):
            fixed = parse_expression(source(_fixed(expr, Evaluator(problem.dataset))))
            whole = _expanded(fixed, definitions)
            if sum(1 for _ in walk(whole)) <= _MAX_NODES:
                definitions[name] = whole
    return definitions


def _fixed(expr: Expr, evaluator: Evaluator) -> Expr:
    """Put in the value of each summary, which a computed column took over every row."""
    if not isinstance(expr := spelled_out(expr), Call):
        return expr
    if is_summary(expr):
        value = evaluator.summary(expr)
        return Number(value) if abs(value) < float("inf") else Call("NA", ())
    return Call(expr.function, tuple(_fixed(argument, evaluator) for argument in expr.arguments))


def _expanded(expr: Expr, definitions: Mapping[str, Expr]) -> Expr:
    if isinstance(expr, Call):
        return Call(
            expr.function, tuple(_expanded(argument, definitions) for argument in expr.arguments)
        )
    return definitions.get(expr.name, expr) if isinstance(expr, Name) else expr
