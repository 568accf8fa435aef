"""Compare a recording with its ceiling."""

from snapsize.model.finding import Finding, Size
from snapsize.model.recording import Location, Recording, Site
from snapsize.rules.findings import name_of, new_finding
from snapsize.settings import Ceiling, Settings


def size_of(recording: Recording) -> Size:
    """For an interpolated inline value, the size of its static parts."""
    return Size(recording.at_least or None if recording.lines is None else recording.lines, recording.bytes)


def excess(recording: Recording, ceiling: Ceiling) -> tuple[bool, bool]:
    """Whether it is over in lines, and in bytes. A ban on a recording that has no lines counts as bytes."""
    lines = size_of(recording).lines
    in_bytes = ceiling.bytes is not None and (recording.bytes > ceiling.bytes or ceiling.bytes == 0)
    if lines is None:
        return False, in_bytes or ceiling.lines == 0
    return ceiling.lines is not None and (lines > ceiling.lines or ceiling.lines == 0), in_bytes


def growth(recording: Recording, ceiling: Ceiling, lines: int | None, size: int | None) -> str:
    """How an oversize recording passes the lines and bytes accepted for it; empty when it does not.

    Only a measure that is over its ceiling counts, and None accepts nothing over the ceiling.
    """
    now = size_of(recording)
    in_lines, in_bytes = excess(recording, ceiling)
    if in_lines and (lines is None or (now.lines or 0) > lines):
        return "lines"
    if in_bytes and (size is None or now.bytes > size):
        return "bytes"
    return ""


def counted(number: int, unit: str) -> str:
    return f"1 {unit[:-1]}" if number == 1 else f"{number} {unit}"


def check(recording: Recording, settings: Settings) -> Finding | None:
    ceiling = settings.ceiling(recording)
    in_lines, in_bytes = excess(recording, ceiling)
    if not (in_lines or in_bytes):
        return None
    measures = []
    if in_lines:
        measures.append(_over(size_of(recording).lines or 0, "lines", ceiling.lines or 0))
    if in_bytes:
        banned = ceiling.lines == 0 and recording.bytes <= (ceiling.bytes or 0)
        measures.append(_over(recording.bytes, "bytes", 0 if banned else ceiling.bytes or 0))
    location, site = _blame(recording)
    at_least = "at least " if recording.lines is None and recording.kind == "inline" else ""
    message = f"{at_least}{', and '.join(measures)}: {_described(recording)}"
    return new_finding(settings, "oversize", location, message, name_of(recording), recording, site)


def _over(size: int, unit: str, ceiling: int) -> str:
    return f"{counted(size, unit)}, {'over' if size else 'banned by'} the ceiling of {ceiling}"


def _described(recording: Recording) -> str:
    if recording.kind == "pooled":
        return f'"{recording.key}" in {recording.path}'
    if recording.kind != "inline":
        return recording.path
    test = name_of(recording).test
    return f'inline in "{test}"' if test else "inline"


def _blame(recording: Recording) -> tuple[Location, Site | None]:
    sites = recording.sites
    if recording.kind == "inline":
        return _at_literal(recording)
    if sites:
        entry = sites[0].entry
        if len(sites) == 1 or all(site.entry == entry for site in sites):
            return entry, sites[0]
    return Location(recording.path, recording.line), None


def _at_literal(recording: Recording) -> tuple[Location, Site | None]:
    """The call that holds the literal is the last one on the way that starts at or above it."""
    calls = [
        (call, site)
        for site in recording.sites
        for call in (*site.via, site.location)
        if call.path == recording.path and call.line <= recording.line
    ]
    if calls:
        return max(calls, key=lambda pair: pair[0].line)
    return Location(recording.path, recording.line), recording.sites[0] if recording.sites else None
