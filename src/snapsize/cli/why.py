"""`snapsize why`: pick the assertions and recordings at a place, and have them explained."""

import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from snapsize.cli import measuring
from snapsize.cli.outcome import PASSED, Outcome
from snapsize.cli.terminal import stdout_paint
from snapsize.errors import CannotMeasure
from snapsize.model.finding import Report
from snapsize.model.recording import Location, Recording, Site
from snapsize.report import summary
from snapsize.report.explanation import Selection, render_selection
from snapsize.report.view import View

EXAMPLES = """\
  snapsize why tests/cart.test.ts:14                      the assertion on that line
  snapsize why tests/__snapshots__/cart.test.ts.snap:60   the pool entry that holds that line
  snapsize why tests/out/report.csv                       whatever reads that file"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="PATH[:LINE]", help="a test, a recording or a pool")
    measuring.add_options(parser)


def run(options: Namespace) -> Outcome:
    path, line = _split(options.place)
    measured = measuring.measure(options, [path])
    is_target = measured.scope.has_path
    selection = _select(measured.report, is_target, line)
    if selection.sites:
        measured = measuring.measure(options, [path], explain=frozenset(s.test_file for s in selection.sites))
        selection = _select(measured.report, is_target, line)
    view = View(measured.report.root, os.getcwd(), stdout_paint())
    if not (selection.sites or selection.recordings or selection.findings):
        unseen = summary.coverage(measured.report, view.path)[1:]
        raise CannotMeasure("\n".join([f"{path}: holds no snapshot assertion and no recording", *unseen]))
    text = render_selection(selection, measured.report, view, measured.settings)
    return Outcome(PASSED, text, store=measuring.replay_source(measured, options))


def _split(place: str) -> tuple[str, int | None]:
    """A place copied from a finding comes with a column and a colon."""
    path, line = place, None
    while not os.path.lexists(path) and (numbered := re.fullmatch(r"(?s)(.+):([0-9]{1,18}):?", path)):
        path, line = numbered[1], int(numbered[2])
    return path, line


def _select(report: Report, is_target: Callable[[str], bool], line: int | None) -> Selection:
    if line is None:
        readers = [site for r in report.recordings if is_target(r.path) for site in r.sites]
        return Selection([*report.sites, *readers], report.recordings, report.findings)

    def lines_of(site: Site) -> list[int]:
        return [call.line for call in (site.location, *site.via) if is_target(call.path)]

    def at(number: int) -> Selection:
        def is_here(location: Location) -> bool:
            return location.line == number and is_target(location.path)

        sites = [site for site in report.sites if number in lines_of(site)]
        findings = [finding for finding in report.findings if is_here(finding.location)]
        if not sites and (holder := _holder([r for r in report.recordings if is_target(r.path)], number)):
            return Selection(list(holder.sites), [holder], findings)
        chosen = set(sites)
        return Selection(sites, [r for r in report.recordings if not chosen.isdisjoint(r.sites)], findings)

    selection = at(line)
    if selection.sites or selection.recordings or selection.findings:
        return selection
    starts = [number for site in report.sites for number in lines_of(site)]
    starts += [recording.line for recording in report.recordings if is_target(recording.path)]
    starts += [finding.location.line for finding in report.findings if is_target(finding.location.path)]
    if not starts:
        return selection
    # A test's title and the start of a long `expect(` both come before their matcher.
    nearest = min((number for number in starts if number > line), default=max(starts))
    selection = at(nearest)
    selection.note = f"Line {line} holds no assertion or recording. Line {nearest} does:"
    return selection


def _holder(recordings: list[Recording], line: int) -> Recording | None:
    """The recording whose text takes in this line of their file."""
    last = max((r for r in recordings if r.line <= line), key=lambda r: r.line, default=None)
    if last is None or last.kind in ("file", "binary"):
        return last
    # The closing delimiter may have a line to itself.
    return last if line <= last.line + last.known_lines + 1 else None
