"""`snapsize selftest`: run the shipped corpus."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from snapsize.cli.outcome import FAILED, PASSED, Outcome
from snapsize.cli.terminal import stdout_paint
from snapsize.report import safe
from snapsize.report.text import sections
from snapsize.report.words import count
from snapsize.selftest import corpus

EXAMPLES = """\
  snapsize selftest             every case, and a check that each rule and runner has both kinds
  snapsize selftest 'jest-*'    only the cases with such names"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="a case's name, or a pattern with `*`")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER", help="run these cases, not the shipped ones")


def run(options: Namespace) -> Outcome:
    cases = corpus.find_cases(options.corpus or corpus.shipped(), options.names)
    results = {case: corpus.run_case(case) for case in cases}
    gaps = [] if options.names else corpus.gaps(results)
    paint = stdout_paint()
    lines = []
    for case, result in results.items():
        mark = f"{paint.red}WRONG{paint.end}" if result.faults else f"{paint.green}ok{paint.end}   "
        lines.append(f"{mark} {case.parent.name}/{safe.plain(case.name)}")
        lines += [f"      {safe.line_start(fault)}" for fault in result.faults]
    right = sum(not result.faults for result in results.values())
    passed = right == len(cases) and not gaps
    verdict = f"{paint.green}Passed:" if passed else f"{paint.red}Failed:"
    totals = f"{right} of {count(len(cases), 'case')} right"
    if not options.names:
        totals += f"; {count(len(gaps), 'gap')} in the coverage of rules and runners"
    return Outcome(PASSED if passed else FAILED, sections(lines, gaps, [f"{verdict}{paint.end} {totals}."]))
