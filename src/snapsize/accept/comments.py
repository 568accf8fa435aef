"""Apply `snapsize: allow` comments, and report the ones that are malformed or not needed."""

from collections.abc import Iterator

from snapsize.accept.allowance import accepted, is_measured, outgrown, reopened, unread_paths
from snapsize.accept.directives import Allow, Coverage, parse, stale
from snapsize.model.finding import Finding
from snapsize.model.inventory import Inventory, Problem
from snapsize.rules.findings import from_problem
from snapsize.settings import Settings


def apply(findings: list[Finding], inventory: Inventory, settings: Settings) -> list[Finding]:
    parsed = [parse(comment) for comment in inventory.comments]
    allows = [directive for directive in parsed if isinstance(directive, Allow)]
    coverage = Coverage((allow.comment, allow) for allow in allows)
    used: set[Allow] = set()
    judged = [_judged(finding, coverage, settings, used) for finding in findings]
    problems = [problem for problem in parsed if isinstance(problem, Problem)]
    if unused := [allow for allow in allows if allow not in used]:
        problems += _not_needed(unused, coverage, inventory, settings)
    return judged + [finding for problem in problems if (finding := from_problem(problem, settings))]


def _judged(finding: Finding, coverage: Coverage[Allow], settings: Settings, used: set[Allow]) -> Finding:
    near = coverage.at(finding.location)
    if finding.site is not None and finding.rule != "oversize":
        near = near + coverage.on_the_way_to(finding.site)
    elif finding.recording is not None:
        near = near + [allow for site in finding.recording.sites for allow in coverage.on_the_way_to(site)]
    allows = [allow for allow in near if finding.rule in allow.rules]
    if not allows:
        return finding
    used.update(allows)
    # One comment may give the lines and another the bytes.
    lines = max((allow.lines for allow in allows if allow.lines is not None), default=None)
    size = max((allow.bytes for allow in allows if allow.bytes is not None), default=None)
    if outgrown(finding, settings, lines, size):
        return reopened(finding, settings, lines, size, "the comment allows {}")
    return accepted(finding, "allowed", allows[-1].reason)


def _not_needed(
    unused: list[Allow], coverage: Coverage[Allow], inventory: Inventory, settings: Settings
) -> Iterator[Problem]:
    unread = unread_paths(inventory)
    at_a_site = {allow for site in inventory.sites for allow in coverage.on_the_way_to(site)}
    at_a_recording = {
        allow
        for recording in inventory.recordings
        if is_measured(recording)
        for site in recording.sites
        for allow in coverage.on_the_way_to(site)
    }
    for allow in unused:
        if any(settings.severity(rule) == "off" for rule in allow.rules):
            continue
        if allow not in at_a_site:
            if allow.comment.location.path not in unread:
                yield stale(allow.comment, "is not at a snapshot assertion")
        elif "oversize" not in allow.rules:
            yield stale(allow.comment, "is no longer needed: there is no such finding here")
        # A recording that is absent or unreadable may still be as large as the comment says.
        elif allow in at_a_recording:
            yield stale(allow.comment, "is no longer needed: the recording is within the ceiling")
