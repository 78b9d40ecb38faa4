"""A tour of the program for `--smoke-test`. A frozen build can lack whatever is imported late."""

import os
import pkgutil
import sys
import time
import traceback
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QFileDialog, QWidget
from shiboken6 import isValid

import linreg_gui
from linreg_gui.data.read import reader
from linreg_gui.data.write import writer
from linreg_gui.model.formula.expression import quoted
from linreg_gui.model.formula.parser import parse_formula
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.present.fit.figures import fit_figure
from linreg_gui.present.printing.styled import styled
from linreg_gui.project.figure_style import DEFAULT_STYLE
from linreg_gui.scratch.arrays import MIN_SIZE, Mapped
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.result import Fit
from linreg_gui.ui.by_group.choices import split_by
from linreg_gui.ui.by_group.page import GroupsPage
from linreg_gui.ui.checks.mend import MendPreview
from linreg_gui.ui.effects.topic_list import TopicList
from linreg_gui.ui.panes import Pane
from linreg_gui.ui.plots.editor.editor import FigureEditor
from linreg_gui.ui.plots.export import PLOT_FORMATS
from linreg_gui.ui.plots.view import PlotView
from linreg_gui.ui.predict.forecast_page import ForecastPage
from linreg_gui.ui.startup.examples import Example, examples
from linreg_gui.ui.widgets.segments import Segments
from linreg_gui.ui.window.about import versions
from linreg_gui.ui.window.help import Manual, show_manual
from linreg_gui.ui.window.main_window import MainWindow
from linreg_gui.ui.window.workspace import TABS

_PATIENCE = 120  # seconds for one step
# A command of the File menu, the file that it is to write, and something that the file must hold.
_EXPORTS = (
    ("Save report", "report.pdf", b"%PDF"),
    ("Save report", "report.html", b"data:image/png"),
    ("Save report", "report.docx", b"word/document.xml"),
    ("Export results", "results.xlsx", b"xl/workbook.xml"),
    ("Export R", "analysis.R", b"lm("),
    ("Export Python", "analysis.py", b"import"),
)


def run(window: MainWindow, folder: Path) -> int:
    """Run the smoke test, on the folder's tables too, and leave smoke.log and pictures there."""
    with (folder / "smoke.log").open("w", encoding="utf-8", buffering=1) as log:
        try:
            with patch.object(sys, "excepthook", sys.excepthook):
                log.writelines(f"{step}\n" for step in _Tour(window, folder).steps())
        except Exception:
            traceback.print_exc(file=log)
            return 1
        finally:
            window.finish()
        log.write("Passed\n")
    return 0


class _Tour:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self._window, self._folder = window, folder
        self._session, self._workspace = window.controller.session, window.controller.workspace
        self._faults: list[BaseException] = []
        sys.excepthook = lambda _kind, error, _trace: self._faults.append(error)
        self._session.warned.connect(lambda text, _: self._faults.append(RuntimeError(text)))

    def steps(self) -> Iterator[str]:
        yield versions()
        for module in pkgutil.walk_packages(linreg_gui.__path__, "linreg_gui."):
            import_module(module.name)
        yield self._show_bundled()
        for example in reversed(examples()):  # to end on the first, which has a category
            self._window.open(example)
            yield f"Opened the example {example.title}, of {self._fit().n} rows"
        yield from self._draw_tabs()
        yield self._ask_questions()
        yield from self._open_covers()
        yield from self._save_and_reopen()
        yield from self._fit_by_each_method()
        yield self._fit_by_group()
        yield self._forecast()
        yield from self._open_tables()
        yield self._fit_beyond_memory()

    def _show_bundled(self) -> str:
        self._photograph("Start")
        _expect(not self._window.windowIcon().pixmap(32).isNull(), "the icon")
        show_manual(self._window, "Installing")
        (manual,) = self._window.findChildren(Manual)
        _expect("Linreg" in manual.browser.toPlainText(), "the manual")
        manual.close()
        return "Showed the start page and the manual"

    def _draw_tabs(self) -> Iterator[str]:
        for name in TABS:
            self._workspace.show_tab(name)
            self._photograph(name)
            self._turn_pages(self._workspace.tab(name), set())
            yield f"Drew the {name} tab"

    def _turn_pages(self, tab: QWidget, seen: set[Segments]) -> int:
        """Choose each view on offer, and each that this brings into sight. Return their count."""
        shown = [row for row in tab.findChildren(Segments) if row.isVisible() and row not in seen]
        seen.update(shown)
        count = 0
        for segments in reversed(shown):  # an outer row would hide those within its page
            for page in reversed(segments.buttons):  # back to the first
                if isValid(page) and segments.isVisible() and not page.isHidden():
                    page.click()
                    self._settle()
                    self._window.grab()
                    count += 1 + self._turn_pages(tab, seen)
        return count

    def _ask_questions(self) -> str:
        self._workspace.show_tab("Effects")
        tab, views = self._workspace.tab("Effects"), 0
        (topics,) = tab.findChildren(TopicList)
        for topic in range(topics.count()):
            topics.setCurrentRow(topic)
            self._settle()
            views += self._turn_pages(tab, set())
        _expect(views > 0, "questions about a predictor")
        return f"Asked {views} questions"

    def _open_covers(self) -> Iterator[str]:
        self._workspace.show_tab("Fit")
        self._settle()
        next(plot for plot in self._window.findChildren(PlotView) if plot.isVisible()).edit()
        self._photograph("Figure editor")
        (editor,) = self._window.findChildren(FigureEditor)
        _expect(not editor.preview.sheet.image.isNull(), "a preview in the figure editor")
        editor.leave()
        figure = styled(fit_figure(self._fit()), DEFAULT_STYLE)
        for output in PLOT_FORMATS:  # each needs a library or a plugin of Qt's
            _expect(len(output.write(figure)()) > 1000, f"a figure as {output.label}")
        yield "Opened the figure editor, and drew a figure in every format"
        self._workspace.show_mending()
        self._photograph("Mending")
        (preview,) = self._window.findChildren(MendPreview)
        _expect(preview.plan.mending is not None, "a plan for mending the model")
        preview.finished.emit()
        yield "Searched for a sound model"

    def _save_and_reopen(self) -> Iterator[str]:
        for command, name, sign in _EXPORTS:
            _expect(sign in self._save(command, name).read_bytes(), f"{sign!r} in {name}")
            yield f"Wrote {name}"
        for table_format in writer.TABLE_FORMATS:
            self._save("Save table", f"saved{table_format.ending}")
        model, estimates = self._save("Save model", "model.json"), self._fit().model.estimates
        project = self._save("Save project", "project.linreg")
        self._open(model)
        self._photograph("Model")
        self._open(project)
        _expect(list(self._fit().model.estimates) == list(estimates), "the same fit as was saved")
        yield "Saved and reopened a model and a project"

    def _fit_by_each_method(self) -> Iterator[str]:
        spec = self._set_formula("price_thousands ~ area_m2", in_order=True).spec
        for method in Method:
            self._workspace.show_tab("Descent" if ESTIMATORS[method].descends else "Fit")
            self._session.set_spec("choose a method", spec.replace(method=method))
            _expect(self._fit().spec.method is method, f"a fit by {method}")
            self._window.grab()
            for script in ("Export R", "method.R"), ("Export Python", "method.py"):
                self._save(*script).unlink()  # each method has templates of its own
            yield f"Fitted by {method}, and wrote its scripts"

    def _fit_by_group(self) -> str:
        self._open(examples()[0])
        self._set_formula("price_thousands ~ area_m2")
        split_by(self._session, "district")
        self._workspace.show_tab("Compare/Groups and responses")
        self._expect_filled(GroupsPage, "By group")
        return "Fitted each group"

    def _forecast(self) -> str:
        self._open(next(example for example in examples() if "--order" in example.args))
        self._set_formula("gas_MWh ~ month", order="month")
        self._workspace.show_tab("Predict/Forecast")
        self._expect_filled(ForecastPage, "Forecast")
        return "Forecast a series"

    def _expect_filled(self, kind: type[Pane[Any]], name: str) -> None:
        self._photograph(name)
        panes = self._window.findChildren(kind)
        _expect(any(pane.body.isVisible() and not pane.stale for pane in panes), f"the page {name}")

    def _open_tables(self) -> Iterator[str]:
        for path in sorted(self._folder.iterdir()):
            if path.suffix in reader.SUFFIXES and path.stem != "results":
                self._open(path)
                assert self._session.project is not None
                dataset = self._session.project.dataset
                y, x, *_ = (quoted(name) for name in dataset.names if dataset[name].levels is None)
                yield f"Opened {path.name}, and fitted {self._set_formula(f'{y} ~ {x}').n} rows"

    def _fit_beyond_memory(self) -> str:
        """Fit pairs of rows that lie 1 above and 1 below a known line."""
        path = self._folder / "long.csv"
        lines = (f"{x},{5 + 3 * x + error}\n" for x in range(MIN_SIZE) for error in (1, -1))
        path.write_text("x,y\n" + "".join(lines), encoding="utf-8")
        with patch.dict(os.environ, LINREG_MEMORY_MB="1"):
            self._open(path)
            fit = self._set_formula("y ~ x")
            _expect(isinstance(fit.residuals, Mapped), "the residuals in a scratch file")
            _expect(np.allclose(fit.model.estimates, [5, 3]), "the line y = 5 + 3x")
            self._photograph("Beyond memory")
            self._save("Save table", "long.parquet")
            self._session.open(None)
        return f"Fitted {fit.n} rows through scratch files"

    def _set_formula(self, text: str, **options: Any) -> Fit:
        self._settle()
        assert self._session.project is not None
        formula = parse_formula(text, self._session.project.dataset.names)
        self._session.set_spec("fit", ModelSpec(formula, **options))
        return self._fit()

    def _open(self, source: Path | Example) -> None:
        self._session.open(None)  # unsaved work would bring up a question
        self._window.open(source)
        self._settle()

    def _save(self, command: str, name: str) -> Path:
        path = self._folder / name
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            self._window.menus.action(command).trigger()
        self._settle()
        _expect(path.is_file(), name)
        return path

    def _fit(self) -> Fit:
        self._settle()
        if self._session.fit is None:
            raise RuntimeError("There is no fit.") from self._session.failure
        return self._session.fit

    def _photograph(self, name: str) -> None:
        self._settle()
        self._window.grab().save(str(self._folder / f"{name}.png"))

    def _settle(self) -> None:
        """Wait for the jobs, and for those that they start. Then raise whatever went wrong."""
        deadline, quiet, loop = time.monotonic() + _PATIENCE, 0, QEventLoop()
        while quiet < 3 and not self._faults:
            _expect(time.monotonic() < deadline, "the jobs to finish")
            QTimer.singleShot(5, loop.quit)
            loop.exec()
            quiet = quiet + 1 if self._window.jobs.idle else 0
        if self._faults:
            raise self._faults[0]


def _expect(holds: bool, what: str) -> None:
    if not holds:
        raise RuntimeError(f"Expected {what}.")
