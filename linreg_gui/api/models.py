"""`fit` and `load`, and the models that they give."""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from linreg_gui.advice.review import reviewed
from linreg_gui.api.display import Summary
from linreg_gui.api.drawing import run_fit_command
from linreg_gui.api.frames import to_frame
from linreg_gui.api.options import (
    FitOptions,
    ReadingOptions,
    ReportChoices,
    member,
    parse_options,
    require_known,
)
from linreg_gui.api.questions import (
    AtValues,
    read_at,
    read_best,
    reply_frame,
)
from linreg_gui.api.sources import FilePath, absolute, read_project, reader_of
from linreg_gui.cli.json.answers import crossing_columns, optimum_json
from linreg_gui.cli.json.brief import measures_json
from linreg_gui.cli.json.choosing import selection_json
from linreg_gui.cli.json.fit import anova_json, checks_json, importance_json, whole_json
from linreg_gui.cli.json.forecast import backtest_json
from linreg_gui.cli.json.records import estimate_columns, plain
from linreg_gui.cli.mend import mend_and_tell
from linreg_gui.cli.options import reading_options
from linreg_gui.data.dataset import Dataset
from linreg_gui.data.read.options import AUTOMATIC
from linreg_gui.data.write.guard import Guard, guarding
from linreg_gui.errors import LinregError
from linreg_gui.present import format as show
from linreg_gui.present.compare.selection import OPTIMISTIC, selection_notices
from linreg_gui.present.fit.tables import coefficient_table
from linreg_gui.present.forecast.forecast import forecast_dataset, forecast_notices, require_values
from linreg_gui.present.forecast.future_values import usual_steps, with_table
from linreg_gui.present.notices import fit_notices
from linreg_gui.present.predict.best import find_best
from linreg_gui.present.predict.new_cases import read_cases
from linreg_gui.present.predict.scored import result_columns
from linreg_gui.present.predict.scored_notices import scoring_notices
from linreg_gui.present.predict.solved import solve
from linreg_gui.present.summary import headlines
from linreg_gui.project import choosing
from linreg_gui.project.files import project_file
from linreg_gui.project.files.model_file import load_model, write_model
from linreg_gui.project.project import Project
from linreg_gui.project.publishing import ReportOptions
from linreg_gui.stats import result
from linreg_gui.stats.diagnostics.influence import row_results
from linreg_gui.stats.forecast.forecast import forecast
from linreg_gui.stats.forecast.future import future_of
from linreg_gui.stats.inference.coefficients import Coefficients, coefficients
from linreg_gui.stats.inference.measures import error_sizes
from linreg_gui.stats.prediction.saved_model import SavedModel, saved_model
from linreg_gui.stats.prediction.scoring import accuracy, score
from linreg_gui.stats.questions import ask
from linreg_gui.stats.questions.predictors import find_focus, text_of
from linreg_gui.stats.questions.question import (
    Adjustment,
    Bound,
    Hypothesis,
    Means,
    Pairs,
    Reach,
    Regions,
    Slope,
)
from linreg_gui.stats.selection.candidates import Among
from linreg_gui.stats.selection.stepwise import Criterion, Direction


def fit(
    data: pd.DataFrame | FilePath, formula: str | None = None, **options: Unpack[FitOptions]
) -> FittedModel:
    """Fit a formula, such as "log(price) ~ area + district", to a DataFrame, file or project.

    A project's own model is fitted unless a formula is given. The options are those of
    `linreg fit`, such as se="hc3" or weights="1/x^2".
    """
    if "by" in options:
        raise TypeError("fit makes one fit. For one in each group, use fit_each(..., by=...).")
    return FittedModel(*read_project(data, formula, options))


def tidy_frame(found: Coefficients) -> pd.DataFrame:
    return pd.DataFrame({"term": list(found.names), **estimate_columns(found, with_df=False)})


def load(path: FilePath) -> Model:
    """Open a model that was saved from Python, the command or the window."""
    return _LoadedModel(load_model(absolute(path)))


class Model:
    """A model's coefficients, and all that it needs to predict. It holds no rows."""

    _model: result.Model
    _saved: SavedModel

    @property
    def formula(self) -> str:
        return self._model.spec.formula.text

    def tidy(self) -> pd.DataFrame:
        """Give a row for each coefficient: its estimate, standard error, test and interval."""
        return tidy_frame(coefficients(self._model))

    def predict(
        self, new: pd.DataFrame | FilePath, **options: Unpack[ReadingOptions]
    ) -> pd.DataFrame:
        """Give a row for each new case: `fit`, its intervals, and any reason to doubt it."""
        arguments = parse_options(options, ReadingOptions.__optional_keys__)
        reading = read_cases(self._saved, reader_of(new, arguments), reading_options(arguments))
        scored = score(self._saved, reading.dataset)
        frame = to_frame(Dataset(tuple(result_columns(scored))))
        frame.insert(len(frame.columns) - 1, "extrapolated", scored.extrapolated)
        frame.attrs["notices"] = [note.text for note in reading.notes] + scoring_notices(scored)
        frame.attrs["accuracy"] = plain(accuracy(scored))
        return frame.set_axis(new.index.copy()) if isinstance(new, pd.DataFrame) else frame

    def best(self, goal: str | float = "max", at: AtValues = None) -> dict[str, Any]:
        """Find the `settings` with the "max", the "min" or a target `fit`. `at` holds some."""
        return optimum_json(find_best(self._saved, read_best(goal, at)))

    def save(self, path: FilePath) -> None:
        """Save the model as JSON, which `load`, the command and the window all open."""
        write_model(self._saved, absolute(path))

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()

    def _summary(self) -> Summary:
        saved = self._saved
        figures = [f"Rows used: {saved.rows_used:,}", f"R²: {show.fraction(saved.r_squared)}"]
        return Summary(self.formula, figures, coefficient_table(self._model), [])


class _LoadedModel(Model):
    def __init__(self, saved: SavedModel) -> None:
        self._saved, self._model = saved, saved.model


class FittedModel(Model):
    """A model with the rows that it was fitted to. `fit` makes one."""

    def __init__(self, project: Project, frame: pd.DataFrame | None, path: Path | None) -> None:
        self._project, self._frame, self._path = project, frame, path
        self._fit = project.fit()
        self._model = self._fit.model
        self.mended: list[str] = []  # the labels of the steps that `mend` took to reach it
        self.mending: dict[str, Any] = {}  # their reasons and outcome, as the command's `mend`
        self.selection: dict[str, Any] = {}  # how `suggest` reached it, as the command prints that

    @cached_property
    def _saved(self) -> SavedModel:  # type: ignore[override]
        return saved_model(self._fit, self._project.computed)

    @property
    def notices(self) -> list[str]:
        """The choices made in reading the table, and the rows and terms that were left out."""
        return self._project.source.notices + fit_notices(self._fit)

    def glance(self) -> pd.DataFrame:
        """Give one row with the counts and the measures of fit."""
        return pd.json_normalize(measures_json(self._fit) | asdict(error_sizes(self._fit)), sep="_")

    def to_dict(self) -> dict[str, Any]:
        """Give all that `linreg fit --json` prints, such as the VIFs and the residual tests."""
        return {**plain(whole_json(self._project, self._fit)), "notices": self.notices}

    def augment(self) -> pd.DataFrame:
        """Give the rows used, by their own index, with fitted values, residuals and influence."""
        table = to_frame(self._project.dataset) if self._frame is None else self._frame
        augmented = table.take(self._fit.problem.sample.rows)
        for name, values in row_results(self._fit).items():
            while name in augmented:
                name += "_"
            augmented[name] = np.array(values)
        return augmented

    def forecast(
        self, steps: int | None = None, future: pd.DataFrame | FilePath | None = None
    ) -> pd.DataFrame:
        """Give a row for each of the next periods. `future` has the other predictors' values."""
        fit = self._fit
        if not fit.spec.is_sequence:
            raise LinregError('A forecast needs the time order: fit with order="COLUMN".')
        periods = future_of(
            fit, usual_steps(fit) if steps is None else steps, self._project.computed
        )
        if future is not None:
            read = reader_of(future, parse_options({}, ReadingOptions.__optional_keys__))
            periods = with_table(fit, periods, read, AUTOMATIC)
        require_values(fit, periods, "Give them as future=")
        found = forecast(fit, periods)
        frame = to_frame(forecast_dataset(found))
        frame.attrs.update(notices=forecast_notices(found), backtest=backtest_json(found))
        return frame

    def checks(self) -> pd.DataFrame:
        """Give a row for each check: its verdict, its message, the rows at fault and remedies."""
        found = checks_json(self._project, reviewed(self._fit))
        index = (
            pd.RangeIndex(len(self._project.dataset)) if self._frame is None else self._frame.index
        )
        return pd.DataFrame(
            {
                "check": str(name),
                "verdict": str(check["verdict"]),
                "message": check["message"],
                "remedies": [remedy["label"] for remedy in check["remedies"]],
                "rows": [index[row - 1] for row in check["rows"]],
            }
            for name, check in found.items()
        )

    def mend(self) -> FittedModel:
        """Follow the remedies to the simplest model that passes. Its `mended` has the steps."""
        project, _, keys = mend_and_tell(self._project, self._fit, as_json=True)
        model = FittedModel(project, self._frame, self._path)
        model.mended, model.mending = keys["mended"], keys["mend"]
        return model

    def suggest(
        self, direction: str = "forward", criterion: str = "bic", among: str | None = None
    ) -> FittedModel:
        """Select terms step by step, and fit those. The result's `selection` has the steps."""
        way = member(Direction, direction, "direction")
        pool = member(Among, among or way.usually_among, "among")
        found = choosing.suggest(
            self._project, way, member(Criterion, criterion, "criterion"), pool
        )
        model = FittedModel(choosing.applying(self._project, found), self._frame, self._path)
        notices = [OPTIMISTIC, *selection_notices(found)]
        model.selection = plain(selection_json(found, pool) | {"notices": notices})
        return model

    def means(self, category: str, at: AtValues = None) -> pd.DataFrame:
        """Give each level's adjusted mean. `at` is a predictor's name, or names with values."""
        return reply_frame(ask.means(self._fit, Means(category, read_at(at))))

    def pairs(self, category: str, at: AtValues = None, adjust: str = "tukey") -> pd.DataFrame:
        """Give each later level's mean less each earlier one's. `adjust` may be holm or none."""
        question = Pairs(category, read_at(at), member(Adjustment, adjust, "adjust"))
        return reply_frame(ask.pairs(self._fit, question))

    def slope(self, predictor: str, at: AtValues = None) -> pd.DataFrame:
        """Give the average slope of the prediction along a column."""
        return reply_frame(ask.slope(self._fit, Slope(predictor, read_at(at))))

    def regions(self, predictor: str, along: str) -> list[float]:
        """Give the values of `along` at which the slope's interval ends at 0 (Johnson-Neyman)."""
        return [*map(float, ask.regions(self._fit, Regions(predictor, along)).bounds)]

    def test(self, *statements: str) -> pd.DataFrame:
        """Test statements such as "a = 2*b". With several, `attrs["joint"]` has their F test."""
        return reply_frame(ask.hypothesis(self._fit, Hypothesis(", ".join(statements))))

    def reach(
        self, value: float, bound: str | None = None, at: AtValues = None, along: str = ""
    ) -> pd.DataFrame:
        """Find the x at which the fit, or its "lower" or "upper" bound, first reaches a value."""
        side = None if bound is None else member(Bound, bound, "bound")
        question = Reach(float(value), along, side, read_at(at))
        return pd.DataFrame(crossing_columns(solve(self._fit, question, self._project.computed)))

    def anova(self, kind: int = 2) -> pd.DataFrame:
        """Give a row for each term: its test of type 2 or 3, and its partial η²."""
        if kind not in (2, 3):
            raise LinregError("The type of test is 2 or 3.")
        return pd.DataFrame({"term": k} | test for k, test in anova_json(self._fit, kind).items())

    def importance(self) -> pd.DataFrame:
        """Give a row for each term, with its share of R². The shares add up to R²."""
        return pd.DataFrame(list(importance_json(self._fit).items()), columns=["term", "share"])

    def save(self, path: FilePath) -> None:
        """Save the model as JSON or, given a .linreg name, a project that the window opens."""
        target = absolute(path)
        with guarding(Guard(self._files)):
            if target.suffix.lower() == project_file.SUFFIX:
                project_file.save_project(self._project, {}, target)
            else:
                super().save(target)

    def save_figure(self, path: FilePath, preset: str | None = None) -> None:
        """Draw the main plot as .pdf, .svg, .png or .tiff: for a column, two-columns or a slide."""
        run_fit_command(self._project, {"figure": str(absolute(path)), "figure_preset": preset})

    def save_report(self, path: FilePath, **options: Unpack[ReportChoices]) -> None:
        """Write the report as .pdf, .docx or .html, or every result as .xlsx."""
        require_known(options, ReportChoices.__optional_keys__)
        run_fit_command(self._project, {"report": str(absolute(path)), **options})

    def save_script(self, path: FilePath) -> Path | None:
        """Write a .R or .py script that repeats the fit, and name any table saved beside it."""
        from linreg_gui.export.scripts.save import save_script

        with guarding(Guard(self._files)):
            return save_script(self._project, self._fit, absolute(path))

    def paragraph(self, about: str = "") -> str:
        """Write the report's results paragraph, about a predictor or the one that matters most."""
        from linreg_gui.export.report.summary import results_paragraph

        focus = text_of(find_focus(self._model.design, about)) if about else ""
        return results_paragraph(
            replace(self._project, report=ReportOptions(about=focus)), self._fit
        )

    @property
    def _files(self) -> list[Path]:
        """The files that nothing may be saved over."""
        return [*self._project.source.files, *filter(None, [self._path])]

    def _summary(self) -> Summary:
        figures = [f"{line.name}: {line.value}" for line in headlines(self._fit)]
        return Summary(self.formula, figures, coefficient_table(self._model), self.notices)
