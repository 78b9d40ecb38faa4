"""Linear regression on the desktop, and from Python through `fit` and `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"
__all__ = ["FittedModel", "FittedModels", "LinregError", "Model", "fit", "fit_each", "load"]

if TYPE_CHECKING:
    from linreg_gui.api.by_group import FittedModels, fit_each
    from linreg_gui.api.models import FittedModel, Model, fit, load
    from linreg_gui.errors import LinregError
else:

    def __getattr__(name: str) -> object:
        """Import pandas only on first use, since the window and the command start without it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "by_group" if name in ("FittedModels", "fit_each") else "models"
        return getattr(import_module(f"linreg_gui.api.{module}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
