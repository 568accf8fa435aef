"""GitHub Actions: annotations for the worst findings, and a step summary for all of them."""

from snapsize.model.finding import Finding, Report
from snapsize.report import markdown, safe, summary, text
from snapsize.report.order import worst_first
from snapsize.report.view import View
from snapsize.rules import RULES

ANNOTATIONS_PER_SEVERITY = 10
MESSAGE_CHARACTERS = 3500
STEP_SUMMARY_BYTES = 1024 * 1024


def render(report: Report, view: View) -> str:
    ranked = worst_first(summary.open_findings(report))
    annotations: list[str] = []
    rest: list[Finding] = []
    for severity in ("error", "warning"):
        findings = [finding for finding in ranked if finding.severity == severity]
        annotations += [_annotation(report, finding) for finding in findings[:ANNOTATIONS_PER_SEVERITY]]
        rest += findings[ANNOTATIONS_PER_SEVERITY:]
    note = [
        f"GitHub shows {ANNOTATIONS_PER_SEVERITY} annotations of each severity. Left out, {len(rest):,} more:"
    ]
    left_out = note + text.finding_lines(rest, view) if rest else []
    return text.sections(annotations, left_out, *text.closing(report, view))


def step_summary(report: Report, bytes_used: int) -> str:
    """GitHub drops the whole summary of a step when it is too large."""
    return markdown.within(report, STEP_SUMMARY_BYTES - bytes_used)


def _annotation(report: Report, finding: Finding) -> str:
    location = finding.location
    message = f"{safe.plain(finding.message)[:MESSAGE_CHARACTERS]}\n{RULES[finding.rule].remedy}"
    return (
        f"::{finding.severity} file={_property(report.prefix + location.path)},line={location.line},"
        f"col={location.column},title=snapsize {finding.rule}::{_data(message)}"
    )


def _data(value: str) -> str:
    return value.replace("%", "%25").replace("\n", "%0A")


def _property(value: str) -> str:
    return _data(safe.plain(value)).replace(":", "%3A").replace(",", "%2C")
