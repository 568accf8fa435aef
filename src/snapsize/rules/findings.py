"""The one place where a finding is built and named."""

from snapsize.model.finding import Finding, Identity
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location, Recording, Site
from snapsize.settings import Settings


def new_finding(
    settings: Settings,
    rule: str,
    location: Location,
    message: str,
    identity: Identity,
    recording: Recording | None = None,
    site: Site | None = None,
) -> Finding | None:
    """None when the rule is off."""
    severity = settings.severity(rule)
    if severity == "off":
        return None
    return Finding(rule, severity, location, message, identity, recording, site)


def from_problem(problem: Problem, settings: Settings) -> Finding | None:
    recording, site = problem.recording, problem.site
    if recording is not None and (site is None or recording.kind != "inline"):
        named = name_of(recording)
        identity = Identity(named.path, named.key, named.test, problem.subject)
    elif site is not None:
        identity = Identity(site.test_file, "", site.test, problem.subject)
    else:
        identity = Identity(problem.location.path, "", "", problem.subject)
    return new_finding(settings, problem.rule, problem.location, problem.message, identity, recording, site)


def name_of(recording: Recording) -> Identity:
    """An inline recording goes by its test, unless it is in a helper or several tests share it."""
    sites = recording.sites
    if recording.kind != "inline" or not sites:
        return Identity(recording.path, recording.key or "")
    test = sites[0].test
    for site in sites:
        if site.test != test or site.test_file != recording.path:
            return Identity(recording.path)
    return Identity(recording.path, "", test)


def in_order(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=_place)


def _place(finding: Finding) -> tuple[str, int, int, str, int, str]:
    at = finding.location
    line = finding.recording.line if finding.recording else 0
    return at.path, at.line, at.column, finding.rule, line, finding.message
