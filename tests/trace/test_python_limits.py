"""Hostile and odd Python, each file scanned by a real process under a cap."""

import pytest
from capping import capped, chain
from python_scenes import TEST, manifest

from snapsize import limits

HEAD = "import pytest\nfrom inline_snapshot import external_file, snapshot\n"
NESTING = f"{limits.NESTING_DEPTH:,} levels of nesting"
TABLES = "".join(f"@pytest.mark.parametrize('p{n}', range(999))\n" for n in range(6))


def reads(path, setup=""):
    return f"{setup}\ndef test_a(): external_file({path})"


def wrappers(body, depth):
    first = "def f0(): external_file('x')"
    return chain(first, "def f{n}(): " + body, depth) + f"\ndef test_a(): f{depth}()"


def findings_for(folder, source):
    return capped(folder, {"pyproject.toml": manifest("syrupy"), TEST: HEAD + source + "\n", "t/x": "x"})


PAST_A_LIMIT = {
    "nested lists": ("x = " + "[" * 50_000 + "snapshot(1)" + "]" * 50_000, NESTING),
    "nested lambdas": ("x = " + "f(lambda: " * 5_000 + "snapshot(1)" + ")" * 5_000, "limit"),
    "nested matchers": ("def test_a(): snapshot(" + "~" * 50_000 + "1)", NESTING),
    "long sum": (reads(" + ".join(["'a'"] * 20_000)), NESTING),
    "doubled string": (reads("a60", chain("a0 = 'x'", "a{n} = a{m} + a{m}", 60)), "characters"),
    "doubled f-string": (reads("a60", chain("a0 = 'x'", "a{n} = f'{{a{m}}}{{a{m}}}'", 60)), "characters"),
    "doubled path": (reads("a60", chain("a0 = 'x'", "a{n} = a{m} / a{m}", 60)), "characters"),
    "doubled list": (reads("''.join(a60)", chain("a0 = ['x']", "a{n} = a{m} + a{m}", 60)), "values per"),
    "deep wrappers": (wrappers("f{m}()", 500), "nested calls"),
    "doubled wrappers": (wrappers("f{m}(); f{m}()", 60), "steps for one file"),
    "nested loops": (
        "def test_a():\n"
        + "".join(" " * n + "for _ in range(9999):\n" for n in range(1, 5))
        + "     external_file('x')",
        "steps for one file",
    ),
    "a product of tables": (TABLES + "def test_a(snapshot, p0): external_file(f'{p0}.txt')", "limit"),
    "broken and nested": (
        "snapshot(1)\nx = " + "(" * 50_000 + "1" + ")" * 50_000 + "\n= 1",
        "does not parse",
    ),
    "slow to parse again": (
        "snapshot(1)\n" + "x = [[a.b(1)]]\n" * 100_000 + "type A[T = int] = T",
        "seconds",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_is_unmeasurable_and_names_it(tmp_path, name):
    source, limit = PAST_A_LIMIT[name]
    findings = findings_for(tmp_path, source)
    assert {rule for rule, _ in findings} == {"unmeasurable"}
    assert any(limit in message for _, message in findings), findings


HARMLESS = {
    "nested parentheses": "x = " + "(" * 50_000 + "snapshot(1)" + ")" * 50_000,
    "a product of tables that no path needs": TABLES + "def test_a(p0): snapshot(1)",
    "a mark that holds itself": "a = [snapshot]\na[0] = a\n@pytest.mark.m(a)\ndef test_a(): snapshot(1)",
    "an enum that shows itself": "import enum\nclass E(enum.Enum):\n A = 1\n def __str__(s): return str(s)\n"
    + "@pytest.mark.parametrize('e', [E.A])\n@pytest.mark.skip\ndef test_a(e, snapshot): e == snapshot",
}


@pytest.mark.parametrize("name", HARMLESS)
def test_odd_source_is_measured(tmp_path, name):
    assert findings_for(tmp_path, HARMLESS[name]) == []
