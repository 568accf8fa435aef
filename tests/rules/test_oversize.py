from typing import get_args

import pytest

from snapsize.model.finding import Identity
from snapsize.model.inventory import ProblemRule
from snapsize.model.recording import Location, Recording, Site
from snapsize.rules import RULES
from snapsize.rules.oversize import check
from snapsize.settings import DEFAULT_LEVELS, Override, Settings

CALL = Location("a.test.js", 14, 3)
MATCHER = Location("support.js", 8, 16)


def site(location=MATCHER, via=(CALL,), test="cart"):
    return Site(location, via, "toMatchSnapshot", "vitest", "a.test.js", test)


def pooled(lines=51, size=100, sites=()):
    return Recording("pooled", "a.snap", "cart 1", 41, lines, size, 7, sites)


def test_the_registry_covers_every_rule():
    assert list(RULES) == list(DEFAULT_LEVELS)
    assert set(RULES) == {"oversize", *get_args(ProblemRule)}
    assert all(rule.failing != rule.passing and "\n" not in rule.remedy for rule in RULES.values())


def test_the_ceiling_itself_passes():
    assert check(pooled(50, 8192), Settings()) is None


@pytest.mark.parametrize(
    ("lines", "size", "measure"),
    [
        (51, 8192, "51 lines, over the ceiling of 50"),
        (50, 8193, "8193 bytes, over the ceiling of 8192"),
        (51, 8193, "51 lines, over the ceiling of 50, and 8193 bytes, over the ceiling of 8192"),
    ],
)
def test_the_message_gives_each_measure_that_is_over(lines, size, measure):
    assert check(pooled(lines, size), Settings()).message == f'{measure}: "cart 1" in a.snap'


def test_the_rule_can_be_a_warning_or_off():
    assert not check(pooled(), Settings(rules={"oversize": "warning"})).fails
    assert check(pooled(), Settings(rules={"oversize": "off"})) is None


@pytest.mark.parametrize(
    ("sites", "place"),
    [
        ((site(),), CALL),
        ((site(via=()),), MATCHER),
        ((site(), site(test="other")), CALL),
        ((site(), site(via=())), Location("a.snap", 41)),
        ((), Location("a.snap", 41)),
    ],
)
def test_it_sits_at_the_one_call_to_blame_or_at_the_recording(sites, place):
    finding = check(pooled(sites=sites), Settings())
    assert (finding.location, finding.identity) == (place, Identity("a.snap", "cart 1"))


def test_an_inline_value_is_reported_where_it_is_written():
    handed_on = check(Recording("inline", "a.test.js", None, 15, 60, 9, 7, (site(),)), Settings())
    assert (handed_on.location, handed_on.identity) == (CALL, Identity("a.test.js", test="cart"))
    in_helper = check(Recording("inline", "support.js", None, 8, 60, 9, 7, (site(),)), Settings())
    assert (in_helper.location, in_helper.identity) == (MATCHER, Identity("support.js"))


def test_static_parts_alone_can_be_oversize():
    def interpolated(lines):
        return check(Recording("inline", "a.test.js", None, 14, None, 9, 7, (site(),), lines), Settings())

    assert interpolated(50) is None
    assert interpolated(51).message == 'at least 51 lines, over the ceiling of 50: inline in "cart"'


def test_zero_bans_even_an_empty_or_a_binary_recording():
    image = Recording("binary", "a.png", None, 1, None, 10**7, 7)
    banned = Settings(override=(Override(kinds=("pooled", "binary"), max_lines=0),))
    assert check(image, Settings(max_lines=0, max_bytes=0)) is None
    assert check(image, banned).message == "10000000 bytes, over the ceiling of 0: a.png"
    assert check(pooled(0, 0), banned).message == '0 lines, banned by the ceiling of 0: "cart 1" in a.snap'
