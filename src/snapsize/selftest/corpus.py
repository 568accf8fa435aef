"""Find the cases, run each in a folder of its own, and check that together they cover everything."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from snapsize import gate
from snapsize.errors import CannotMeasure
from snapsize.rules import RULES
from snapsize.runners.registry import all_runners
from snapsize.selftest.compare import Comparison, compare
from snapsize.selftest.wants import MalformedWant, read_wants
from snapsize.settings import SETTINGS_FILE

SHOULD_FAIL, SHOULD_PASS = SIDES = ("should-fail", "should-pass")


def shipped() -> Path:
    """A wheel carries the corpus inside the package, and an editable install finds it in the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "corpus" if (package / "corpus").is_dir() else package.parents[1] / "selftest"


def find_cases(corpus: Path, patterns: Sequence[str]) -> list[Path]:
    cases = [case for side in SIDES for case in sorted((corpus / side).glob("*")) if case.is_dir()]
    if not cases:
        raise CannotMeasure(f"{corpus}: holds no case under {SHOULD_FAIL} or {SHOULD_PASS}")
    for pattern in patterns:
        if not any(fnmatchcase(case.name, pattern) for case in cases):
            raise CannotMeasure(f"{corpus}: holds no case named `{pattern}`")
    return [case for case in cases if any(fnmatchcase(case.name, pattern) for pattern in patterns or ["*"])]


def run_case(case: Path) -> Comparison:
    if not (case / SETTINGS_FILE).is_file():
        return Comparison([f"it has no {SETTINGS_FILE}"])
    with TemporaryDirectory(prefix="snapsize-selftest-") as scratch, _outside_git(scratch):
        project = Path(scratch, case.name)
        # pip compiles every Python file that it installs.
        shutil.copytree(case, project, ignore=shutil.ignore_patterns("__pycache__"))
        try:
            wants = read_wants(project)
            run = gate.run(gate.Request(cwd=str(project), cache=False, jobs=1))
        except (MalformedWant, CannotMeasure) as error:
            return Comparison([str(error)])
    return compare(
        run.report,
        wants,
        should_fail=case.parent.name == SHOULD_FAIL,
        is_on=lambda rule: run.settings.severity(rule) != "off",
    )


def gaps(results: dict[Path, Comparison]) -> list[str]:
    found = []
    for side in SIDES:
        right = [result for case, result in results.items() if case.parent.name == side and not result.faults]
        rules = {rule for result in right for rule in result.rules}
        runners = {runner for result in right for runner in result.runners}
        found += [f"No {side} case covers the rule {rule}." for rule in RULES if rule not in rules]
        found += [
            f"No {side} case covers the runner {r.name}." for r in all_runners() if r.name not in runners
        ]
    return found


@contextmanager
def _outside_git(folder: str) -> Iterator[None]:
    """The temporary folder may lie inside a repository, and a git hook exports the place of its own."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("GIT_")}
    os.environ["GIT_CEILING_DIRECTORIES"] = os.path.realpath(folder)
    try:
        yield
    finally:
        del os.environ["GIT_CEILING_DIRECTORIES"]
        os.environ.update(hidden)
