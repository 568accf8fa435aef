"""Values and wrappers that reach an assertion by a roundabout way."""

import pytest
from scenes import POOL, TEST, blamed, faults, files_read, pool, rules, scan

from snapsize import limits

S = "expect(1).toMatchSnapshot();"
INLINE = "expect(1).toMatchInlineSnapshot(`1`);"
KEPT = f"test('kept', () => {{ {S} }});\n"


@pytest.mark.parametrize(
    ("lines", "others"),
    [
        (["let page;", "beforeEach(() => { page = new Page(); });", "page.check();"], {}),
        (
            [
                "class B { constructor() { this.p = new Page(); } go() { this.p.check(); } }",
                "",
                "new B().go();",
            ],
            {},
        ),
        (["const make = () => new Page();", "", "{ const p = make(); const f = () => p; f().check(); }"], {}),
        (
            [
                "class B { constructor(p) { this.p = p; } go() { this.p.check(); } }",
                "",
                "new B(new Page()).go();",
            ],
            {},
        ),
        (
            ["import * as all from './h';", "", "all.check();"],
            {"t/h.js": f"exports.check = () => {{ {S} }};"},
        ),
        (["import { check } from './h';", "", "check();"], {"t/h.js": f"exports.check = () => {{ {S} }};"}),
    ],
)
def test_a_wrapper_is_blamed_at_the_call_in_the_test(tmp_path, lines, others):
    page = f"class Page {{ check() {{ {S} }} }}" if not others else ""
    source = "\n".join([page, *lines[:2], f"test('a', () => {{ {lines[2]}", f"{S} }});"])
    report = scan(tmp_path, {TEST: source, POOL: pool("a 1", "a 2")} | others)
    assert (blamed(report), rules(report)) == ({"a 1": [4], "a 2": [5]}, [])


def test_tests_that_a_re_export_registers_belong_to_the_exporter(tmp_path):
    files = {TEST: "export * from './shared';\n" + KEPT, "t/shared.ts": f"test('shared', () => {{ {S} }});"}
    report = scan(tmp_path, files | {POOL: pool("kept 1", "shared 1")})
    assert (blamed(report), rules(report)) == ({"kept 1": [2], "shared 1": [1]}, [])


def test_a_module_that_is_loaded_inside_a_branch_keeps_its_values(tmp_path):
    source = """import { f } from './h';
    test('a', () => { if (go()) expect(1).toMatchFileSnapshot(f());
    else expect(1).toMatchFileSnapshot(f()); });"""
    helper = "let n = 'y'; n = 'x'; export const f = () => n;"
    report = scan(tmp_path, {TEST: source, "t/h.ts": helper, "t/x": "x", "t/y": "y"})
    assert (files_read(report), rules(report)) == (["t/x"], [])


def test_a_path_from_a_helper_in_another_file_is_folded(tmp_path):
    helper = "const f = () => 'x'; export const check = () => expect(1).toMatchFileSnapshot(f());"
    report = scan(
        tmp_path, {TEST: "import { check } from './h'; test('a', check);", "t/h.ts": helper, "t/x": "x"}
    )
    assert (files_read(report), rules(report)) == (["t/x"], [])


@pytest.mark.parametrize(
    ("setup", "argument"),
    [
        ("let a = `1`; const b = a; a = `1\n2`;", "b"),
        ("const o = { a: `1` }; const b = o.a;", "b"),
        ("import { text } from './h';", "text"),
    ],
)
def test_an_inline_value_is_measured_at_the_literal_that_it_came_from(tmp_path, setup, argument):
    source = f"\n{setup}\n\n\ntest('a', () => expect(1).toMatchInlineSnapshot({argument}));"
    report = scan(tmp_path, {TEST: source, "t/h.ts": "\nexport const text = `1`;"})
    home = "t/h.ts" if "import" in setup else TEST
    assert [(each.path, each.line, each.lines) for each in report.recordings] == [(home, 2, 1)]


@pytest.mark.parametrize(
    "before",
    [
        f"for (const n of [1]) {{ if (go()) break; {INLINE} return; }}",
        f"for (const n of [1]) {{ switch (n) {{ case 1: if (go()) continue; }} {INLINE} return; }}",
    ],
)
def test_a_return_that_a_loop_may_not_reach_makes_what_follows_uncertain(tmp_path, before):
    source = f"test('a', () => {{ {before}\n{S} }});"
    assert faults(scan(tmp_path, {TEST: source, POOL: pool()})) == []
    assert blamed(scan(tmp_path, {TEST: source, POOL: pool("a 1")})) == {"a 1": [2]}


def test_a_path_outside_the_root_is_shown_from_the_root(tmp_path):
    report = scan(tmp_path, {TEST: "test('a', () => expect(1).toMatchFileSnapshot('../../x'));"})
    assert report.findings[0].message.endswith(": ../x")


@pytest.mark.parametrize(
    "files",
    [
        {"t/h.js": "module.exports.D = 'x';"},
        {
            "t/h.js": "export * from './a'; export * from './b';",
            "t/a.js": "export const D = 'x';",
            "t/b.js": "",
        },
    ],
)
def test_an_exported_constant(tmp_path, files):
    source = "import { D } from './h'; test('a', () => expect(1).toMatchFileSnapshot(D));"
    report = scan(tmp_path, files | {TEST: source, "t/x": "x"})
    assert (files_read(report), rules(report)) == (["t/x"], [])


def test_a_matcher_that_is_named_through_two_calls(tmp_path):
    source = "const run = (m) => expect(1)[m]();\nconst name = () => 'toMatchSnapshot';\n"
    source += f"test('a', () => {{ run(name());\n{S} }});"
    report = scan(tmp_path, {TEST: source, POOL: pool("a 1", "a 2")})
    assert (blamed(report), rules(report)) == ({"a 1": [3], "a 2": [4]}, [])


def test_a_long_module_is_loaded_whole_even_by_a_function_with_a_small_share(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_VALUE", 1000)
    source = "const f = () => { const { D } = require('./h'); return D; };"
    source += "test('a', () => expect(1).toMatchFileSnapshot(f())); "
    source += "test('b', () => expect(1).toMatchFileSnapshot(require('./h').D));"
    report = scan(tmp_path, {TEST: source, "t/h.js": "go();" * 2000 + "exports.D = 'x';", "t/x": "x"})
    assert files_read(report) == ["t/x"]
