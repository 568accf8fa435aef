"""One line per finding, in the shape that editors parse; then the remedies; then the summary."""

import re
from collections.abc import Iterable

from snapsize.model.finding import Finding, Report
from snapsize.report import safe, summary
from snapsize.report.view import View
from snapsize.rules import RULES

ADVICE_FROM_ERRORS = 20


def render(report: Report, view: View) -> str:
    shown = summary.open_findings(report)
    return sections(finding_lines(shown, view), _fixed(report, view), *closing(report, view))


def sections(*groups: list[str]) -> str:
    return "\n\n".join("\n".join(group) for group in groups if group) + "\n"


def finding_lines(findings: Iterable[Finding], view: View) -> list[str]:
    paint = view.paint
    bold, dim, end, colours = paint.bold, paint.dim, paint.end, paint.severity
    return [
        f"{bold}{view.place(f.location)}:{end} {colours[f.severity]}{f.severity}:{end}"
        f" {_no_quoted_place(message(f, view))} {dim}[{f.rule}]{end}"
        for f in findings
    ]


def message(finding: Finding, view: View) -> str:
    if finding.recording and not view.at_root:
        before, path, after = finding.message.rpartition(f" {finding.recording.path}")
        if path:
            return safe.plain(f"{before} {view.path(finding.recording.path)}{after}")
    return safe.plain(finding.message)


def _no_quoted_place(text: str) -> str:
    """Vim takes `"a" case 2: ` anywhere in a line for line 2 of the file a, and drops the real place."""
    after = text.split('"', 2)[2:]
    if not after or ": " not in after[0]:
        return text
    return text.removesuffix(after[0]) + re.sub(r"(?<=\d): ", r"\\: ", after[0])


def _no_place(text: str) -> str:
    return re.sub(r"(:\d+|\(\d+\))(?=:)", r"\1\\", _no_quoted_place(text))


def closing(report: Report, view: View) -> list[list[str]]:
    paint = view.paint
    fired = {finding.rule for finding in summary.open_findings(report)}
    remedies = [
        f"{paint.bold}{name}:{paint.end} {rule.remedy}" for name, rule in RULES.items() if name in fired
    ]
    word, counts = summary.verdict(report)
    verdict = f"{paint.red if report.fails else paint.green}{word}:{paint.end} {counts}."
    return [remedies, [*summary.coverage(report, view.path), verdict], _adoption(report, view)]


def _fixed(report: Report, view: View) -> list[str]:
    fixed = f"{view.paint.green}Fixed{view.paint.end}"
    # No line number: the place is in the base, and an editor must not list it as a problem.
    return [
        f"{fixed} {f.rule} in {view.path(f.location.path)} - {_no_place(message(f, view))}"
        for f in report.findings
        if f.status == "fixed"
    ]


def _adoption(report: Report, view: View) -> list[str]:
    adopted = report.base or any(f.status in ("harmless", "fix-later") for f in report.findings)
    if adopted or summary.open_by_severity(report)["error"] < ADVICE_FROM_ERRORS:
        return []
    from shlex import quote

    same = "".join(f" {safe.plain(quote(argument))}" for argument in view.arguments)
    triage = f'snapsize triage{same} --verdict fix-later --reason "Recorded before the size gate"'
    ways = [
        (
            "Record today's findings as debt, which then cannot grow",
            f"{triage} >> {quote(view.path('snapsize-triage.toml'))}",
        ),
        ("Or see the sizes, and choose another ceiling", f"snapsize list{same} | head -50"),
    ]
    if report.tree.commit:
        hint = "Or fail only on what a change adds (in CI, name the target branch in place of HEAD)"
        ways.insert(1, (hint, f"snapsize scan{same} --base HEAD"))
    paint = view.paint
    return [
        f"{paint.bold}You can turn the gate on today, without fixing these first.{paint.end}",
        *(f"{text}:\n  {paint.bold}{command}{paint.end}" for text, command in ways),
    ]
