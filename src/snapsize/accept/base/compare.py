"""Set each finding's status from its counterpart at the merge base."""

from msgspec import structs

from snapsize.accept.allowance import accepted, is_measured, outgrown, reopened, unread_paths
from snapsize.accept.base import faults, recordings
from snapsize.accept.base.baseline import Baseline, surroundings_of
from snapsize.accept.base.pairing import Item, Pairing, of_finding, of_recording
from snapsize.model.finding import Finding
from snapsize.model.inventory import Inventory
from snapsize.rules.findings import in_order
from snapsize.rules.oversize import size_of
from snapsize.settings import Settings
from snapsize.tree.protocol import Files


def compare(
    findings: list[Finding], inventory: Inventory, baseline: Baseline, tree: Files, settings: Settings
) -> list[Finding]:
    """Accepted findings take part on both sides, so dropping an acceptance is no fix and no new debt."""
    items = list(map(of_finding, findings))
    then = list(map(of_finding, baseline.findings))
    pairing = Pairing(then, items)
    pairing.unchanged()
    if pairing.new:
        _follow(pairing, findings, inventory, baseline, tree)
    earlier = {new: old for old, new in pairing.pairs}
    judged = [
        _judged(finding, earlier.get(item), settings) for finding, item in zip(findings, items, strict=True)
    ]
    kept = {old for old, new in pairing.pairs if new.finding}
    gone = [finding for finding, item in zip(baseline.findings, then, strict=True) if item not in kept]
    unread = unread_paths(inventory) if gone else set()
    fixed = [
        structs.replace(finding, status="fixed") for finding in gone if finding.identity.path not in unread
    ]
    return in_order(judged + fixed) if fixed else judged


def _follow(
    pairing: Pairing, findings: list[Finding], inventory: Inventory, baseline: Baseline, tree: Files
) -> None:
    then, now = baseline.surroundings, surroundings_of(inventory, findings)
    small_then = [of_recording(*named) for named in then.within_ceiling]
    # Asking git for renames is slow, and there is none to find while every file is in place.
    in_place = all(map(tree.has, {item.path for item in pairing.old}))
    renames = {} if in_place else baseline.tree.renames()
    for item in pairing.old + small_then if renames else ():
        item.path = renames.get(item.path, item.path)
    pairing.unchanged()

    sizes = pairing.only(lambda item: item.rule == "oversize")
    if sizes.new:
        small_now = [of_recording(*named) for named in now.within_ceiling]
        recordings.follow(sizes, small_then, small_now, lambda: baseline.tree, tree)
    others = pairing.only(lambda item: item.rule != "oversize")
    if others.new and others.old:
        tests_then = {(renames.get(path, path), test) for path, test in then.tests}
        faults.follow(others, tests_then, set(now.tests), tree)
    pairing.take(sizes.pairs + others.pairs)


def _judged(finding: Finding, old: Item | None, settings: Settings) -> Finding:
    if old is None or finding.status != "open":
        return finding
    if old.recording is not None and is_measured(old.recording):
        size = size_of(old.recording)
        if outgrown(finding, settings, size.lines, size.bytes):
            return reopened(finding, settings, size.lines, size.bytes, "it had {} at the base")
    return accepted(finding, "existing", finding.reason) if old.finding else finding
