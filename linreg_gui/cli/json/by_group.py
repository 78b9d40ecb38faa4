"""The fits of each group or response, and the tests between them."""

from typing import Any

import numpy as np

from linreg_gui.cli.json.records import estimate_columns
from linreg_gui.present.by_group.lines import EachFit, Line
from linreg_gui.stats.by_group.equality import Equality
from linreg_gui.stats.inference.coefficients import Coefficients


def each_json(each: EachFit) -> dict[str, Any]:
    spec = each.every[0].spec
    content: dict[str, Any] = {
        "by": each.by,
        "method": spec.method,
        "se": spec.errors,
        "level": spec.level,
        "fits": [
            line_json(line) | {"coefficients": _coefficients(own)}
            for line, own in zip(each.lines, each.coefficients, strict=True)
        ],
    }
    tests = {response: tests_json(found) for response, found in each.tests.items()}
    if each.has_several_responses and tests:
        return content | {"tests": tests}
    return content | next(iter(tests.values()), {})


def line_json(line: Line) -> dict[str, Any]:
    found = line.found
    return {
        "response": line.response,
        "group": found.group,
        "n": found.cases,
        "r_squared": found.r_squared,
        "sigma": found.model.sigma if found.model else np.nan,
        "error": found.failure or None,
    }


def tests_json(found: Equality) -> dict[str, Any]:
    tests = {"equal_slopes": found.slopes, "equal_lines": found.lines}
    content: dict[str, Any] = {name: test and test._asdict() for name, test in tests.items()}
    return content | ({"untested": found.obstacle} if found.obstacle else {})


def _coefficients(own: Coefficients | None) -> dict[str, dict[str, float]]:
    if own is None:
        return {}
    columns = estimate_columns(own)
    table = np.array(list(columns.values()))
    lines = zip(own.names, table.T.tolist(), strict=True)
    return {name: dict(zip(columns, values, strict=True)) for name, values in lines}
