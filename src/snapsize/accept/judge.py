"""Scan a tree, then let its comments and its triage file set the status of each finding."""

from msgspec import Struct

from snapsize.accept.triage import Review, Triage
from snapsize.accept.triage.review import apply as apply_triage
from snapsize.model.finding import Finding
from snapsize.model.inventory import Inventory
from snapsize.rules.findings import in_order
from snapsize.scan import scan
from snapsize.settings import Settings
from snapsize.store import Store
from snapsize.tree.protocol import Tree


class Judged(Struct, frozen=True):
    inventory: Inventory
    findings: list[Finding]
    review: Review | None


def judge(
    tree: Tree, settings: Settings, store: Store, triage: Triage | None, explain: frozenset[str] = frozenset()
) -> Judged:
    def with_reads(inventory: Inventory) -> Inventory:
        if not inventory.comments:
            return inventory
        from snapsize.accept import reads

        return reads.answer(inventory, tree, settings, store)

    scanned = scan(tree, settings, store, explain, with_reads)
    findings, review = scanned.findings, None
    if scanned.inventory.comments:
        from snapsize.accept import comments

        findings = comments.apply(findings, scanned.inventory, settings)
    if triage is not None:
        findings, review = apply_triage(findings, scanned.inventory, triage, tree, settings)
    if len(findings) != len(scanned.findings):
        findings = in_order(findings)
    return Judged(scanned.inventory, findings, review)
