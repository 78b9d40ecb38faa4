"""The presentation of the normal equation, which has nothing to add to the usual results."""

from linreg_gui.present.estimators.presentation import Presentation, ScriptPart


def least_squares_script(status: str = "", stopped_at: str = "") -> ScriptPart:
    """Fit by lm() or statsmodels. For a descent, also say how it ended, and at which estimates."""
    values = {"status": status, "stopped_at": stopped_at}
    return ScriptPart("least_squares", ("import statsmodels.api as sm",), values)


LEAST_SQUARES = Presentation(
    settings=lambda spec: [],
    remarks=lambda fit: [],
    caveat=lambda fit: "",
    figures=lambda fit: [],
    json=lambda fit: {},
    script=lambda fit, language: least_squares_script(),
)
