"""Tables for a paper, from Python."""

from collections.abc import Mapping, Sequence

import msgspec

from linreg_gui.api.models import FittedModel
from linreg_gui.api.options import member
from linreg_gui.api.sources import FilePath, absolute
from linreg_gui.cli.terminal import table_text
from linreg_gui.data.write.guard import Guard, guarding
from linreg_gui.errors import LinregError
from linreg_gui.export.grid.save import save_grid
from linreg_gui.export.grid.text import as_table, grid_html
from linreg_gui.present.publish.descriptives import descriptive_grid
from linreg_gui.present.publish.grid import Grid
from linreg_gui.present.publish.model_table import model_grid
from linreg_gui.project.publishing import PRESETS, Convention, TableStyle


class PrintedTable:
    """A table as a journal prints it. It shows in a console and in a notebook."""

    def __init__(self, grid: Grid, models: Sequence[FittedModel]) -> None:
        self._grid, self._spared = grid, [file for model in models for file in model._files]

    def save(self, path: FilePath) -> None:
        """Save it as .docx, .tex, .html or .md."""
        with guarding(Guard(self._spared)):
            save_grid(self._grid, absolute(path))

    def __repr__(self) -> str:
        return table_text(as_table(self._grid, indent="· "))

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{grid_html(self._grid)}</div>'


def model_table(
    models: FittedModel | Sequence[FittedModel] | Mapping[str, FittedModel],
    style: str = "economics",
    **choices: object,
) -> PrintedTable:
    """Set models in columns, in the "apa" or "economics" style.

    The choices are statistics (some of "se", "ci", "beta" and "p"), beside, stars ("none", "0.05"
    or "0.10"), decimals, labels, references, hidden (names of terms) and title.
    """
    if not isinstance(models, Mapping):
        listed = [models] if isinstance(models, FittedModel) else models
        models = {f"Model {number}": model for number, model in enumerate(listed, 1)}
    if not models:
        raise LinregError("Give at least one fitted model.")
    fits = {str(name): model._fit for name, model in models.items()}
    return PrintedTable(model_grid(fits, _style(style, choices)), list(models.values()))


def descriptive_table(model: FittedModel, style: str = "apa", **choices: object) -> PrintedTable:
    """Tabulate the means, SDs and correlations of a model's variables, on its own rows."""
    return PrintedTable(descriptive_grid(model._fit, _style(style, choices)), [model])


def _style(convention: str, choices: Mapping[str, object]) -> TableStyle:
    if unknown := sorted(choices.keys() - set(TableStyle.__struct_fields__)):
        raise TypeError(f"There is no choice named {unknown[0]}.")
    try:
        preset = msgspec.to_builtins(PRESETS[member(Convention, convention, "The style")])
        return msgspec.convert(preset | dict(choices), TableStyle)
    except msgspec.ValidationError as error:
        raise LinregError(f"A choice for the table is not valid: {error}.") from error
