import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def listed(name):
    lines = (ROOT / "packaging" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    pins = [Requirement(line) for line in listed("pins.txt")]
    for group in [*groups, listed("build-tools.txt")]:
        for wanted in map(Requirement, group):
            name = canonicalize_name(wanted.name)
            versions = [each.version for pin in pins if pin.name == name for each in pin.specifier]
            advice = f"{wanted} needs the command at the top of packaging/pins.txt"
            assert versions and all(version in wanted.specifier for version in versions), advice
