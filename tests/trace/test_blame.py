"""Which claim a name goes to, when several fit it."""

from math import inf

import pytest

from snapsize.frameworks.counter import Counter
from snapsize.model.recording import Location, Site
from snapsize.resolve.pattern import Pattern
from snapsize.resolve.scope import Region
from snapsize.resolve.values import UNKNOWN as HOLE
from snapsize.resolve.values import Number, Text
from snapsize.trace.blame import blame, distinct

ONE = Number(1, 1)


def site(line, test=""):
    return Site(Location("a.js", line), (), "toMatchSnapshot", "jest", "a.js", test)


@pytest.mark.parametrize(
    ("name", "claims", "winners"),
    [
        ("a 1", ["a 1", "a 1", ("a ", Number(1, 2)), ("a", HOLE)], [0, 1, 2]),
        ("a 2", [("a", HOLE), ("a ", Number(1, 1, loose=True))], [0]),
        ("a 2", [("a ", Number(1, 1, loose=True)), ("a", HOLE)], [1]),
        ("a 2", [(HOLE,), ("a ", Number(1, 1, loose=True))], [1]),
        ("a 2", [(HOLE,), (HOLE, " ", Number(1, 1, loose=True))], [0]),
        ("a 2", [("a", HOLE), (HOLE, " ", Number(2, 2))], [0]),
        ("a 2", [("a", HOLE), ("a ", ONE)], [0]),
        ("a 2", [("a ", Number(1, 1, loose=True))] * 2, [0, 1]),
        ("a 3", [("a ", Number(1, 2)), ("a ", Number(3, inf)), ("a ", Number(4, 5))], [1]),
    ],
)
def test_the_best_claims_shut_out_the_rest(name, claims, winners):
    made = [(each if isinstance(each, str) else Text(each), site(n)) for n, each in enumerate(claims)]
    assert sorted(each.location.line for each in blame([name], made)[name]) == winners


def test_the_rows_of_a_table_are_one_reader():
    assert distinct([site(1, "first"), site(1, "second")]) == [site(1, "first")]
    rows = [(Text(("a ", Number(1, 1, loose=True))), site(1, test)) for test in "xy"]
    assert blame(["a 2"], rows) == {"a 2": [site(1, "x")]}


@pytest.mark.parametrize(
    ("parts", "fitting", "others"),
    [
        (("a", HOLE, "a"), ["aa", "aba"], ["a", "ab", "ba"]),
        ((HOLE, "ab", HOLE, "ba", HOLE), ["abba", "xabxbax"], ["aba", "baab", "ab"]),
        (("x", HOLE, "a", HOLE, "a"), ["xaa"], ["xa", "xba"]),
        (("a", Number(2, 3)), ["a2", "a3"], ["a1", "a4", "a", "a2b", "ab2"]),
        (("a1", Number(2, 3), ".png"), ["a12.png"], ["a2.png", "a12.jpg", "a14.png"]),
        (("a", HOLE, "-", ONE), ["a-1", "a2-1"], ["a1-2", "a-11"]),
        ((ONE, "-", Number(2, 2)), ["7-2"], ["2-1"]),
        ((ONE, "-", HOLE), ["1-2"], ["2-1"]),
    ],
)
def test_names_that_fit_text_with_holes(parts, fitting, others):
    assert list(filter(Pattern(Text(parts)).matches, fitting + others)) == fitting


def test_any_count_will_do_only_when_asked():
    pattern = Pattern(Text(("a", ONE)))
    assert (pattern.matches("a2", any_count=True), pattern.matches("b2", any_count=True)) == (True, False)


def test_a_test_that_repeats_may_carry_its_count_on():
    loop = Region(None, repeats=True)
    numbers = [Counter().next(loop, loop, loose=False), Counter().next(None, None, loose=True)]
    assert [(number.low, number.high, number.loose) for number in numbers] == [(1, 1, True)] * 2


@pytest.mark.parametrize(("repeats", "high"), [(False, 3), (True, inf)])
def test_a_count_stays_exact_inside_a_branch_and_widens_after_it(repeats, high):
    counter, outer = Counter(), Region(None)
    assert counter.next(outer, None, loose=False) == 1
    counter.next(Region(outer, repeats), None, loose=False)
    after = counter.next(outer, None, loose=False)
    assert (after.low, after.high) == (2, high)
