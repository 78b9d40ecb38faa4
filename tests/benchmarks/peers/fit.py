"""What `linreg fit` reports, short of the verdicts, by pandas and statsmodels: TABLE [FORMULA]."""

import sys
import warnings

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats import diagnostic
from statsmodels.stats.anova import anova_lm

warnings.simplefilter("ignore")
sys.setrecursionlimit(10_000)  # patsy recurses once for each term
path = sys.argv[1]
if path.endswith(".xlsx"):
    table = pd.read_excel(path, engine="calamine")
else:
    table = pd.read_csv(path, **({"sep": ";", "decimal": ","} if "semicolon" in path else {}))
formula = sys.argv[2] if sys.argv[2:] else "y ~ " + " + ".join(table.columns.drop("y"))
fit = smf.ols(formula, table).fit()
x, influence = fit.model.exog, fit.get_influence()
print(fit.summary())  # with Durbin-Watson and Jarque-Bera
print(anova_lm(fit, typ=2))
print(np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(x[:, 1:], rowvar=False)))))
print(diagnostic.het_breuschpagan(fit.resid, x))
print(diagnostic.linear_reset(fit, power=3, use_f=True))
print(diagnostic.acorr_breusch_godfrey(fit, nlags=1))
print(influence.hat_matrix_diag.max(), influence.cooks_distance[0].max())
