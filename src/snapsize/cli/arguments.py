"""Pick the command and parse its arguments, printing nothing."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from snapsize import __version__
from snapsize.cli.outcome import PASSED, Outcome
from snapsize.errors import CannotMeasure

COMMANDS = {
    "scan": "Fail on recordings that are too large to review, or that prove nothing.",
    "list": "Show every recording, largest first, under a histogram of sizes.",
    "why": "Explain one assertion or recording: its runner, address, size and verdict.",
    "triage": "Print entries for snapsize-triage.toml, or prune the ones no longer needed.",
    "rules": "Give each rule's reason and remedy.",
    "selftest": "Check this install against the projects that must fail and must pass.",
}
"""Each is a module of this package, with EXAMPLES, `add_arguments` and `run`."""

_OVERVIEW = """\
usage: snapsize COMMAND [options]

Finds every snapshot assertion in JS, TS and Python tests, measures what it
recorded, and fails on recordings too large to review. No test is run.

commands:
{commands}

examples:
  snapsize scan                      gate the project in the current folder
  snapsize scan --base origin/main   fail only on what this branch added
  snapsize list                      see the sizes before choosing a ceiling
  snapsize why tests/cart.test.ts:14

exit status: 0 passed, 1 findings, 2 could not measure
`snapsize COMMAND --help` gives a command's options, `snapsize --version` the version.
"""


class EarlyExit(Exception):
    def __init__(self, text: str) -> None:
        self.outcome = Outcome(PASSED, text)


class _Parser(ArgumentParser):
    def print_help(self, file: object = None) -> NoReturn:
        raise EarlyExit(self.format_help())

    def error(self, message: str) -> NoReturn:
        raise CannotMeasure(f"{message}\nSee `{self.prog} --help`.")


def parse(argv: Sequence[str]) -> tuple[Callable[[Namespace], Outcome], Namespace]:
    name = argv[0] if argv else None
    if name in ("-V", "--version"):
        raise EarlyExit(f"snapsize {__version__}\n")
    if name in ("-h", "--help"):
        raise EarlyExit(_overview())
    if name is None:
        raise CannotMeasure(f"a command is needed\n\n{_overview().rstrip()}")
    if name not in COMMANDS:
        raise CannotMeasure(f"`{name}` is not a command. The commands are {', '.join(COMMANDS)}.")
    command = import_module(f"snapsize.cli.{name}")
    parser = _Parser(
        prog=f"snapsize {name}",
        description=COMMANDS[name],
        epilog=f"examples:\n{command.EXAMPLES}",
        # Given no width, argparse imports shutil and three compression modules to find one.
        formatter_class=partial(RawDescriptionHelpFormatter, width=88, max_help_position=26),
        allow_abbrev=False,
    )
    command.add_arguments(parser)
    arguments = argv[1:]
    # Intermixed parsing lets paths follow options, but it does not honour `--` in every Python.
    options = parser.parse_args(arguments) if "--" in arguments else parser.parse_intermixed_args(arguments)
    return command.run, options


def _overview() -> str:
    return _OVERVIEW.format(commands="\n".join(f"  {name:<10}{text}" for name, text in COMMANDS.items()))


def whole_number(least: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isascii() and text.isdecimal() and len(text) <= 18) or int(text) < least:
            raise ArgumentTypeError(f"`{text}` is not a whole number of {least} or more")
        return int(text)

    return convert
