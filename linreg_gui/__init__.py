"""Linear regression on the desktop, and from Python through `fit` and `load`."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"
__all__ = ["FittedModel", "LinregError", "Model", "fit", "load"]

if TYPE_CHECKING:
    from linreg_gui.api.models import FittedModel, Model, fit, load
    from linreg_gui.errors import LinregError
else:

    def __getattr__(name: str) -> object:
        """Import pandas only on first use, since the window and the command start without it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("linreg_gui.api.models"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
