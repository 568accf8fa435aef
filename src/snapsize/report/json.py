"""The JSON formats, spelled out field by field so that no internal record leaks into them."""

import msgspec

from snapsize.model.finding import Finding, Report
from snapsize.model.recording import Location, Recording, Site
from snapsize.report import safe, summary
from snapsize.report.order import largest_first
from snapsize.report.view import View

SCHEMA = 1

Object = dict[str, object]


def render(report: Report, view: View) -> str:
    severities = summary.open_by_severity(report)
    return dumps(
        {
            **_header(report),
            "base": report.base,
            "verdict": "fail" if report.fails else "pass",
            "findings": [_finding(finding) for finding in report.findings],
            "summary": {
                **_coverage(report),
                "findings": summary.by_status(report),
                "errors": severities["error"],
                "warnings": severities["warning"],
            },
        }
    )


def render_recordings(report: Report) -> str:
    recordings = [_recording(recording) for recording in largest_first(report.recordings)]
    return dumps({**_header(report), "recordings": recordings, "summary": _coverage(report)})


def dumps(document: object) -> str:
    return safe.json_text(msgspec.json.format(msgspec.json.encode(document)).decode()) + "\n"


def _header(report: Report) -> Object:
    return {"schema": SCHEMA, "tree": {"commit": report.tree.commit, "dirty": report.tree.dirty}}


def _coverage(report: Report) -> Object:
    return {
        "files_read": report.files_read,
        "sites": summary.assertions(report),
        "recordings": summary.by_kind(report),
        "unseen": [{"reason": item.reason, "path": item.path} for item in report.unseen],
    }


def _finding(finding: Finding) -> Object:
    previous = finding.previous
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        **_location(finding.location),
        "message": finding.message,
        "status": finding.status,
        "reason": finding.reason or None,
        "recording": _recording(finding.recording) if finding.recording else None,
        "previous": {"lines": previous.lines, "bytes": previous.bytes} if previous else None,
    }


def _recording(recording: Recording) -> Object:
    return {
        "kind": recording.kind,
        "path": recording.path,
        "key": recording.key,
        "line": recording.line,
        "lines": recording.lines,
        "bytes": recording.bytes,
        "sites": [_site(site) for site in recording.sites],
    }


def _site(site: Site) -> Object:
    return {
        **_location(site.location),
        "via": [_location(call) for call in site.via],
        "runner": site.runner,
        "matcher": site.matcher,
        "test_file": site.test_file,
        "test": site.test,
    }


def _location(location: Location) -> Object:
    return {"path": location.path, "line": location.line, "column": location.column}
