"""`snapsize list`: every recording, whatever the verdict."""

import os
from argparse import ArgumentParser, Namespace

from snapsize.cli import measuring
from snapsize.cli.outcome import PASSED, Outcome
from snapsize.cli.terminal import stdout_paint
from snapsize.gate import Run
from snapsize.report.view import View

FORMATS = ("text", "json", "csv")

EXAMPLES = """\
  snapsize list | head -50              the histogram and the largest recordings
  snapsize list --max-lines 200         mark another ceiling
  snapsize list --format csv > sizes.csv"""


def add_arguments(parser: ArgumentParser) -> None:
    measuring.add_paths(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", metavar="F", help=", ".join(FORMATS))
    measuring.add_options(parser)


def run(options: Namespace) -> Outcome:
    measured = measuring.measure(options, options.paths)
    return Outcome(
        PASSED, _render(measured, options.format), store=measuring.replay_source(measured, options)
    )


def _render(measured: Run, name: str) -> str:
    report = measured.report
    if name == "json":
        from snapsize.report import json

        return json.render_recordings(report)
    if name == "csv":
        from snapsize.report import csv

        return csv.render_recordings(report)
    from snapsize.report import ranking

    return ranking.render_recordings(
        report, View(report.root, os.getcwd(), stdout_paint()), measured.settings
    )
