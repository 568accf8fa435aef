"""How exits, loops and calls decide which assertion has which number, and whether it surely runs."""

import pytest
from scenes import POOL, TEST, blamed, faults, pool, rules, scan

S = "expect(1).toMatchSnapshot();"


def run(folder, body, count):
    """The body starts on line 2."""
    keys = [f"a {number}" for number in range(1, count + 1)]
    return scan(folder, {TEST: "\n".join(["test('a', () => {", *body, "});"]), POOL: pool(*keys)})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([f"if (go()) {S}", f"else {S}"], [[2, 3]]),
        ([f"if (go()) {{ if (go()) {S}", S, "}", S], [[2, 3, 5], [3, 5], [5]]),
        ([f"for (const n of [1, 2]) {{ if (go()) continue; {S} }}", S], [[2, 3], [2, 3], [3]]),
        ([f"for (const n of [1, 2]) {{ {S} if (go()) continue; }}", S], [[2], [2], [3]]),
        ([f"for (const n of [1, 2]) {{ {S} if (go()) continue; else break; }}", S], [[2], [2, 3], [3]]),
        ([f"for (const n of [1, 2].filter(() => go())) {S}", S], [[2, 3], [2, 3], [3]]),
        ([f"for (const n of [1, ...more()]) {S}", S], [[2], [2, 3], [2, 3], [2, 3]]),
        ([f"for (const n of [1]) {{ switch (n) {{ case 1: if (go()) continue; }} {S} }}", S], [[2, 3], [3]]),
        (
            [f"switch (1) {{ case 0: {S}", f"case 1: {S}", f"case 2: {S} break;", f"default: {S} }}"],
            [[3], [4]],
        ),
        ([f"go() ? {S[:-1]} : 0;", S], [[2, 3], [3]]),
        ([f"true ? 0 : {S}", f"false && {S}", f"true && {S}", S], [[4], [5]]),
        (["const f = (g) => g();", "f(() => {", S, "});", S], [[4], [6]]),
        ([f"const f = (g = () => {{ {S} }}) => g();", "f();", S], [[3], [4]]),
        (["const f = (...gs) => gs[0]();", f"f(() => {{ {S} }});", S], [[3], [4]]),
        ([f"const o = {{ f() {{ {S} }} }};", "o['f']();", S], [[3], [4]]),
        (["const o = {};", f"o.f = () => {{ {S} }};", "o.f();", S], [[4], [5]]),
        (["const o = () => {};", f"o.f = () => {{ {S} }};", "o.f();", S], [[4], [5]]),
        (["class A {}", f"A.f = () => {{ {S} }};", "A.f();", S], [[4], [5]]),
        ([f"const fs = [() => {{ {S} }}];", "for (const f of fs) f();", S], [[3], [4]]),
        ([f"const [f] = [() => {{ {S} }}];", "f();", S], [[3], [4]]),
        ([f"const f = go() ? () => {{ {S} }} : () => {{}};", "f();", S], [[3, 4], [4]]),
        ([f"let f = () => {{}}; if (go()) f = () => {{ {S} }};", "f();", S], [[3, 4], [4]]),
        ([f"class A {{ constructor() {{ {S} }} }}", "new A();", S], [[3], [4]]),
        ([f"class A {{ f() {{ {S} }} }}", "class B extends A { g() { this.f(); } }", "new B().g();"], [[4]]),
        (
            [
                "class A { constructor(f) { this.f = f; } g() { this.f(); } }",
                f"new A(() => {{ {S} }}).g();",
                S,
            ],
            [[3], [4]],
        ),
        (["{", f"const f = () => {{ {S} }};", "f();", "}", S], [[4], [6]]),
        (["let f;", f"{{ f = () => {{ {S} }}; }}", "f();", S], [[4], [5]]),
        ([f"let f = () => {{ {S} }};", "for (const n of more()) if (n) f = other;", "f();"], [[4]]),
        (["const o = { run() { this.f(); },", f"f: () => {{ {S} }} }};", "o.run();", S], [[4], [5]]),
        (
            [f"const make = () => go() ? () => {{ {S} }} : null;", "const f = make();", "f();", S],
            [[4, 5], [5]],
        ),
        (
            [f"const make = () => [() => {{ {S} }}];", "const run = (fs) => fs[0]();", "run(make());", S],
            [[4], [5]],
        ),
        (["const run = (m) => expect(1)[m]();", "run('toMatchSnapshot');", S], [[3], [4]]),
        (["const o = { a: 1 };", f"o.f = () => {{ {S} }};", "o[go()]();", S], [[4, 5], [5]]),
        (
            [
                f"class A {{ constructor() {{ this.f = () => {{ {S} }}; }} g() {{ this.f(); }} }}",
                "new A().g();",
                S,
            ],
            [[3], [4]],
        ),
        ([f"function* g() {{ yield () => {{ {S} }}; }}", "for (const f of g()) f();"], [[3]]),
        ([f"function f() {{ {S} g(); }}", "function g() { if (go()) f(); }", "f();"], [[4], [4], [4]]),
        ([f"library(() => {{ {S} }});", S], [[2, 3], [2, 3], [2, 3]]),
        ([f"function f(n) {{ {S} if (n) f(n - 1); }}", "f(2);"], [[3], [3], [3]]),
    ],
)
def test_each_entry_goes_to_the_assertions_that_may_have_its_number(tmp_path, body, expected):
    report = run(tmp_path, body, len(expected))
    assert (list(blamed(report).values()), faults(report)) == (expected, [])


@pytest.mark.parametrize(
    ("before", "surely_runs"),
    [
        ("if (go()) other();", True),
        ("if (go()) throw 1; else other();", True),
        ("for (const n of [1]) if (go()) break;", True),
        ("for (const n of [1]) if (go()) continue;", True),
        ("for (const n of more()) break;", True),
        ("for (const n of [1]) { if (go()) break; throw 1; }", True),
        ("switch (go()) { case 1: break; }", True),
        ("switch (2) { case 1: return; }", True),
        ("(() => { if (go()) return; })();", True),
        ("for (const n of [1]) if (go()) return;", False),
        ("for (const n of [1]) { if (go()) break; return; }", False),
        ("for (const n of [1]) { if (go()) break; else return; }", False),
        ("for (const n of more()) return;", False),
        ("for (const n of more()) if (go()) return;", False),
        ("if (go()) { if (go()) return; }", False),
        ("if (go()) { if (go()) return; for (const n of [1]) break; }", False),
        ("if (go()) return; else throw 1;", False),
        ("switch (go()) { case 1: return; }", False),
        ("try { return; } catch {}", False),
    ],
)
def test_an_entry_is_missing_only_when_no_exit_can_come_first(tmp_path, before, surely_runs):
    assert faults(run(tmp_path, [before, S], 0)) == ([("missing", TEST, 3)] if surely_runs else [])


@pytest.mark.parametrize(
    "source",
    [
        f"test.each`\nn\n${{1}}\n`('n is $n', () => {{ {S} }});",
        f"test('a', () => {{ for (const n of [1]) {{ switch (n) {{ case 1: {S} }} }} }});",
    ],
)
def test_an_entry_is_missing_inside_a_table_or_a_switch(tmp_path, source):
    assert rules(scan(tmp_path, {TEST: source, POOL: pool()})) == ["missing"]


@pytest.mark.parametrize("branch", ["if (n) {S}", "switch (n) {{ case 1: {S} }}"])
def test_a_branch_that_one_row_takes_is_not_run_again_for_no_test(tmp_path, branch):
    source = f"test.each([0, 1])('a %i', (n) => {{ {branch.format(S=S)} }});"
    report = scan(tmp_path, {TEST: source, POOL: pool("a 1 1", "gone 1")})
    assert [(finding.rule, finding.recording.key) for finding in report.findings] == [("orphan", "gone 1")]


def test_a_title_that_may_be_anything_is_one_test(tmp_path):
    source = f"test(go() ? 'b' : title(), () => {{ {S} }});"
    assert [site.test for site in scan(tmp_path, {TEST: source, POOL: pool("b 1")}).sites] == ["*"]


@pytest.mark.parametrize(
    "body",
    [
        "true ? 0 : X",
        "false ? X : 0",
        "false && X",
        "if (true) {} else X",
        "for (const n of []) X",
        "switch (1) { case 2: X }",
        "throw X",
        "const o = { [X]: 1 }",
        "const o = { ...X }",
        "f(...X)",
        "`${X}`",
        "void X",
        "let a; a = X",
        "o[X] = 1",
        "X.a = 1",
        "class A extends (X) {}",
        "function* g() { yield X; }",
    ],
)
def test_an_assertion_is_measured_in_any_position(tmp_path, body):
    report = run(tmp_path, [body.replace("X", "expect(1).toMatchInlineSnapshot(`1`)")], 0)
    assert ([(each.kind, each.lines) for each in report.recordings], faults(report)) == ([("inline", 1)], [])
