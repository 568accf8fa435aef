"""The text of `snapsize why`: from an assertion to its verdict, one labelled row per step."""

from collections import defaultdict

from msgspec import Struct

from snapsize.model.finding import Finding, Report
from snapsize.model.recording import Recording, Site
from snapsize.report import safe, summary, text, words
from snapsize.report.view import View
from snapsize.rules.oversize import excess
from snapsize.settings import Ceiling, Settings

Row = tuple[str, str]
_LABEL_WIDTH = 11


class Selection(Struct):
    sites: list[Site]
    recordings: list[Recording]
    findings: list[Finding]
    """Those at the place asked about. The ones that concern a site or a recording are found through it."""
    note: str = ""


def render_selection(selection: Selection, report: Report, view: View, settings: Settings) -> str:
    read_by: dict[Site, list[Recording]] = defaultdict(list)
    for recording in selection.recordings:
        for site in recording.sites:
            read_by[site].append(recording)
    about: dict[Recording | Site | None, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        about[finding.recording or finding.site].append(finding)

    def recording_rows(recording: Recording) -> list[Row]:
        ceiling = settings.ceiling(recording)
        return [
            ("recording", f"{recording.kind}, {view.recording(recording)}"),
            ("size", words.size(recording)),
            ("ceiling", _ceiling(ceiling)),
            *(_verdicts(about[recording], view) or [_no_finding(recording, ceiling, view)]),
        ]

    blocks = [[selection.note] if selection.note else []]
    sites = set(selection.sites)
    for site in sorted(sites, key=lambda site: (site.entry, site)):
        rows = _site_rows(site, view) + _verdicts(about[site], view)
        rows += [row for recording in read_by[site] for row in recording_rows(recording)]
        if not about[site] and not read_by[site]:
            rows.append(("recording", "none was found for it, and no rule objects"))
        blocks.append(_block(f"{view.place(site.location)} {safe.plain(site.matcher)}", rows, view))
    for recording in selection.recordings:
        if not recording.sites:
            rows = [("read by", "no assertion that could be blamed"), *recording_rows(recording)]
            blocks.append(_block(f"{view.path(recording.path)}:{recording.line}", rows, view))
    recordings = set(selection.recordings)
    for finding in selection.findings:
        if finding.recording not in recordings and (finding.recording or finding.site not in sites):
            blocks.append(_block(view.place(finding.location), _verdicts([finding], view), view))
    return text.sections(*blocks)


def _block(title: str, rows: list[Row], view: View) -> list[str]:
    paint = view.paint
    return [
        f"{paint.bold}{title}{paint.end}",
        *(f"  {paint.dim}{label:<{_LABEL_WIDTH}}{paint.end} {value}" for label, value in rows),
    ]


def _site_rows(site: Site, view: View) -> list[Row]:
    calls = [("reached by", ", then ".join(map(view.place, site.via)))] if site.via else []
    steps = site.steps or (("runner", site.runner), ("test", site.test))
    return calls + [(safe.line_start(label), safe.plain(step)) for label, step in steps]


def _ceiling(ceiling: Ceiling) -> str:
    limits = (("line", ceiling.lines, ceiling.lines_from), ("byte", ceiling.bytes, ceiling.bytes_from))
    parts = [f"{words.count(n, unit)} ({safe.plain(source)})" for unit, n, source in limits if n is not None]
    return ", ".join(parts) or "none, since no override sets one for binary recordings"


def _verdicts(findings: list[Finding], view: View) -> list[Row]:
    paint = view.paint
    rows = []
    for finding in findings:
        if finding.status == "open":
            outcome = (
                f"{paint.severity[finding.severity]}{'fails' if finding.fails else 'warning'}{paint.end}"
            )
        else:
            outcome = f"{paint.green}passes{paint.end}, {summary.STATUS_PHRASES[finding.status]}"
        rows.append(("verdict", f"{outcome}: {text.message(finding, view)} [{finding.rule}]"))
        if finding.status != "open" and finding.reason:
            rows.append(("reason", safe.plain(finding.reason)))
    return rows


def _no_finding(recording: Recording, ceiling: Ceiling, view: View) -> Row:
    passes = f"{view.paint.green}passes{view.paint.end}"
    if any(excess(recording, ceiling)):
        return "verdict", f"{passes}: it is over the ceiling, but the oversize rule is off"
    if recording.lines is None and recording.kind != "binary":
        return "verdict", "its size is not known"
    return "verdict", passes
