"""What is measured, and the Markdown tables that show it."""

import shutil
import statistics
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks import trees
from benchmarks.peers import Peers
from benchmarks.subject import Subject
from benchmarks.synthetic import AXES, COMPONENTS, Axis, Counts
from benchmarks.timing import Command, Failure, Result, Trial, interleave
from snapsize.cli import list as list_command
from snapsize.cli import scan as scan_command

_STATES = ("cold", "warm", "edited")
_TREELESS = ("--version", "rules", "selftest")
_GROWTH = 10

Results = dict[str, Result]


class Ratio(NamedTuple):
    above: str
    below: str


class Bench:
    def __init__(
        self, snapsize: Sequence[str], checkouts: Sequence[Path], peers: Path, scratch: Path, runs: int
    ) -> None:
        self.snapsize = snapsize
        self.checkouts = checkouts
        self.peers_home = peers
        self.scratch = scratch
        self.runs = runs
        self.failed = False

    @cached_property
    def subjects(self) -> list[Subject]:
        subjects = []
        for number, checkout in enumerate(self.checkouts):
            folder = self.scratch / f"tree{number}" / checkout.name
            with self.attempt(f"copying {checkout.name}"):
                trees.copy(checkout, folder)
                subjects.append(Subject(self.snapsize, folder))
        return subjects

    @contextmanager
    def synthetic(self, axis: Axis, units: int, name: str) -> Iterator[Subject]:
        folder = self.scratch / "synthetic" / name / name
        try:
            trees.write(axis.files(units), folder)
            subject = Subject(self.snapsize, folder)
            # A scan that stops early at a limit would look fast.
            if (found := Counts.of_scan(subject.ask("scan"))) != axis.expected(units):
                raise Failure(f"{units} {axis.name} scan to {found}, not {axis.expected(units)}")
            yield subject
        finally:
            shutil.rmtree(folder.parent)

    @contextmanager
    def attempt(self, task: str) -> Iterator[None]:
        """One failure costs its own row, and is stated in the report."""
        print(f"{task} ...", file=sys.stderr, flush=True)
        try:
            yield
        except Failure as failure:
            self.failed = True
            print(f"**Failed, {task}:** {failure}\n", flush=True)


def peers(bench: Bench) -> None:
    """JS trees against ESLint and oxlint."""
    if subjects := [subject for subject in bench.subjects if not trees.is_python(subject.folder)]:
        installed = Peers(bench.peers_home, bench.scratch)
        print(f"Peers: {installed.versions()}.\n")
        ratios = [Ratio("ESLint", "cold"), *(Ratio("oxlint", state) for state in _STATES)]
        _compare(bench, subjects, installed.commands, ratios)


def python(bench: Bench) -> None:
    """Python trees against searching and parsing alone."""
    floor = [sys.executable, str(Path(__file__).with_name("floor.py"))]
    subjects = [subject for subject in bench.subjects if trees.is_python(subject.folder)]
    ratios = [Ratio(state, "floor") for state in _STATES]
    _compare(bench, subjects, lambda folder: {"floor": Command(floor, folder, statuses=(0,))}, ratios)


def commands(bench: Bench) -> None:
    """Every command and format."""
    with bench.attempt("a tiny tree"), bench.synthetic(COMPONENTS, 1, "tiny") as tiny:
        trials = {name: Trial(tiny.command(name)) for name in _TREELESS}
        _time_commands(bench, tiny)
        results = interleave(trials, bench.runs)
        _table(
            ["Command", "ms", "peak MB"],
            [[f"`{name}`", _milliseconds(one.seconds), _megabytes([one])] for name, one in results.items()],
        )
    for subject in bench.subjects:
        with bench.attempt(f"commands on {subject.folder.name}"):
            _time_commands(bench, subject)


def scaling(bench: Bench) -> None:
    """Ten times the input, along each axis."""
    rows = []
    for axis in AXES:
        with (
            bench.attempt(axis.name),
            bench.synthetic(axis, axis.base, "small") as small,
            bench.synthetic(axis, axis.base * _GROWTH, "large") as large,
        ):
            trials = {
                f"{subject.folder.name} {state}": trial
                for subject in (small, large)
                for state, trial in subject.trials("scan").items()
            }
            results = interleave(trials, bench.runs)
            row = [axis.name, f"{axis.base:,}"]
            for state in _STATES:
                before, after = (results[f"{size} {state}"].seconds for size in ("small", "large"))
                row += [f"{_milliseconds(before)} to {_milliseconds(after)}", f"{after / before:.2f}"]
            rows.append([*row, _megabytes(results.values())])
    columns = [title for state in _STATES for title in (f"{state} ms", f"{_GROWTH}x / 1x")]
    _table(["Axis", "1x", *columns, "peak MB"], rows)


SECTIONS = {section.__name__: section for section in (peers, python, commands, scaling)}


def _compare(
    bench: Bench,
    subjects: Sequence[Subject],
    rivals: Callable[[Path], dict[str, Command]],
    ratios: Sequence[Ratio],
) -> None:
    measured: list[tuple[str, Results]] = []
    for subject in subjects:
        with bench.attempt(f"comparing on {subject.folder.name}"):
            trials = {name: Trial(command) for name, command in rivals(subject.folder).items()}
            measured.append((subject.folder.name, interleave(trials | subject.trials("scan"), bench.runs)))
    if not measured:
        return
    names = list(measured[0][1])
    _table(
        ["Median ms", *names],
        [[tree, *(_milliseconds(one.seconds) for one in results.values())] for tree, results in measured],
    )
    quotients = [
        (tree, [results[above].seconds / results[below].seconds for above, below in ratios])
        for tree, results in measured
    ]
    columns = zip(*(values for _, values in quotients), strict=True)
    quotients.append(("geometric mean", [statistics.geometric_mean(column) for column in columns]))
    _table(
        ["Ratio of times", *(f"{above} / {below}" for above, below in ratios)],
        [[tree, *(f"{value:.2f}" for value in values)] for tree, values in quotients],
    )
    _table(
        ["Peak MB of one process", *names],
        [[tree, *(_megabytes([one]) for one in results.values())] for tree, results in measured],
    )


def _time_commands(bench: Bench, subject: Subject) -> None:
    lines = [
        ("scan",),
        *(("scan", "--format", name) for name in scan_command.FORMATS if name != "text"),
        ("scan", subject.test_file),
        ("scan", "--base", "HEAD"),
        *(("list", "--format", name) for name in list_command.FORMATS),
        ("why", subject.test_file),
        ("triage",),
    ]
    trials = {f"{line} {state}": trial for line in lines for state, trial in subject.trials(*line).items()}
    results = interleave(trials, bench.runs)
    rows = []
    for line in lines:
        own = [results[f"{line} {state}"] for state in _STATES]
        plain = [results[f"{lines[0]} {state}"] for state in _STATES]
        cells = [
            f"{_milliseconds(one.seconds)} ({one.seconds / scan.seconds:.2f})"
            for one, scan in zip(own, plain, strict=True)
        ]
        label = " ".join("FILE" if word == subject.test_file else word for word in line)
        rows.append([f"`{label}`", *cells, _megabytes(own)])
    with bench.attempt(f"watching {subject.folder.name}"):
        rows.append(["`scan --watch`", "", "", _milliseconds(subject.watch_seconds(bench.runs)), ""])
    print(f"Median ms (and ratio to `scan`). FILE is `{subject.test_file}`.\n")
    _table([subject.folder.name, *_STATES, "peak MB"], rows)


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}"


def _megabytes(results: Iterable[Result]) -> str:
    return f"{max(result.megabytes for result in results):,.0f}"


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (titles, ["---", *["---:"] * (len(titles) - 1)], *rows):
        print("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    print(flush=True)
