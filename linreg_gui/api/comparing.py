"""`compare`: several models of one table."""

from dataclasses import replace
from typing import Unpack

import pandas as pd

from linreg_gui.api.options import FitOptions, parse_options
from linreg_gui.api.sources import FilePath, open_data
from linreg_gui.cli.applying import with_model
from linreg_gui.cli.json.brief import measures_json
from linreg_gui.cli.json.choosing import held_out_json, nested_json
from linreg_gui.cli.json.records import plain
from linreg_gui.errors import LinregError
from linreg_gui.present.compare.tables import cautions
from linreg_gui.project.cache import FitCache
from linreg_gui.project.choosing import compare_models


def compare(
    data: pd.DataFrame | FilePath,
    *models: str | tuple[str, FitOptions],
    common_rows: bool = False,
    **options: Unpack[FitOptions],
) -> pd.DataFrame:
    """Give a row for each model, with its measures and its error on held-out rows.

    A model is a formula, or a formula and options of its own: ("y ~ x", {"method": "lasso"}).
    A project's kept models come first. `attrs` has the `best`, the `nested` tests and `notices`.
    """
    project, _, _ = open_data(data, parse_options(options, FitOptions.__optional_keys__))
    kept, blank = list(project.kept), replace(project, remedies=())
    for model in models:
        formula, own = (model, FitOptions()) if isinstance(model, str) else model
        arguments = parse_options(options | own, FitOptions.__optional_keys__, formula)
        kept.append(with_model(blank, arguments).as_kept(f"Model {len(kept) + 1}"))
    project = replace(project, kept=tuple(kept))
    found = compare_models(project, FitCache().fit, common_rows)
    if found.failures and (models or not found.entries):
        raise LinregError(cautions(found)[0])
    if len(found.entries) < 2:
        raise LinregError('Give two or more models, as in compare(data, "y ~ x", "y ~ x + z").')
    lines = [
        {"name": entry.name} | measures_json(entry.fit) | held_out_json(entry)
        for entry in found.entries
    ]
    frame = pd.json_normalize(plain(lines), sep="_")
    notices = cautions(found) + project.source.notices
    frame.attrs.update(best=plain(found.best), nested=plain(nested_json(found)), notices=notices)
    return frame
