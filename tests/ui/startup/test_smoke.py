"""The whole tour runs against each frozen build. Here: that it can fail."""

from linreg_gui.project.cache import FitCache
from linreg_gui.ui.startup import smoke


def test_a_missing_library_in_a_worker_fails_the_tour(window, tmp_path, monkeypatch):
    def fit(*_):
        raise ModuleNotFoundError("No module named 'left_out'")

    monkeypatch.setattr(FitCache, "fit", fit)
    assert smoke.run(window, tmp_path) == 1
    log = (tmp_path / "smoke.log").read_text(encoding="utf-8")
    assert "left_out" in log
    assert "Passed" not in log
