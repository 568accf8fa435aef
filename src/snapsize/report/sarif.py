"""SARIF 2.1.0, with everything that GitHub code scanning requires."""

from urllib.parse import quote

from snapsize import __version__
from snapsize.model.finding import Finding, Report
from snapsize.model.recording import Location
from snapsize.report import json, safe, summary
from snapsize.report.fingerprint import fingerprinted
from snapsize.report.json import Object
from snapsize.report.order import worst_first
from snapsize.report.view import View
from snapsize.rules import RULES

RESULTS_PER_RUN = 25_000
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# Square brackets would make a link, and braces a placeholder.
_MESSAGE_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report, view: View) -> str:
    findings = summary.open_findings(report)
    fingerprints = {id(finding): fingerprint for finding, fingerprint in fingerprinted(report, findings)}
    kept = worst_first(findings)[:RESULTS_PER_RUN]
    notes = summary.coverage(report, lambda path: safe.plain(report.prefix + path))
    if len(kept) < len(findings):
        notes.append(f"Only the worst {len(kept):,} of {len(findings):,} findings are included.")
    run = {
        "tool": {"driver": {"name": "snapsize", "version": __version__, "rules": _rules()}},
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [
                    {"level": "note", "message": _message(note)} for note in notes
                ],
            }
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(report, finding, fingerprints[id(finding)]) for finding in kept],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rules() -> list[Object]:
    return [
        {
            "id": name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.reason},
            "help": {"text": rule.remedy},
            "defaultConfiguration": {"enabled": False} if rule.default == "off" else {"level": rule.default},
        }
        for name, rule in RULES.items()
    ]


def _result(report: Report, finding: Finding, fingerprint: str) -> Object:
    related = _related(finding)
    message = _message(safe.plain(finding.message))
    # GitHub shows a related location only where the message links to it.
    message["text"] += "".join(f" ([{label}]({number}))" for number, (label, _) in enumerate(related, 1))
    site = finding.site
    width = len(site.matcher) if site and site.location == finding.location else 1
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message,
        "locations": [_location(report, finding.location, width)],
        "relatedLocations": [
            {"id": number, "message": {"text": label}, **_location(report, location, 1)}
            for number, (label, location) in enumerate(related, 1)
        ],
        "partialFingerprints": {"snapsizeFinding/v1": fingerprint},
    }


def _related(finding: Finding) -> list[tuple[str, Location]]:
    related = []
    if finding.recording and finding.recording.kind != "inline":
        related.append(("recording", Location(finding.recording.path, finding.recording.line)))
    if finding.site:
        related += [("assertion", finding.site.location), ("test", finding.site.entry)]
    labels = {location: label for label, location in reversed(related) if location != finding.location}
    return [(label, location) for location, label in reversed(labels.items())]


def _location(report: Report, location: Location, width: int) -> Object:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(report.prefix + location.path, errors="surrogateescape")},
            "region": {
                "startLine": location.line,
                "startColumn": location.column,
                "endLine": location.line,
                "endColumn": location.column + width,
            },
        }
    }


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_MESSAGE_ESCAPES)}
