"""A calibration's lower limits, and where the noise behind each comes from."""

import re
from collections.abc import Sequence

from linreg_gui.data.read.types.numerals import KNOWN_UNIT
from linreg_gui.present import format as show
from linreg_gui.present.predict.predicted import range_text
from linreg_gui.present.summary import Headline
from linreg_gui.present.table import Field, Table, words
from linreg_gui.stats.calibration.detection_limits import DETECTION, QUANTITATION, Limits, Noise
from linreg_gui.stats.prediction.scope import Input

_FAR = 3  # times
_SOURCES = {
    Noise.BLANKS: "the {} blanks",
    Noise.LOWEST: "the {} readings of the lowest standard",
    Noise.POOLED: "the blanks and the lowest standard, pooled",
    Noise.FIT: "the fit's residuals",
}


def limit_lines(seen: Input, found: Sequence[Limits]) -> list[Headline]:
    if not found:
        return []
    used, unit = found[0], _unit(seen)
    values = [
        f"{limit_text(limit)} {unit}".strip() for limit in (used.detection, used.quantitation)
    ]
    source = f"{DETECTION} s/S, with s from {noise_source(used)}"
    return [
        Headline("Detection limit (LOD)", values[0], source),
        Headline("Quantitation limit (LOQ)", values[1], f"{QUANTITATION} s/S, with the same s"),
    ]


def limits_summary(seen: Input, found: Sequence[Limits]) -> str:
    """State the range of the standards and the limits in use."""
    unit = f" {_unit(seen)}".rstrip()
    said = f"The standards run from {range_text(seen)}{unit}."
    if not found:
        return said
    return (
        f"{said} The detection limit (LOD) is {limit_text(found[0].detection)}{unit} and the "
        f"quantitation limit (LOQ) is {limit_text(found[0].quantitation)}{unit}, going by "
        f"{noise_source(found[0])}. {limits_caution(seen, found)}"
    ).strip()


def limits_table(seen: Input, found: Sequence[Limits]) -> Table:
    unit = f" ({unit})" if (unit := _unit(seen)) else ""
    sources = [noise_source(limit).capitalize() for limit in found]
    if len(found) > 1:
        sources[0] += " (used)"
    fields = (
        words("s from", sources),
        Field("s", [limit.spread for limit in found], tip="The standard deviation of one reading."),
        Field("S", [limit.slope for limit in found], tip="The slope of the curve there."),
        Field(f"LOD{unit}", [limit.detection for limit in found], limit_text, f"{DETECTION} s/S"),
        Field(
            f"LOQ{unit}", [limit.quantitation for limit in found], limit_text, f"{QUANTITATION} s/S"
        ),
    )
    note = (
        f"LOD = {DETECTION} s/S and LOQ = {QUANTITATION} s/S, as in ICH Q2, where s is the SD of "
        "one reading and S the slope. The fit's s is modelled: it is the residual SD of all the "
        "standards, scaled to the lowest by any weights."
    )
    if found[0].source is Noise.FIT:
        note += " Three or more blanks in the fitted table would measure it."
    return Table("Limits of detection and quantitation", fields, note)


def limits_caution(seen: Input, found: Sequence[Limits]) -> str:
    """Say where the limits rest on noise that was judged far from them, or misjudged."""
    return f"{_far_caution(seen, found)} {_noise_caution(found)}".strip()


def _far_caution(seen: Input, found: Sequence[Limits]) -> str:
    if not found or found[0].source is Noise.BLANKS or seen.low <= _FAR * found[0].quantitation:
        return ""
    return (
        f"The lowest standard is {show.brief(seen.low / found[0].quantitation, 2)} times the LOQ, "
        "so both limits are extrapolated. Measure blanks or lower standards to confirm them."
    )


def _noise_caution(found: Sequence[Limits]) -> str:
    fitted = next((limit for limit in found if limit.source is Noise.FIT), None)
    measured = next((limit for limit in found if limit.source is not Noise.FIT), None)
    if not fitted or not measured or 1 / _FAR < (ratio := fitted.spread / measured.spread) < _FAR:
        return ""
    times, way = (ratio, "more") if ratio > 1 else (1 / ratio, "less")
    doubted = "limits and intervals" if found[0] is fitted else "intervals"
    return (
        f"At the low end the fit expects {show.brief(times, 2)} times {way} noise than "
        f"{noise_source(measured)} show (s = {show.brief(fitted.spread)} against "
        f"{show.brief(measured.spread)}), so its {doubted} there may mislead. Try other weights."
    )


def noise_source(limits: Limits) -> str:
    return _SOURCES[limits.source].format(show.count(limits.readings))


def limit_text(value: float) -> str:
    return show.number(value, 3)


def _unit(seen: Input) -> str:
    """Find the predictor's unit: its own, or one in its label or a name such as Lead (µg/L)."""
    if seen.unit:
        return seen.unit
    ending = re.search(r"[(\[]([^()\[\]]{1,16})[)\]]$", seen.name)
    offered = (seen.label, ending[1] if ending else "")
    units = (unit for unit in offered if KNOWN_UNIT.fullmatch(unit) or "/" in unit)
    return next((unit for unit in units if len(unit) <= 16), "")
