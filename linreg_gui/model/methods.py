"""The names of the estimators and the kinds of standard error, as commands and files spell them.

Each is the key of a record in `ESTIMATORS` or `COVARIANCES`. The names stand here, apart from
numpy, so that a command line can be parsed before anything slow is loaded.
"""

from enum import StrEnum


class Method(StrEnum):
    """How the coefficients are estimated."""

    NORMAL = "normal"
    BATCH = "batch"
    MINI_BATCH = "mini-batch"
    STOCHASTIC = "stochastic"
    RIDGE = "ridge"
    LASSO = "lasso"
    ELASTIC_NET = "elastic-net"
    HUBER = "huber"
    AR1 = "ar1"
    MM = "mm"
    QUANTILE = "quantile"
    DEMING = "deming"


class CovarianceType(StrEnum):
    """How standard errors are estimated."""

    CLASSICAL = "classical"
    HC0 = "hc0"
    HC1 = "hc1"
    HC2 = "hc2"
    HC3 = "hc3"
    CLUSTER = "cluster"
    CR2 = "cr2"
    HAC = "hac"
    BOOTSTRAP = "bootstrap"
