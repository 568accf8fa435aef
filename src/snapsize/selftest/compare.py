"""Compare one case's report with its wants."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from snapsize.model.finding import Finding, Report
from snapsize.model.recording import Location, Recording, Site
from snapsize.selftest.wants import Want


class Comparison(Struct, frozen=True):
    faults: list[str]
    rules: frozenset[str] = frozenset()
    runners: frozenset[str] = frozenset()
    """The rules and runners that the case is evidence for, on its own side."""


def compare(
    report: Report, wants: list[Want], *, should_fail: bool, is_on: Callable[[str], bool]
) -> Comparison:
    opened = [finding for finding in report.findings if finding.status == "open"]
    faulty = {finding.recording for finding in opened}
    measured = [r for r in report.recordings if r.lines is not None or r.kind == "binary"]
    sound = [(site, r) for r in measured if r not in faulty for site in r.sites]
    finding_wants, ok_wants, no_wants = ([w for w in wants if w.form == f] for f in ("finding", "ok", "no"))
    findings = _pair(finding_wants, len(report.findings), lambda w, i: _is_finding(w, report.findings[i]))
    readings = _pair(ok_wants, len(sound), lambda w, i: _is_reading(w, *sound[i]))

    unmet = [want for i, want in enumerate(finding_wants) if i not in findings.values()]
    unmet += [want for i, want in enumerate(ok_wants) if i not in readings.values()]
    unmet += [w for w in no_wants if any(f.rule == w.rule and _is_at(w, f.location) for f in report.findings)]
    faults = [f"{want.path}:{want.line}: not met: {want.text}{_instead(want, sound)}" for want in unmet]
    faults += [
        f"{w.path}:{w.line}: {w.text} cannot fail: the rule is off" for w in no_wants if not is_on(w.rule)
    ]
    faults += [
        f"{f.location.path}:{f.location.line}: not wanted: {f.rule} ({f.status}): {f.message}"
        for i, f in enumerate(report.findings)
        if i not in findings
    ]
    faults += [
        f"{site.entry.path}:{site.entry.line}: not wanted: an assertion, {site.matcher} of {site.runner}"
        for site in report.sites
        if not any(_reaches(want, site) for want in wants)
    ]
    if should_fail:
        faults += [] if report.fails else ["the gate passed"]
        runners = {site.runner for finding in opened for site in _sites(finding)}
        return Comparison(faults, frozenset(finding.rule for finding in opened), frozenset(runners))
    faults += ["there are open findings"] if opened else []
    return Comparison(
        faults, frozenset(w.rule for w in no_wants), frozenset(sound[i][0].runner for i in readings)
    )


def _pair(wants: Sequence[Want], results: int, meets: Callable[[Want, int], bool]) -> dict[int, int]:
    """Give as many wants as possible a result each, so that a loose want never robs an exact one."""
    want_of: dict[int, int] = {}

    def seat(want: int, tried: set[int]) -> bool:
        for result in range(results):
            if result not in tried and meets(wants[want], result):
                tried.add(result)
                if result not in want_of or seat(want_of[result], tried):
                    want_of[result] = want
                    return True
        return False

    for want in range(len(wants)):
        seat(want, set())
    return want_of


def _is_at(want: Want, location: Location) -> bool:
    return (want.path, want.line) == (location.path, location.line)


def _reaches(want: Want, site: Site) -> bool:
    return any(_is_at(want, location) for location in (site.location, *site.via))


def _sites(finding: Finding) -> tuple[Site, ...]:
    if finding.site:
        return (finding.site,)
    return finding.recording.sites if finding.recording else ()


def _is_finding(want: Want, finding: Finding) -> bool:
    details = {
        **_details(next(iter(_sites(finding)), None), finding.recording),
        "column": str(finding.location.column),
        "status": finding.status,
    }
    return (
        finding.rule == want.rule
        and _is_at(want, finding.location)
        and want.fragment in finding.message
        and want.details.items() <= details.items()
    )


def _is_reading(want: Want, site: Site, recording: Recording) -> bool:
    return _reaches(want, site) and want.details.items() <= _details(site, recording).items()


def _details(site: Site | None, recording: Recording | None) -> dict[str, str]:
    details: dict[str, object] = {"runner": site and site.runner}
    if recording:
        details |= {
            "kind": recording.kind,
            "path": recording.path,
            "key": recording.key,
            "lines": recording.lines,
        }
    return {name: str(value) for name, value in details.items() if value is not None}


def _instead(want: Want, sound: list[tuple[Site, Recording]]) -> str:
    found = [
        " ".join(f"{name}={value!r}" for name, value in _details(site, recording).items())
        for site, recording in sound
        if _reaches(want, site)
    ]
    return f" (found {'; '.join(found)})" if found else ""
