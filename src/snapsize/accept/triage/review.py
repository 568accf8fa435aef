"""Pair triage entries with findings. Each entry speaks for one finding."""

from bisect import bisect_left
from unicodedata import normalize

from msgspec import Struct, structs

from snapsize.accept.allowance import accepted, outgrown, reopened, unread_paths
from snapsize.accept.triage.entries import TRIAGE_FILE, Entry, Name, Triage, name_of
from snapsize.model.finding import Finding, Identity
from snapsize.model.inventory import Inventory
from snapsize.model.recording import Location
from snapsize.rules.findings import new_finding
from snapsize.rules.oversize import excess, size_of
from snapsize.settings import Settings
from snapsize.tree.protocol import Files


class Review(Struct, frozen=True):
    """What became of the entries, each known by its position in the file."""

    triage: Triage
    matched: dict[int, Finding]
    stale: list[int]


def apply(
    findings: list[Finding], inventory: Inventory, triage: Triage, tree: Files, settings: Settings
) -> tuple[list[Finding], Review]:
    entries = triage.entries
    groups: dict[Name, tuple[list[int], list[int]]] = {}
    for number, entry in enumerate(entries):
        groups.setdefault(_composed(entry.name), ([], []))[0].append(number)
    for index, finding in enumerate(findings):
        if finding.status == "open" and (group := groups.get(_composed(name_of(finding)))):
            group[1].append(index)
    judged = list(findings)
    matched = {}
    for (rule, _, _), (numbers, indexes) in groups.items():
        if rule == "oversize" and len(numbers) + len(indexes) > 2:
            pairs = _pairs_by_size(numbers, indexes, entries, findings, settings)
        else:
            pairs = list(zip(numbers, indexes, strict=False))
        for number, index in pairs:
            matched[number] = findings[index]
            judged[index] = _judged(findings[index], entries[number], triage, settings)
    unread = unread_paths(inventory)
    # A source that cannot be followed may be what reads a file that no longer shows up as a recording.
    has_lost_readers = not unread.isdisjoint(inventory.sources)
    measured = {recording.path for recording in inventory.recordings} if has_lost_readers else set()
    stale = [
        number
        for number, entry in enumerate(entries)
        if number not in matched
        and settings.severity(entry.rule) != "off"
        and entry.path not in unread
        and tree.presence(entry.path) != "unseen"
        and not (has_lost_readers and entry.path not in measured and tree.has(entry.path) and not entry.test)
    ]
    judged += filter(None, (_stale(number, triage, settings) for number in stale))
    return judged, Review(triage, matched, stale)


def _composed(name: Name) -> Name:
    """An editor or a file system may spell an accent in either of Unicode's two ways."""
    return name[0], normalize("NFC", name[1]), normalize("NFC", name[2])


def sizes_to_accept(finding: Finding, settings: Settings) -> tuple[int | None, int | None]:
    """The lines and the bytes that an entry must give. A measure within its ceiling needs none."""
    recording = finding.recording
    if finding.rule != "oversize" or recording is None:
        return None, None
    in_lines, in_bytes = excess(recording, settings.ceiling(recording))
    return size_of(recording).lines if in_lines else None, recording.bytes if in_bytes else None


def _pairs_by_size(
    numbers: list[int], indexes: list[int], entries: list[Entry], findings: list[Finding], settings: Settings
) -> list[tuple[int, int]]:
    """For several recordings in one test: the largest first, each takes the smallest entry that it fits."""
    free = sorted((entries[number].lines or 0, entries[number].bytes or 0, number) for number in numbers)
    needs = {index: tuple(n or 0 for n in sizes_to_accept(findings[index], settings)) for index in indexes}
    pairs, grown = [], []
    for index in sorted(indexes, key=needs.__getitem__, reverse=True):
        larger = range(bisect_left(free, needs[index]), len(free))
        position = next((n for n in larger if free[n][1] >= needs[index][1]), None)
        if position is None:
            grown.append(index)
        else:
            pairs.append((free.pop(position)[2], index))
    return pairs + list(zip((number for _, _, number in reversed(free)), grown, strict=False))


def _judged(finding: Finding, entry: Entry, triage: Triage, settings: Settings) -> Finding:
    reason = triage.reasons.get(entry.reason, entry.reason)
    if entry.verdict == "live-bug":
        message = f"{finding.message}; triaged as a live bug: {reason}"
        return structs.replace(finding, message=message, reason=reason)
    if outgrown(finding, settings, entry.lines, entry.bytes):
        return reopened(finding, settings, entry.lines, entry.bytes, "the triage entry accepts {}")
    return accepted(finding, "harmless" if entry.verdict == "harmless" else "fix-later", reason)


def _stale(number: int, triage: Triage, settings: Settings) -> Finding | None:
    entry = triage.entries[number]
    return new_finding(
        settings,
        "stale",
        Location(TRIAGE_FILE, triage.line_of(number)),
        f"this `{entry.rule}` entry matches no finding: {entry}",
        Identity(entry.path, entry.key, entry.test, f"{entry.rule} entry for {entry}"),
    )
