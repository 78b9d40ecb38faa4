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
    values = [f"{_figure(each)} {unit}".strip() for each in (used.detection, used.quantitation)]
    source = f"{DETECTION} s/S, with s from {_source(used)}"
    return [
        Headline("Detection limit (LOD)", values[0], source),
        Headline("Quantitation limit (LOQ)", values[1], f"{QUANTITATION} s/S, with the same s"),
    ]


def limits_summary(seen: Input, found: Sequence[Limits]) -> str:
    """With the range of the standards."""
    unit = f" {_unit(seen)}".rstrip()
    said = f"The standards run from {range_text(seen)}{unit}."
    if not found:
        return said
    return (
        f"{said} The detection limit (LOD) is {_figure(found[0].detection)}{unit} and the "
        f"quantitation limit (LOQ) is {_figure(found[0].quantitation)}{unit}, going by "
        f"{_source(found[0])}. {limits_caution(found)}"
    ).strip()


def limits_table(seen: Input, found: Sequence[Limits]) -> Table:
    unit = f" ({unit})" if (unit := _unit(seen)) else ""
    sources = [_source(each).capitalize() for each in found]
    sources[0] += " (used)" * (len(found) > 1)
    fields = (
        words("s from", sources),
        Field("s", [each.spread for each in found], tip="The standard deviation of one reading."),
        Field("S", [each.slope for each in found], tip="The slope of the curve there."),
        Field(f"LOD{unit}", [each.detection for each in found], _figure, f"{DETECTION} s/S"),
        Field(f"LOQ{unit}", [each.quantitation for each in found], _figure, f"{QUANTITATION} s/S"),
    )
    note = (
        f"LOD = {DETECTION} s/S and LOQ = {QUANTITATION} s/S, as in ICH Q2, where s is the SD of "
        "one reading and S the slope. The fit's s is modelled: it is the typical error of all the "
        "standards, scaled to the lowest by the weights, and changes with them."
    )
    if found[0].source is Noise.FIT:
        note += " Three or more blanks in the fitted table would measure it."
    return Table("Limits of detection and quantitation", fields, note)


def limits_caution(found: Sequence[Limits]) -> str:
    fitted = next((each for each in found if each.source is Noise.FIT), None)
    measured = next((each for each in found if each.source is not Noise.FIT), None)
    if not fitted or not measured or 1 / _FAR < (ratio := fitted.spread / measured.spread) < _FAR:
        return ""
    times, way = (ratio, "more") if ratio > 1 else (1 / ratio, "less")
    doubted = "limits and intervals" if found[0] is fitted else "intervals"
    return (
        f"At the low end the fit expects {show.brief(times, 2)} times {way} noise than "
        f"{_source(measured)} show (s = {show.brief(fitted.spread)} against "
        f"{show.brief(measured.spread)}), so its {doubted} there may mislead. Try other weights."
    )


def _source(limits: Limits) -> str:
    return _SOURCES[limits.source].format(show.count(limits.readings))


def _figure(value: float) -> str:
    return show.number(value, 3)


def _unit(seen: Input) -> str:
    """From the file, or from the end of a name such as Lead (µg/L)."""
    ending = re.search(r"[(\[]([^()\[\]]{1,16})[)\]]$", seen.name)
    offered = (seen.label, ending[1] if ending else "")
    units = (each for each in offered if KNOWN_UNIT.fullmatch(each) or "/" in each)
    return next((each for each in units if len(each) <= 16), "")
