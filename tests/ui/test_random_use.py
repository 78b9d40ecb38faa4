"""Random use, without waiting for the work to finish, raises nothing and shows nothing stale.

LINREG_RANDOM_STEPS and LINREG_RANDOM_SEEDS (such as 5,6,7) give a longer or a different run.
"""

import os

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from linreg_gui.errors import LinregError
from linreg_gui.model.codes import has_codes
from linreg_gui.present.fit.equation import Extent, equation
from tests.ui.driving import settle
from tests.ui.random_user import RandomUser

STEPS = int(os.environ.get("LINREG_RANDOM_STEPS", "700"))
SEEDS = [int(each) for each in os.environ.get("LINREG_RANDOM_SEEDS", "0,1").split(",")]


def assert_nothing_is_stale(session, workspace):
    header = workspace.header
    if (fit := session.fit) is None:
        return
    assert fit.spec == session.spec
    for seen, own in zip(fit.problem.dataset.columns, session.project.dataset.columns, strict=True):
        if seen is not own:  # a model may see a labelled category as its codes
            assert has_codes(own) and seen.name == own.name
            assert np.array_equal(seen.values, own.as_numbers().values, equal_nan=True)
    if header.isVisible() and not header.stale:
        shown = header.equation.text().replace("\N{NO-BREAK SPACE}", " ")
        whole = equation(fit.model, Extent.of_rows(fit.problem)).line
        formula = " ".join(fit.spec.formula.text.split())
        if readout := getattr(workspace.tab(workspace.tab_name), "readout", None):
            whole = formula = readout.equation  # a tab that teaches shows its own line
        assert shown == whole or formula.startswith(shown.removesuffix("…"))


def assert_the_fit_is_what_a_fresh_one_gives(session):
    if (fit := session.fit) is not None and fit.spec.method == "normal":
        assert np.array_equal(session.project.fit().model.estimates, fit.model.estimates)
    elif isinstance(session.failure, LinregError):
        with pytest.raises(LinregError):
            session.project.fit()


@pytest.mark.timeout(60 + STEPS // 2)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_crash_hang_or_stale_result(window, tmp_path, monkeypatch, seed):
    user, timer = RandomUser(window, tmp_path, seed), QTimer(interval=5)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", user.to_open)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.to_save)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    timer.timeout.connect(lambda: QTimer.singleShot(0, timer, user.answer_dialog))
    timer.start()
    for step in range(STEPS):
        user.step()
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert_nothing_is_stale(user.session, user.workspace)
        if step % 50 == 0:
            assert_the_fit_is_what_a_fresh_one_gives(user.session)
    user.type_a_formula()  # so that the window closes in mid-job
    window.finish()
    QApplication.clipboard().clear()
    settle(window)
    timer.stop()  # only now, since a job that ends may still ask a question
