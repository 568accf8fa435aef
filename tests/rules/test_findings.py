"""A finding's name, place and words at the edges."""

import pytest

from snapsize.model.finding import Identity
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location, Recording, Site
from snapsize.rules import RULES
from snapsize.rules.findings import from_problem, in_order
from snapsize.rules.oversize import check, counted, growth
from snapsize.settings import Settings

CALL = Location("a.test.js", 14, 3)
SITE = Site(Location("support.js", 8), (CALL,), "toMatchSnapshot", "vitest", "a.test.js", "cart")


def inline(path, line, sites=(SITE,)):
    return Recording("inline", path, None, line, 60, 9, 7, sites)


@pytest.mark.parametrize(
    ("site", "recording", "identity"),
    [
        (SITE, Recording("pooled", "a.snap", "k", 1, 1, 1, 7), Identity("a.snap", "k", "", "x")),
        (SITE, inline("support.js", 8), Identity("a.test.js", "", "cart", "x")),
        (None, inline("support.js", 8), Identity("support.js", "", "", "x")),
    ],
)
def test_a_problem_is_named_for_its_recording_unless_that_is_inline_in_a_test(site, recording, identity):
    problem = Problem("unmeasurable", CALL, "why", "x", site, recording)
    assert from_problem(problem, Settings()).identity == identity


@pytest.mark.parametrize(
    ("lines", "size", "max_lines", "max_bytes", "words"),
    [
        (1, 1, 50, 1, None),
        (0, 0, 50, 0, "0 bytes, banned by the ceiling of 0"),
        (1, 1, 50, 0, "1 byte, over the ceiling of 0"),
        (1, 9, 0, 8, "1 line, over the ceiling of 0, and 9 bytes, over the ceiling of 8"),
        (None, 8, 0, 8, "8 bytes, over the ceiling of 0"),
        (None, 9, 0, 8, "9 bytes, over the ceiling of 8"),
    ],
)
def test_the_smallest_ceilings(lines, size, max_lines, max_bytes, words):
    recording = Recording("file", "out", None, 1, lines, size, 7)
    finding = check(recording, Settings(max_lines=max_lines, max_bytes=max_bytes))
    assert (finding and finding.message) == (words and f"{words}: out")


def test_only_one_is_singular():
    assert [counted(number, "lines") for number in range(3)] == ["0 lines", "1 line", "2 lines"]


@pytest.mark.parametrize(
    ("recording", "site"),
    [(inline("a.test.js", 9), SITE), (inline("table.js", 20), SITE), (inline("table.js", 20, ()), None)],
)
def test_a_literal_outside_every_call_is_reported_on_its_own_line(recording, site):
    finding = check(recording, Settings())
    assert (finding.location, finding.site) == (Location(recording.path, recording.line), site)


def test_a_rule_states_the_level_that_it_has_without_settings():
    assert all(rule.default == Settings().severity(name) for name, rule in RULES.items())


def test_an_accepted_empty_recording_has_not_grown_under_a_ban():
    empty = Recording("file", "out", None, 1, 0, 0, 7)
    assert growth(empty, Settings(max_lines=0).ceiling(empty), 0, 0) == ""


def test_at_one_place_a_finding_without_a_recording_comes_first():
    problems = [
        Problem("missing", CALL, "a", recording=inline("a.test.js", 1)),
        Problem("missing", CALL, "b"),
    ]
    ordered = in_order([from_problem(problem, Settings()) for problem in problems])
    assert [finding.message for finding in ordered] == ["b", "a"]
