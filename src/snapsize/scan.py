"""The only way from a tree's bytes to findings. It serves the working tree and a revision alike."""

from collections.abc import Callable

from msgspec import Struct

from snapsize.model.finding import Finding
from snapsize.model.inventory import Inventory
from snapsize.rules import oversize
from snapsize.rules.findings import from_problem, in_order
from snapsize.settings import Settings
from snapsize.store import Store
from snapsize.trace.inventory import take_inventory
from snapsize.tree.protocol import Tree


class Scan(Struct, frozen=True):
    inventory: Inventory
    findings: list[Finding]


def scan(
    tree: Tree,
    settings: Settings,
    store: Store,
    explain: frozenset[str] = frozenset(),
    complete: Callable[[Inventory], Inventory] | None = None,
) -> Scan:
    """`complete` adds what the source cannot show to the inventory, before any rule sees it."""
    inventory = take_inventory(tree, settings, store, explain)
    if complete is not None:
        inventory = complete(inventory)
    findings = [oversize.check(recording, settings) for recording in inventory.recordings]
    findings += [from_problem(problem, settings) for problem in inventory.problems]
    return Scan(inventory, in_order([finding for finding in findings if finding is not None]))
