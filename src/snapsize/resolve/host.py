"""What the evaluator leaves to the code that drives it."""

from __future__ import annotations

from collections.abc import Callable, Set
from typing import TYPE_CHECKING

from snapsize.resolve.values import UNKNOWN

if TYPE_CHECKING:
    from snapsize.resolve.calls import Invocation
    from snapsize.resolve.scope import Scope


class Host:
    """As it stands, a host with no runner behind it: enough to fold a config file."""

    packages: Set[str] = frozenset()
    """Imports that stand for an installed library, even in a tree that holds its source."""
    methods: Set[str] = frozenset()
    """Names that are an assertion on any object that the tree does not define."""

    def global_value(self, name: str) -> object | None:
        return None

    def external(self, name: str, scope: Scope, at: int) -> object | None:
        """What a dotted name outside the tree stands for."""
        return None

    def method(self, owner: object, name: str, scope: Scope, at: int) -> object | None:
        """A member that the tree does not define."""
        return None

    def stored(self, owner: str, name: str, value: object) -> None:
        """A member of something outside the tree was assigned."""

    def lost(self, value: object, name: str = "") -> None:
        """A hot value was put where the evaluator will not find it again, perhaps under a name."""

    def yielded(self, value: object) -> None:
        """The running function yields."""

    def opens(self, path: str) -> bool:
        """Whether an imported file is worth loading. If not, it counts as outside the tree."""
        return True

    def unfollowed(self, call: Invocation, inert: bool, run_callbacks: Callable[[], None]) -> None:
        """A call whose callee is not known. The callbacks passed to it may run at any time."""
        run_callbacks()

    def is_curious(self, call: Invocation) -> bool:
        """In a thorough run: whether following this cold call can still change the verdict."""
        return True

    def unfollowed_result(self, call: Invocation) -> object:
        return UNKNOWN

    def past_limit(self, limit: str, scope: Scope, at: int) -> None:
        """Code that leads to an assertion was given up on."""
