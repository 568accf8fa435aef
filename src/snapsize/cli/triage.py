"""`snapsize triage`: print entries for the triage file, or tighten the ones in it."""

import os
from argparse import ArgumentParser, Namespace

from snapsize.accept import triage
from snapsize.cli import measuring
from snapsize.cli.outcome import PASSED, Outcome
from snapsize.errors import CannotMeasure
from snapsize.gate import Run
from snapsize.report.view import View
from snapsize.report.words import count

EXAMPLES = """\
  snapsize triage >> snapsize-triage.toml     then fill in each verdict and reason
  snapsize triage packages/old --verdict fix-later --reason "From before the gate"
  snapsize triage --prune                     after recordings shrank or went away"""


def add_arguments(parser: ArgumentParser) -> None:
    measuring.add_paths(parser)
    parser.add_argument("--verdict", choices=triage.VERDICTS, metavar="V", help=", ".join(triage.VERDICTS))
    parser.add_argument("--reason", metavar="TEXT", help="why these findings are accepted")
    parser.add_argument(
        "--prune", action="store_true", help="delete stale entries, and lower sizes that shrank"
    )
    measuring.add_options(parser)


def run(options: Namespace) -> Outcome:
    if options.prune and (options.verdict or options.reason is not None):
        raise CannotMeasure("--prune accepts nothing new, so it takes no --verdict or --reason")
    if options.reason is not None and not options.reason.strip():
        raise CannotMeasure("--reason: is empty; say why the findings are accepted")
    measured = measuring.measure(options, options.paths)
    if options.prune:
        return _prune(measured)
    verdict, reason = options.verdict or "", options.reason or ""
    entries = triage.render(measured.report.findings, verdict, reason, measured.settings, measured.review)
    note = ""
    if not entries:
        note = "snapsize: no finding needs a new entry\n"
    elif not (verdict and reason):
        note = f"snapsize: give each entry a reason, and a verdict: {', '.join(triage.VERDICTS)}\n"
    return Outcome(PASSED, entries, note, measuring.replay_source(measured, options))


def _prune(measured: Run) -> Outcome:
    file = View(measured.report.root, os.getcwd()).path(triage.TRIAGE_FILE)
    if measured.review is None:
        return Outcome(PASSED, f"{file} has no entries to prune.\n")
    pruned = triage.prune(measured.review, measured.scope.has_path)
    deleted = count(pruned.deleted, "stale entry", "stale entries")
    return Outcome(PASSED, f"Deleted {deleted} and lowered {count(pruned.lowered, 'size')} in {file}.\n")
