"""Work up to each limit is done, and one step past it is named. Some limits are lowered, to be quick."""

import sys

import pytest
from scenes import POOL, TEST, blamed, files_read, pool, rules, scan

from snapsize import limits
from snapsize.resolve.regex import harmless

S = "expect(1).toMatchSnapshot();"
INLINE = "expect(1).toMatchInlineSnapshot(`1`);"


def reads(expression, setup=""):
    return f"{setup}\ntest('a', () => expect(1).toMatchFileSnapshot({expression}));"


def chain(first, step, length):
    return "\n".join([first, *(step.format(n=n, m=n - 1) for n in range(1, length + 1))]) + "\n"


def messages(report):
    return "\n".join(finding.message for finding in report.findings)


def one_of(count):
    return "(" + "".join(f"go() ? 'x{'/' * n}' : " for n in range(1, count)) + "'x')"


@pytest.mark.parametrize(
    ("limit", "expression"),
    [
        ("VALUES_PER_EXPRESSION", lambda n: f"[...Array.from({{ length: {n} }}, () => 'x')].join('')[0]"),
        ("VALUES_PER_EXPRESSION", lambda n: f"[...'{'x' * n}'].join('')[0]"),
        ("VALUES_PER_EXPRESSION", lambda n: f"'{'x' * n}'.split('')[0]"),
        ("VALUES_PER_EXPRESSION", lambda n: f"['x'].concat({[0] * (n - 1)})[0]"),
        ("VALUES_PER_EXPRESSION", one_of),
        ("VALUES_PER_EXPRESSION", lambda n: f"{one_of(n // 2)} + {one_of(2 + n % 2)}.slice(1)"),
        ("FOLDED_CHARACTERS", lambda n: f"'x'.repeat({n})[0]"),
        ("FOLDED_CHARACTERS", lambda n: f"'x'.padEnd({n})[0]"),
        ("FOLDED_CHARACTERS", lambda n: f"('x' + 'y'.repeat({n - 1}))[0]"),
        ("FOLDED_CHARACTERS", lambda n: f"'{'X' * n}'.toLowerCase()[0]"),
    ],
)
def test_a_value_as_large_as_the_limit_is_folded(tmp_path, monkeypatch, limit, expression):
    size = {"VALUES_PER_EXPRESSION": 8, "FOLDED_CHARACTERS": 500}[limit]
    monkeypatch.setattr(limits, limit, size)
    within = scan(tmp_path, {TEST: reads(expression(size)), "t/x": "x"})
    assert (files_read(within), rules(within)) == (["t/x"], [])
    assert rules(scan(tmp_path, {TEST: reads(expression(size + 1))})) == ["unmeasurable"]


COSTLY = chain("const f0 = () => 'x';", "const f{n} = () => f{m}() && f{m}();", 12)
LOWERED = {"NESTING_DEPTH": 40, "WRAPPER_DEPTH": 20, "STEPS_PER_FILE": 8000, "FOLDED_CHARACTERS": 500}


@pytest.fixture
def lowered(monkeypatch):
    for name, value in LOWERED.items():
        monkeypatch.setattr(limits, name, value)


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("[" * 50 + INLINE[:-1] + "]" * 50, "levels of nesting"),
        ("{" * 50 + INLINE + "}" * 50, "levels of nesting"),
        (reads(" + ".join(["'a'"] * 50)), "levels of nesting"),
        (reads("a", "let a = 'x';" + "if (go()) a = 'y';" * 50), "levels of nesting"),
        (reads("f12()", COSTLY), "steps to fold"),
        (reads("f30()", chain("const f0 = () => 'x';", "const f{n} = () => f{m}();", 30)), "limit"),
        (
            reads("[...'x'.repeat(500)].concat(a).join()", "const a = Array.from({ length: 9999 });"),
            "values per",
        ),
        (reads("[...a, ...a].join()", "const a = Array.from({ length: 9999 });"), "values per"),
        (reads("a9", chain("const a0 = 'x' + f();", "const a{n} = a{m} + a{m};", 9)), "characters"),
        (reads("a9", chain("const a0 = `${f()}${f()}`;", "const a{n} = a{m} + a{m};", 9)), "characters"),
        (reads("'x'.repeat(400).replace('x', 'y'.repeat(100))"), "characters"),
        ("for (let i = 0; i < 9000; i++) " + INLINE, "steps for one file"),
    ],
    ids=lambda value: value[-20:],
)
def test_the_limit_that_was_passed_is_named(tmp_path, lowered, source, named):
    report = scan(tmp_path, {TEST: source})
    assert (set(rules(report)), named in messages(report)) == ({"unmeasurable"}, True)


@pytest.mark.parametrize(("wrappers", "expected"), [(19, False), (20, True)])
def test_the_limit_on_calls_counts_the_test_and_each_wrapper(tmp_path, monkeypatch, wrappers, expected):
    monkeypatch.setattr(limits, "WRAPPER_DEPTH", 20)
    source = chain(f"const f0 = () => {{ {INLINE} }};", "const f{n} = () => f{m}();", wrappers - 1)
    report = scan(tmp_path, {TEST: source + f"test('a', () => f{wrappers - 1}());"})
    assert ("nested calls" in messages(report)) == expected


def test_length_is_not_depth(tmp_path, lowered):
    source = "test('a', () => {" + "{ const [n] = ['x']; expect(1).toMatchFileSnapshot(n); }" * 60 + "});"
    report = scan(tmp_path, {TEST: source, "t/x": "x"})
    assert (len(report.sites), rules(report)) == (60, [])


def test_a_costly_function_spoils_only_its_own_value(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_FILE", 4 * limits.STEPS_PER_VALUE)
    source = COSTLY + "const cheap = () => 'x';" + reads("f12()") * 8 + reads("cheap()")
    report = scan(tmp_path, {TEST: source, "t/x": "x"})
    assert (files_read(report), messages(report).count("steps to fold")) == (["t/x"], 8)


def test_a_helper_that_keeps_reaching_assertions_is_not_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 100)
    source = "const times = (f) => { for (let i = 0; i < 50; i++) f(); };\n"
    source += f"test('a', () => {{ times(() => {{ {S} }});\n{S} }});"
    report = scan(tmp_path, {TEST: source, POOL: pool(*(f"a {n}" for n in range(1, 52)))})
    assert (blamed(report)["a 50"], blamed(report)["a 51"], rules(report)) == ([2], [3], [])


def test_a_path_is_folded_through_any_number_of_modules(tmp_path):
    files = {f"t/m{n}.ts": f"import {{ f as g }} from './m{n + 1}'; export const f = g;" for n in range(20)}
    files["t/m20.ts"] = "export const f = () => 'x';"
    report = scan(tmp_path, files | {TEST: reads("f()", "import { f } from './m0';"), "t/x": "x"})
    assert (files_read(report), rules(report)) == (["t/x"], [])


@pytest.mark.parametrize(
    ("usable", "refused"),
    [
        ("a" * 1000, "a" * 1001),
        ("a*b*c*", "a*b*c*d*"),
        ("a*b*c*", "a*b*c*d?"),
        ("a*b*c?d?e?f?", "a*b*c?d?e?f?g?"),
        ("a?" * 8, "a?" * 9),
        ("(a|b)" * 8, "(a|b)" * 9),
        ("(a)" * 9, "(a)+"),
        ("a{1}" * 3, "a{1}" * 4),
        ("{" * 4, "a)"),
        ("((a|b)c)" * 8, "((a|b)c)" * 9),
    ],
    ids=lambda pattern: pattern[:12],
)
def test_a_regular_expression_is_used_up_to_the_edge_of_what_is_surely_quick(usable, refused):
    assert (harmless(usable, "a" * 300).pattern, harmless(refused, "a")) == (usable, None)


def test_nesting_within_the_limit_is_not_stopped_by_the_default_stack(tmp_path):
    sys.setrecursionlimit(1000)
    report = scan(tmp_path, {TEST: "{" * 500 + INLINE + "}" * 500})
    assert (len(report.recordings), rules(report)) == (1, [])
