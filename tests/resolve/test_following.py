"""An assertion is followed to its test, and numbered rightly, however the code reaches it."""

import pytest
import python_scenes as python
from scenes import POOL, TEST, blamed, faults, files_read, pool, rules, scan

from snapsize import limits

S = "expect(1).toMatchSnapshot();"
F = f"() => {{ {S} }}"
NESTED = "if (go()) " * 60


def run(folder, body, count, others=None):
    """The body starts on line 2."""
    source = "\n".join(["import { within } from './h'; test('a', () => {", *body, "});"])
    keys = [f"a {number}" for number in range(1, count + 1)]
    return scan(folder, {TEST: source, POOL: pool(*keys)} | (others or {}))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            ["class A { constructor(f) { this.f = f; } g() { this.f(); } }", f"if (new A({F}).g()) {{}}", S],
            [[3], [4]],
        ),
        (
            [f"class A {{ fill() {{ this.f = {F}; }} g() {{ this.fill(); this.f(); }} }}", "new A().g();", S],
            [[3], [4]],
        ),
        ([f"class A {{ g() {{ const f = {F}; f(); }} }}", "new A().g();", S], [[3], [4]]),
        (["const w = (f) => f(); w(() => { w(() => {", S, "}); });", S], [[3], [5]]),
        (["const w = (f) => f(); w(() => {", S, "}); w(() => { w(() => {", S, "}); });"], [[3], [5]]),
        (["const run = (m) => { expect(1)[m](); };", "run('toMatchSnapshot');", S], [[3], [4]]),
        (["const run = (fs) => { fs[0](); };", f"run([{F}].map((f) => f));", S], [[3], [4]]),
        (["const { toMatchSnapshot: same } = expect(1);", "same();", S], [[3], [4]]),
        (["let same; ({ toMatchSnapshot: same } = expect(1));", "same();", S], [[3], [4]]),
        (["const { resolves: { toMatchSnapshot: same } } = expect(1);", "same();", S], [[3], [4]]),
        (["const f = ({ toMatchSnapshot: same }) => { same(); };", "f(expect(1));", S], [[3], [4]]),
        (["for (const { toMatchSnapshot: same } of [expect(1)])", "same();", S], [[3], [4]]),
        (["if (true) {", f"const f = {F};", "f(); }", S], [[4], [5]]),
        (["expect(", S[:-1], ").toMatchSnapshot();"], [[3], [4]]),
        (["expect(1).toMatchInlineSnapshot([`1`,", S[:-1], "][0]);", S], [[3], [], [5]]),
        ([f"const f = () => {{ {S} return 1; }};", "if (f() === 1)", S, S], [[3], [4], [5]]),
        ([f"function* g() {{ if (go()) yield {F}; }}", "for (const f of g()) f();", S], [[3, 4], [4]]),
        (
            ["const yes = () => true; const a = yes();", f"if (a) {S}", f"if (a) {S}"],
            [[3, 4], [4]],
        ),
        (
            [f"function f(n) {{ if (!n) return true; if (f(n - 1)) {S} return true; }}", "f(3);"],
            [[3], [3], [3]],
        ),
        ([NESTED, f"for (const n of more()) if (go()) {S}"], [[3], [3], [3]]),
        ([NESTED, f"for (const n of more()) if (go()) if (go()) if (go()) {S}"], [[3], [3], [3]]),
        (
            [f"for (const n of [1]) {{ if (go()) {{ switch (n) {{ case 1: continue; }} }} {S} }}", S],
            [[2, 3], [3]],
        ),
    ],
)
def test_each_entry_goes_to_the_assertions_that_may_have_its_number(tmp_path, body, expected):
    report = run(tmp_path, body, len(expected))
    assert list(blamed(report).values()) == expected
    assert {site.test for site in report.sites} == {"a"}


def test_an_imported_helper_that_is_used_in_its_own_callback_is_not_recursing(tmp_path):
    helper = f"export const within = (f) => {{ /* {'long ' * 50} */ f(); }};"
    report = run(tmp_path, ["within(() => { within(() => {", S, "}); });", S], 2, {"t/h.ts": helper})
    assert list(blamed(report).values()) == [[3], [5]]


def test_a_function_that_is_assigned_deep_within_the_limit_is_followed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NESTING_DEPTH", 40)
    report = run(tmp_path, ["let f = null;", "if (true) " * 15 + f"f = {F};", "f();", S], 2)
    assert list(blamed(report).values()) == [[4], [5]]


def test_a_loop_that_may_return_leaves_what_follows_uncertain(tmp_path):
    assert rules(run(tmp_path, [f"for (const n of [1]) {{ {S} if (go()) break; return; }}", S], 1)) == []


def test_what_follows_a_recursive_call_surely_runs(tmp_path):
    body = ["function f(n) { if (n) f(0); expect(1).toMatchFileSnapshot('gone'); }", "f(1);"]
    assert rules(run(tmp_path, body, 0)) == ["missing"]


@pytest.mark.parametrize("target", ["go().f", "(f as any)", "(f)", "f!", "go()"])
def test_an_assertion_is_measured_whatever_it_is_assigned_to(tmp_path, target):
    report = run(tmp_path, ["let f;", f"{target} = () => expect(1).toMatchInlineSnapshot(`1`);"], 0)
    assert ([each.lines for each in report.recordings], faults(report)) == ([1], [])


def test_each_possible_title_is_a_test(tmp_path):
    report = scan(tmp_path, {TEST: f"test(go() ? 'a' : 'b', {F});", POOL: pool("a 1", "b 1")})
    assert [[site.test for site in each.sites] for each in report.recordings] == [["a"], ["b"]]


def test_an_imported_condition_may_hold(tmp_path):
    source = f"import on from './on'; test('a', () => {{ if (on) {S}\n{S} }});"
    report = scan(tmp_path, {TEST: source, "t/on.ts": "export default true;", POOL: pool("a 1", "a 2")})
    assert blamed(report)["a 2"] == [2]


A = "assert 1 == snapshot"
EXTENSIONS = (
    "from syrupy.extensions.amber import AmberSnapshotExtension as Amber; "
    "from syrupy.extensions.json import JSONSnapshotExtension as Json"
)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["if [1] == [snapshot]: pass", A], [[2], [3]]),
        (["if 1 == snapshot:", f"    {A}", A], [[2], [3, 4], [4]]),
        (["for each in [n for n in more()]:", f"    {A}"], [[3], [3], [3]]),
        (["def g(): sent = yield 1 == snapshot", "list(g())", A], [[3], [4]]),
        ([EXTENSIONS, "assert 1 == snapshot(extension_class=Amber if go() else Json)"], [[3]]),
    ],
)
def test_each_entry_in_python_goes_to_the_assertions_that_may_have_its_number(tmp_path, lines, expected):
    source = "def test_a(snapshot):\n" + "".join(f"    {line}\n" for line in lines)
    keys = ["test_a", "test_a.1", "test_a.2"][: len(expected)]
    report = python.scan(tmp_path, {python.TEST: source, python.POOL: python.amber(*keys)})
    assert list(blamed(report).values()) == expected


def test_a_file_that_is_named_in_a_comprehension_of_nothing_is_measured(tmp_path):
    source = "from inline_snapshot import external_file\ndef test_a(): [external_file('x.txt') for n in []]"
    assert files_read(python.scan(tmp_path, {python.TEST: source, "t/x.txt": "x"})) == ["t/x.txt"]
