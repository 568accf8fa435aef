"""The fixtures that `test.extend` adds. Only those that can lead to an assertion are kept."""

from snapsize.resolve.calls import Invocation
from snapsize.resolve.scope import Region
from snapsize.resolve.values import UNKNOWN, Builtin, Closure, Entries, Items, heated, is_hot, one_of


def extended(call: Invocation) -> dict[str, object]:
    given = call.value(0)
    entries = given.entries if isinstance(given, Entries) else {}
    return {str(name): fixture for name, fixture in entries.items() if is_hot(fixture)}


def is_automatic(call: Invocation, fixture: object) -> bool:
    """Whether it may run for a test that does not ask for it, as one written with options may."""
    return isinstance(call.ev.force(fixture), Items)


def set_up(call: Invocation, fixture: object, context: object) -> object:
    """Run a fixture, and return what it hands to the test."""
    ev = call.ev
    function = ev.force(fixture)
    if isinstance(function, Items) and function.items:
        function = ev.force(function.items[0])
    if not isinstance(function, Closure):
        return function
    handed: list[object] = []

    def use(call: Invocation) -> object:
        handed.append(call.value(0))
        return UNKNOWN

    # What it asserts may come before the test or after it, so it has no sure place in the count.
    outer, ev.region = ev.region, Region(ev.region)
    try:
        call.back(function, context, heated(Builtin(use)), context)
    finally:
        ev.region = outer
    return one_of(handed) if handed else UNKNOWN
