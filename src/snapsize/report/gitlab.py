"""A GitLab Code Quality report."""

from snapsize.model.finding import Report
from snapsize.report import json, safe, summary
from snapsize.report.fingerprint import fingerprinted
from snapsize.report.view import View

_SEVERITY = {"error": "major", "warning": "minor"}


def render(report: Report, view: View) -> str:
    return json.dumps(
        [
            {
                "description": safe.plain(finding.message),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": _SEVERITY[finding.severity],
                "location": {
                    "path": report.prefix + finding.location.path,
                    "lines": {"begin": finding.location.line},
                },
            }
            for finding, fingerprint in fingerprinted(report, summary.open_findings(report))
        ]
    )
