"""The awkward files with known answers, each taken through the command."""

import json
from pathlib import Path

import pytest

from linreg_gui.cli.main import main

CASES = {
    f"{listing.parent.name}/{case['file']}": (listing.parent / case["file"], case)
    for listing in sorted(Path(__file__).parent.glob("files*/cases.json"))
    for case in json.loads(listing.read_bytes())
}


def mentions(text, words):
    return any(word.lower() in text.lower() for word in words)


@pytest.mark.parametrize(("path", "case"), CASES.values(), ids=CASES)
def test_sample_gives_the_known_answer(path, case, capsys):
    status = main(["fit", str(path), "--formula", case["formula"], *case.get("args", []), "--json"])
    out, error = capsys.readouterr()
    error = error.replace(path.name, "")
    if status or "expected" not in case:
        assert status
        assert mentions(error, case.get("refusal", [])), error
        return
    fit, expected = json.loads(out), case["expected"]
    if expected:
        assert fit["n"] == expected["n"]
        estimates = [
            {name: term["estimate"] for name, term in source["coefficients"].items()}
            for source in (fit, expected)
        ]
        assert estimates[0] == pytest.approx(estimates[1], rel=1e-6, abs=1e-12)
    if "notice" in case:
        assert mentions(" ".join(fit["notices"]), case["notice"])
