"""All that the profiler shows of one case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from linreg_gui.data.dataset import Dataset
from linreg_gui.errors import LinregError
from linreg_gui.present.figure import Figure
from linreg_gui.present.predict.best import best_verdict, find_best
from linreg_gui.present.predict.contour import contour_figure
from linreg_gui.present.predict.one_case import Answer, case_answer, contribution_table
from linreg_gui.present.predict.traces import trace_figures
from linreg_gui.present.predict.typed_cases import typed_case
from linreg_gui.present.table import Table
from linreg_gui.stats.prediction.saved_model import SavedModel
from linreg_gui.stats.prediction.scope import Input
from linreg_gui.stats.prediction.scoring import score
from linreg_gui.stats.questions.question import Best
from linreg_gui.stats.result import Fit


@dataclass(frozen=True, eq=False)
class Profile:
    answer: Answer
    terms: Table | None = None
    traces: Mapping[str, Figure] = field(default_factory=dict)
    contour: Figure | None = None
    question: Best | None = None  # if it was answered
    chosen: Mapping[str, str] = field(default_factory=dict)  # its settings
    verdict: str = ""  # on those, or why there are none


def profile(
    saved: SavedModel,
    fit: Fit | None,
    texts: Mapping[str, str],
    traced: Sequence[Input],
    pair: Sequence[Input] = (),
    question: Best | None = None,
) -> Profile:
    """Predict the typed case or, given a question, the best one, and plot what lies around it."""
    chosen: dict[str, str] = {}
    case, verdict = typed_case(saved, texts), ""
    if question is not None:
        try:
            best = find_best(saved, question)
        except LinregError as error:
            question, verdict = None, str(error)
        else:
            chosen = {name: text for name, text in best.texts.items() if name not in best.held}
            exact = (best.scored.dataset[c.name] if c.name in chosen else c for c in case.columns)
            case = Dataset(tuple(exact))
            verdict = best_verdict(question, best)
            if not best.held and len(chosen) > 1:
                verdict += " Tick or move a predictor to hold it."
    scored = score(saved, case)
    found = Profile(case_answer(scored), question=question, chosen=chosen, verdict=verdict)
    if scored.prediction.refused or not saved.predictors:
        return found
    return replace(
        found,
        terms=contribution_table(scored),
        traces=trace_figures(scored, traced) if traced else {},
        contour=contour_figure(scored, pair[0], pair[1], fit) if pair else None,
    )
