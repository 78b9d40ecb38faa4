"""The closed list of functions and operators that a formula or an expression may use."""

from linreg_gui.model.terms.bases import BASES
from linreg_gui.model.terms.logic import LOGIC
from linreg_gui.model.terms.numeric import NUMERIC
from linreg_gui.model.terms.record import Function
from linreg_gui.model.terms.scores import SCORES
from linreg_gui.model.terms.series import SERIES

FUNCTIONS: dict[str, Function] = NUMERIC | LOGIC | SCORES | SERIES | BASES
NAMES = tuple(name for name in FUNCTIONS if name[0].isalpha() and name != "NA")  # typed as f(…)
SYNONYMS = {"as.factor": "factor", "centre": "center", "ln": "log", "C": "factor"}
