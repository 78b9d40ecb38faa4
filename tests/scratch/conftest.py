import pytest

from linreg_gui.scratch import arrays as scratch


@pytest.fixture
def short_of_memory(monkeypatch):
    """Call it to send every array of a few hundred entries to a scratch file."""

    def begin():
        monkeypatch.setenv("LINREG_MEMORY_MB", "1")
        monkeypatch.setattr(scratch, "MIN_SIZE", 300)
        monkeypatch.setattr(scratch, "_BLOCK", 256)

    return begin
