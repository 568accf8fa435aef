"""Files that lie where runners keep recordings, and that no assertion was seen to read."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msgspec import Struct

from snapsize.frameworks.runner import Claim, Runner
from snapsize.store import Watched
from snapsize.trace.reading import Reading, add_entries, add_file, read_pool


class Leftover(Struct, array_like=True):
    reading: Reading
    owners: list[str] | None = None
    """Every test file that could read it. None when that cannot be told."""
    foreign: bool = False


def marked(paths: Collection[str], runners: Sequence[Runner]) -> list[str]:
    """The paths that hold a runner's marker, found with one search for each marker."""
    listing = "\0".join(paths) + "\0"
    found = set()
    for marker in {marker for runner in runners for marker in runner.markers}:
        at = listing.find(marker)
        while at >= 0:
            end = listing.index("\0", at)
            found.add(listing[listing.rfind("\0", 0, at) + 1 : end])
            at = listing.find(marker, end)
    return sorted(found)


def _rank(claim: Claim) -> tuple[bool, bool, bool]:
    return claim.bookkeeping, claim.owners is not None, claim.reader is not None


def _claims(files: Watched, runners: Sequence[Runner], path: str) -> list[Claim]:
    interested = [
        each.claim for each in runners if each.claim and any(marker in path for marker in each.markers)
    ]
    return [found for claim in interested if (found := claim(files, path))]


def is_derived_pool(files: Watched, runners: Sequence[Runner], path: str) -> bool:
    return any(claim.reader and claim.owners for claim in _claims(files, runners, path))


def examine(files: Watched, runners: Sequence[Runner], path: str) -> Leftover:
    claims = _claims(files, runners, path)
    result = Leftover(Reading())
    best = max(claims, key=lambda claim: (_rank(claim), bool(claim.owners)), default=None)
    if best is None or best.bookkeeping:
        return result
    if best.owners is not None:
        result.owners = sorted({owner for c in claims if _rank(c) == _rank(best) for owner in c.owners or ()})
    if best.reader is None:
        add_file(files, path, (), result.reading)
        # It is no recording until it is proven to be an orphan, so that it cannot be measured is no fault.
        result.reading.problems.clear()
    elif pool := read_pool(files, path, best.reader, result.reading):
        result.foreign = pool.foreign
        result.reading.pools[path] = not pool.damage
        add_entries(files, path, pool, {}, result.reading)
    return result
