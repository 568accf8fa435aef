"""A report for a pull request comment or a step summary.

Text from the scanned tree goes in code spans, the one place where GitHub makes no link, mention or tag.
"""

import re
from collections.abc import Iterator

from snapsize.model.finding import Finding, Report
from snapsize.report import safe, summary, words
from snapsize.report.order import worst_first
from snapsize.report.view import View
from snapsize.rules import RULES

COMMENT_BYTES = 65_000
_CELL_CHARACTERS = 500
_HEADER = "| Rule | Place | Size | Finding |\n| --- | --- | --- | --- |\n"


def render(report: Report, view: View) -> str:
    return within(report, COMMENT_BYTES)


def within(report: Report, limit: int) -> str:
    """As many of the worst findings as fit. Empty when there is no room even for the verdict."""
    word, counts = summary.verdict(report)
    opening = f"## snapsize: {word.lower()}\n\n{counts}.\n"
    closing = _closing(report)
    groups = _groups(report)
    frames = [f"\n### {title} ({len(findings):,})\n\n{_HEADER}" for title, findings in groups]
    notes = [_left_out(len(findings)) for _, findings in groups]
    room = limit - len("".join([opening, closing, *frames, *notes]).encode())
    if room < 0:
        return ""
    tables = [""] * len(groups)
    # The shortest tables first, so that what they leave unused goes to the longer ones.
    for done, index in enumerate(sorted(range(len(groups)), key=lambda i: len(groups[i][1]))):
        findings = groups[index][1]
        rows = list(_rows(report, findings, room // (len(groups) - done)))
        room -= len("".join(rows).encode())
        tables[index] = "".join([frames[index], *rows, _left_out(len(findings) - len(rows))])
    return "".join([opening, *tables, closing])


def _groups(report: Report) -> list[tuple[str, list[Finding]]]:
    opened = summary.open_findings(report)
    groups = {
        "Introduced" if report.base else "Findings": [f for f in opened if not f.previous],
        "Grown": [f for f in opened if f.previous],
        "Fixed": [f for f in report.findings if f.status == "fixed"],
    }
    return [(title, worst_first(findings)) for title, findings in groups.items() if findings]


def _rows(report: Report, findings: list[Finding], room: int) -> Iterator[str]:
    for finding in findings:
        rule = finding.rule if finding.severity == "error" else f"{finding.rule} (warning)"
        place = code(f"{report.prefix}{finding.location.path}:{finding.location.line}")
        cells = (rule, place, _size(finding), code(finding.message))
        row = "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"
        room -= len(row.encode())
        if room < 0:
            return
        yield row


def _size(finding: Finding) -> str:
    recording, previous = finding.recording, finding.previous
    if recording is None:
        return ""
    if previous is None:
        return words.size(recording)
    if previous.lines is not None and recording.lines not in (None, previous.lines):
        return f"{previous.lines:,} → {recording.lines:,} lines"
    return f"{previous.bytes:,} → {recording.bytes:,} bytes"


def _left_out(number: int) -> str:
    return f"\nAnd {number:,} more, which `snapsize scan` lists.\n" if number else ""


def _closing(report: Report) -> str:
    fired = {finding.rule for finding in summary.open_findings(report)}
    remedies = "\n".join(f"- **{name}**: {rule.remedy}" for name, rule in RULES.items() if name in fired)
    paragraphs = [remedies, *summary.coverage(report, lambda path: code(report.prefix + path))]
    return "".join(f"\n{paragraph}\n" for paragraph in paragraphs if paragraph)


def code(text: str) -> str:
    text = safe.plain(text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}...")
    if "`" not in text:
        return f"`{text}`"
    fence = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{fence} {text} {fence}"
