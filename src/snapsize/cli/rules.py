"""`snapsize rules`: the registry, for reading."""

from argparse import ArgumentParser, Namespace

from snapsize.cli.outcome import PASSED, Outcome
from snapsize.cli.terminal import stdout_paint
from snapsize.report import manual
from snapsize.rules import RULES

EXAMPLES = """\
  snapsize rules              every rule
  snapsize rules oversize     one rule, with a failing and a passing example"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", choices=tuple(RULES), metavar="RULE", help=", ".join(RULES))


def run(options: Namespace) -> Outcome:
    if options.rule:
        return Outcome(PASSED, manual.render_rule(RULES[options.rule], stdout_paint()))
    return Outcome(PASSED, manual.render_rules(RULES.values(), stdout_paint()))
