"""`snapsize scan`: the gate."""

import os
from argparse import ArgumentParser, Namespace
from importlib import import_module

from snapsize.cli import measuring
from snapsize.cli.outcome import FAILED, PASSED, Outcome
from snapsize.cli.terminal import stdout_paint
from snapsize.errors import CannotMeasure
from snapsize.gate import Run
from snapsize.model.finding import Report
from snapsize.report.paint import PLAIN, Paint
from snapsize.report.view import View

FORMATS = ("text", "json", "github", "sarif", "gitlab", "markdown")
"""Each is a module of snapsize.report, with `render(report, view) -> str`."""

EXAMPLES = """\
  snapsize scan                         the whole project, with no settings needed
  snapsize scan --base origin/main      fail only on what this branch added or grew
  snapsize scan packages/web --watch    rescan whenever a file is saved
  snapsize scan --format sarif --output snapsize.sarif

exit status: 0 passed, 1 error findings, 2 could not measure"""


def add_arguments(parser: ArgumentParser) -> None:
    measuring.add_paths(parser)
    parser.add_argument(
        "--base", metavar="REV", help="fail only on what changed since the merge base with REV"
    )
    parser.add_argument("--format", choices=FORMATS, default="text", metavar="F", help=", ".join(FORMATS))
    parser.add_argument("--output", metavar="FILE", help="write the format to FILE, and print text as well")
    parser.add_argument("--watch", action="store_true", help="scan again whenever a file changes")
    measuring.add_options(parser)


def run(options: Namespace) -> Outcome:
    def measure() -> Run:
        return measuring.measure(options, options.paths, base=options.base)

    if options.watch:
        from snapsize.cli.watch import watch

        watch(measure, lambda measured: _deliver(measured, options))
    return _deliver(measure(), options)


def _deliver(measured: Run, options: Namespace) -> Outcome:
    report = measured.report

    def render(name: str, paint: Paint) -> str:
        view = View(report.root, os.getcwd(), paint, measuring.repeated_arguments(options))
        text: str = import_module(f"snapsize.report.{name}").render(_located(measured, name), view)
        return text

    to_file = options.output is not None
    if to_file:
        _write(options.output, "wb", render(options.format, PLAIN))
    step_summary = os.environ.get("GITHUB_STEP_SUMMARY") if options.format == "github" else None
    if step_summary:
        _append_step_summary(report, step_summary)
    repeatable = not to_file and not step_summary
    return Outcome(
        FAILED if report.fails else PASSED,
        render("text" if to_file else options.format, stdout_paint()),
        store=measuring.replay_source(measured, options) if repeatable else None,
    )


def _located(measured: Run, format_name: str) -> Report:
    report = measured.report
    if format_name != "sarif" or report.base is None:
        return report
    from snapsize.cli.changed_lines import at_changed_lines

    return at_changed_lines(report, measured.store.working_tree(), report.base)


def _append_step_summary(report: Report, path: str) -> None:
    from snapsize.report import github

    used = os.path.getsize(path) if os.path.isfile(path) else 0
    _write(path, "ab", github.step_summary(report, used))


def _write(path: str, mode: str, text: str) -> None:
    try:
        with open(path, mode) as file:
            file.write(text.encode())
    except OSError as error:
        raise CannotMeasure(f"{path or 'the empty path'}: cannot be written: {error.strerror}") from error
