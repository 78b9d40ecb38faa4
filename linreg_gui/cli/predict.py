"""`linreg predict`."""

from argparse import Namespace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from linreg_gui.cli.json.records import records
from linreg_gui.cli.options import reading_options
from linreg_gui.cli.terminal import print_json, print_table, print_text
from linreg_gui.data.read.reader import read_table
from linreg_gui.data.write.guard import spare
from linreg_gui.data.write.writer import write_table
from linreg_gui.present.predict.new_cases import read_cases
from linreg_gui.present.predict.scored import prediction_columns, scored_dataset, scored_table
from linreg_gui.present.predict.scored_notices import row_notes, scoring_notices
from linreg_gui.project.files.model_file import load_model
from linreg_gui.stats.prediction.scoring import Scored, accuracy, score


def run(arguments: Namespace) -> None:
    spare(arguments.model, arguments.data)
    saved = load_model(arguments.model)
    reading = read_cases(saved, partial(read_table, arguments.data), reading_options(arguments))
    scored = score(saved, reading.dataset)
    notices = [note.text for note in reading.notes] + scoring_notices(scored)
    if arguments.out:
        write_table(scored_dataset(scored), arguments.out)
    if arguments.json:
        spec = saved.model.spec
        about = {"formula": spec.formula.text, "level": spec.level, "accuracy": accuracy(scored)}
        print_json(about | {"notices": notices, "rows": _rows(scored)})
        return
    for notice in notices:
        print_text(notice)
    if not arguments.out:
        print_table(scored_table(scored))


def _rows(scored: Scored) -> list[msgspec.Struct]:
    columns: dict[str, Any] = {"row": np.arange(1, len(scored.dataset) + 1)}
    columns |= prediction_columns(scored.prediction)
    if scored.original is not None:
        columns["original"] = np.fromiter(
            records(prediction_columns(scored.original, scored.mean)), object
        )
    if scored.errors is not None:
        columns["error"] = scored.errors
    notes = row_notes(scored)
    texts = np.array([*notes.level_names(), None], object)
    return records(columns | {"extrapolated": scored.extrapolated, "note": texts[notes.values]})
