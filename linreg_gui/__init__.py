"""Linear regression on the desktop, and from Python through `fit` and `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"
__all__ = [
    "FittedModel",
    "FittedModels",
    "LinregError",
    "Model",
    "compare",
    "descriptive_table",
    "fit",
    "fit_each",
    "load",
    "model_table",
]
_MODULES = {
    "FittedModels": "by_group",
    "fit_each": "by_group",
    "compare": "comparing",
    "descriptive_table": "publishing",
    "model_table": "publishing",
}

if TYPE_CHECKING:
    from linreg_gui.api.by_group import FittedModels, fit_each
    from linreg_gui.api.comparing import compare
    from linreg_gui.api.models import FittedModel, Model, fit, load
    from linreg_gui.api.publishing import descriptive_table, model_table
    from linreg_gui.errors import LinregError
else:

    def __getattr__(name: str) -> object:
        """Import pandas only on first use, since the window and the command start without it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"linreg_gui.api.{_MODULES.get(name, 'models')}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
