"""What broken assumptions look like in one sample, and what they do to a hundred intervals."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from linreg_gui.advice.finding import Check, Finding, Verdict
from linreg_gui.arrays import Bools, Floats, Ints
from linreg_gui.present import format as show
from linreg_gui.present.checks.tables import shown_verdict, verdict_word
from linreg_gui.present.figure import Axis, Figure, Layer, Line, Points, Rule, Tone, segments
from linreg_gui.present.learn.scatter import cost_line, hypothesis_text, range_around
from linreg_gui.present.learn.simulation import SAMPLES, Simulation
from linreg_gui.present.summary import Headline, Readout

PROMPT = "Break an assumption with its slider. Then draw 100 samples, to see what it costs."
TOO_FEW = "This takes three points, not all at one x. Draw them on the first page."
SLIDERS = {
    Check.LINEARITY: ("Linearity", "Bend the truth away from a straight line"),
    Check.INDEPENDENCE: ("Independence", "Make each error resemble the one to its left"),
    Check.NORMALITY: ("Normality", "Skew the errors, so that a few are far too high"),
    Check.EQUAL_VARIANCE: ("Equal variance", "Make the errors grow with x"),
}
_LESSONS = {
    Check.LINEARITY: "A straight line misses a curve in the same places in every sample.",
    Check.INDEPENDENCE: "Related errors carry less information than the intervals assume.",
    Check.NORMALITY: "Skew matters little to these intervals, unless the points are few.",
    Check.EQUAL_VARIANCE: "One spread is assumed everywhere, so the noisy end is trusted too much.",
}
_TRUTH = 2  # its colour
_RESIDUAL_SDS = 5  # the height of the residual plot, on each side
_STANDARD_ERRORS = 12  # and that of the intervals' plot
_CHANCE = (90, 99)  # the counts between which 98% of honest runs lie


class Target(StrEnum):
    """What the intervals are for."""

    SLOPE = "Intervals for the slope"
    END = "Intervals for the mean at the right end"


def sample_figure(simulation: Simulation) -> Figure:
    x, y = simulation.population.x, simulation.samples[:, 0]
    fitted = Line(x, y - simulation.residuals[:, 0], width=2.5, name="Fitted line")
    return _over_x(
        simulation, "One simulated sample", 4.5, Points(x, y), _truth(simulation), fitted
    )


def residual_figure(simulation: Simulation) -> Figure:
    population = simulation.population
    limit = _RESIDUAL_SDS * population.sigma
    across = Axis(population.x_title, range=range_around(population.x, 0.04))
    points = Points(population.x, simulation.residuals[:, 0].clip(-limit, limit))
    up = Axis("Residual", range=(-1.04 * limit, 1.04 * limit))
    return Figure("Residuals", across, up, (Rule(colour=Tone.MODEL), points))


def verdict_text(simulation: Simulation, findings: Mapping[Check, Finding], last: Check) -> str:
    """Give the verdict on the assumption that was broken last, or say that none is broken."""
    broken = [check for check in (last, *SLIDERS) if simulation.faults[check]]
    if broken:
        finding = findings[broken[0]]
        verdict = f"{finding.title}: {verdict_word(finding)}. {finding.message}"
        return f"{verdict}\n{finding.caveat or finding.consequence}"
    if findings[last].verdict is Verdict.NOT_CHECKED:
        return findings[last].message
    text = "In this simulation all four assumptions hold, so the residuals have no pattern."
    if any(shown_verdict(findings[check]) is not Verdict.FINE for check in SLIDERS):
        text += "\nThe doubt about this sample comes from chance. Draw a new one."
    return text


def readout(simulation: Simulation) -> Readout:
    residuals = simulation.residuals[:, 0]
    lines = [
        Headline("Points (m)", f"{len(residuals):,}", "The points in each sample."),
        cost_line(float(residuals @ residuals), len(residuals)),
        Headline("True slope", show.brief(simulation.population.theta[1], 4), "It is known here."),
    ]
    return Readout(hypothesis_text(simulation.estimates[:, 0]), lines)


@dataclass(frozen=True, eq=False)
class Coverage:
    """The 95% interval from each sample, and whether it holds the truth."""

    simulation: Simulation
    target: Target

    @property
    def contrast(self) -> Floats:
        end = self.simulation.population.x[-1]
        return np.array([0.0, 1] if self.target is Target.SLOPE else [1, end])

    @property
    def truth(self) -> float:
        slope = self.simulation.population.theta[1]
        return float(slope if self.target is Target.SLOPE else self.simulation.truth[-1])

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        estimates, half_widths = self.simulation.intervals(self.contrast)
        return estimates - half_widths, estimates + half_widths

    @cached_property
    def holds(self) -> Bools:
        return (self.ends[0] <= self.truth) & (self.truth <= self.ends[1])

    def lines_figure(self, count: int = SAMPLES) -> Figure:
        """Draw the fitted lines of the first `count` samples."""
        x, layers = self.simulation.population.x, list[Layer]()
        left, right = self.simulation.population.design[[0, -1]] @ self.simulation.estimates
        for which, tone, _ in self._parts(count):
            ends = np.full(len(which), x[0]), left[which], np.full(len(which), x[-1]), right[which]
            layers.append(Line(*segments(*ends), tone, 0.5))
        layers.append(_truth(self.simulation))
        return _over_x(self.simulation, f"{count} fitted lines", 3.2, *layers)

    def intervals_figure(self, count: int = SAMPLES) -> Figure:
        population, (low, high) = self.simulation.population, self.ends
        x = np.linspace(1, SAMPLES, SAMPLES)
        layers: list[Layer] = [
            Line(*segments(x[which], low[which], x[which], high[which]), tone, 2, name=name)
            for which, tone, name in self._parts(count)
        ]
        truth = Line(np.array([0, SAMPLES + 1.0]), np.full(2, self.truth), _TRUTH, 2.5)
        error = population.sigma * float(np.linalg.norm(self.contrast @ population.basis))
        usual = float(self.contrast @ population.theta)
        half = _STANDARD_ERRORS * error
        view = min(usual - half, self.truth - error), usual + half
        up = Axis("Slope" if self.target is Target.SLOPE else "Mean at the right end", range=view)
        title = f"{self.holds[:count].sum()} of {count} intervals hold the truth"
        return Figure(title, Axis("Sample", range=(-1, SAMPLES + 2)), up, (*layers, truth))

    def explanation(self) -> str:
        held, faults = int(self.holds.sum()), self.simulation.faults
        text = f"{held} of the {SAMPLES} intervals hold the truth, "
        if held < _CHANCE[0]:
            text += "where 95% were promised.\n"
        elif held > _CHANCE[1]:
            text += "which is more than the 95% promised.\n"
        else:
            text += "which is within chance of the 95% promised.\n"
        worst = max(faults, key=lambda check: faults[check])
        if not faults[worst]:
            return text + "All four assumptions hold, so in the long run 95 in 100 do."
        if worst is Check.LINEARITY and self.target is Target.SLOPE:
            return text + "The average slope survives a bend. Try the mean at the right end."
        return text + _LESSONS[worst]

    def _parts(self, count: int) -> list[tuple[Ints, Tone, str]]:
        holds = self.holds[:count]
        return [
            (np.flatnonzero(holds), Tone.GUIDE, "Holds"),
            (np.flatnonzero(~holds), Tone.ALERT, "Misses"),
        ]


def _truth(simulation: Simulation) -> Line:
    return Line(simulation.population.x, simulation.truth, _TRUTH, 2.5, name="Truth")


def _over_x(simulation: Simulation, title: str, sds: float, *layers: Layer) -> Figure:
    """Frame the layers by so many SDs about the true line, so that the view holds still."""
    population = simulation.population
    margin = sds * population.sigma
    up = float(population.line.min() - margin), float(population.line.max() + margin)
    across = Axis(population.x_title, range=range_around(population.x, 0.04))
    return Figure(title, across, Axis(population.y_title, range=up), layers)
