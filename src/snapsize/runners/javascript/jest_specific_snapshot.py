"""jest-specific-snapshot: entries as Jest names them, in a pool that the assertion names."""

from math import inf

from snapsize.frameworks.address import Pooled
from snapsize.frameworks.javascript import jest_like, updating
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.pools import exports
from snapsize.resolve import text
from snapsize.resolve.values import Number
from snapsize.runners.javascript import jest

_MATCHER = "toMatchSpecificSnapshot"
_ANY_COUNT = Number(1, inf)


def _specific(use: Use) -> None:
    assert jest.RUNNER.name_of is not None
    pool = use.session.beside_test(use.call.raw(0))
    name = jest_like.with_hint(use, jest.RUNNER.name_of(use.test), ": ", 1)
    # Each pool has counters of its own. Paths with holes may or may not be the same pool.
    space = pool.path if isinstance(pool.path, str) else None
    key = text.across(lambda one: text.concat(one, " ", use.count(one, space) if space else _ANY_COUNT), name)
    use.record(Pooled(pool.path, key, exports.read, pool.written))


RUNNER = JavaScriptRunner(
    name="jest-specific-snapshot",
    host=jest.RUNNER,
    words=(_MATCHER,),
    matchers={_MATCHER: _specific},
    delegates={f"jest-specific-snapshot.{_MATCHER}": _MATCHER},
    inspect=updating.as_host(jest.RUNNER),
)
