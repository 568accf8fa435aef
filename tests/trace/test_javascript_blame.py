"""Which assertion reads which entry, through control flow and wrappers."""

import pytest
from scenes import JEST, POOL, TEST, blamed, faults, pool, rules, scan

S = "expect(1).toMatchSnapshot();"


def lines_of(folder, lines, keys, **others):
    report = scan(folder, {TEST: "\n".join(lines), POOL: pool(*keys)} | others)
    assert rules(report) == []
    return [blamed(report)[key] for key in keys]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ([S, S], [[2], [3]]),
        ([f"if (go()) {S}", S], [[2, 3], [3]]),
        (["if (go()) {", S, S, "}"], [[3], [4]]),
        ([f"if (false) {S}", S], [[3]]),
        ([f"if (true) {S}", f"else {S}", S], [[2], [4]]),
        ([f"for (const n of [1, 2]) {S}", S], [[2], [2], [3]]),
        ([f"for (let n = 0; n < 2; n++) {S}", S], [[2], [2], [3]]),
        ([S, f"while (go()) {S}", S], [[2], [3, 4], [3, 4]]),
        ([f"for (const n of [1, 2]) {{ if (n === 1) continue; {S} }}", S], [[2], [3]]),
        ([f"for (const n of [1, 2]) {{ {S} break; }}", S], [[2], [3]]),
        ([f"for (const n of [1, 2]) {{ {S} if (go()) break; }}", S], [[2], [2, 3], [3]]),
        ([f"try {{ {S} }} finally {{", S, "}"], [[2], [3]]),
        ([f"try {{ {S} }} catch {{}}", S], [[2, 3], [3]]),
        ([f"switch (go()) {{ case 1: {S} break; }}", S], [[2, 3], [3]]),
        ([f"go() && {S}", S], [[2, 3], [3]]),
        ([f"[1, 2].forEach(() => {{ {S} }});", S], [[2], [2], [3]]),
        ([f"await waitFor(() => {{ {S} }});"], [[2], [2]]),
        ([f"function check(on) {{ if (!on) return; {S} }}", "check(false);", "check(true);", S], [[4], [5]]),
        ([f"function check() {{ if (go()) return; {S} }}", "check();", S], [[3, 4], [4]]),
        ([f"function walk(n) {{ {S} n.children.forEach((c) => walk(c)); }}", "walk(tree);"], [[3], [3], [3]]),
        (["const twice = (f) => { f(); f(); };", "twice(() => {", S, "});", S], [[4], [4], [6]]),
        (["const { toMatchSnapshot } = expect(1);", "toMatchSnapshot();"], [[3]]),
        (["for (const m of ['toBe', 'toMatchSnapshot'])", "expect(1)[m]();"], [[3]]),
    ],
)
def test_counters(tmp_path, body, expected):
    keys = [f"a {number}" for number in range(1, len(expected) + 1)]
    assert lines_of(tmp_path, ["test('a', async () => {", *body, "});"], keys) == expected


CHECK = f"export function check() {{ {S} }}"
HELPERS = [
    ("import { check } from './h'", {"t/h.ts": CHECK}),
    ("import check from './h'", {"t/h.ts": f"export default () => {{ {S} }}"}),
    ("import * as h from './h'; const check = h.check", {"t/h.ts": CHECK}),
    ("import { check } from '.'", {"t/index.ts": "export * from './h'", "t/h.ts": CHECK}),
    (
        "import { check } from './all'",
        {"t/all.ts": "export { x as check } from './h'", "t/h.ts": CHECK.replace("check", "x")},
    ),
    (
        "import { check } from './outer'",
        {
            "t/outer.ts": "import { x } from './h'; export const check = () => x()",
            "t/h.ts": CHECK.replace("check", "x"),
        },
    ),
    ("import { check } from './other.test'", {"t/other.test.ts": CHECK}),
    ("const check = require('./h')", {"t/h.js": f"module.exports = function () {{ {S} }}"}),
    (
        "const { check } = require('./h')",
        {"t/h.js": f"function check() {{ {S} }}\nmodule.exports = {{ check }}"},
    ),
    (
        "import { Page } from './h'; const check = () => new Page().outer()",
        {"t/h.ts": f"export class Page {{ outer() {{ this.inner() }} inner() {{ {S} }} }}"},
    ),
    (
        "import { make } from './h'; const { check } = make()",
        {"t/h.ts": f"export const make = () => ({{ check() {{ {S} }} }})"},
    ),
    (
        "import { check } from 'utils'",
        {"tsconfig.json": '{"compilerOptions": {"paths": {"utils": ["./s/h.ts"]}}}', "s/h.ts": CHECK},
    ),
    (
        "import { check } from '@w/p'",
        {"p/package.json": '{"name": "@w/p", "main": "entry.ts"}', "p/entry.ts": CHECK},
    ),
    ("", {"setup.ts": f"globalThis.check = () => {{ {S} }}"}),
    ("", {"setup.ts": "import { check } from './h'; Object.assign(global, { check })", "h.ts": CHECK}),
]


@pytest.mark.parametrize(("statement", "others"), HELPERS)
def test_a_wrapper_in_another_file_is_blamed_at_the_call(tmp_path, statement, others):
    lines = [statement + ";", "test('a', () => {", "check();", "check();", "});"]
    assert lines_of(tmp_path, lines, ["a 1", "a 2"], **others) == [[3], [4]]


def test_wrappers_are_followed_to_any_depth(tmp_path):
    chain = {
        f"t/h{n}.ts": f"import {{ f as g }} from './h{n + 1}'; export const f = () => g();" for n in range(30)
    }
    chain["t/h30.ts"] = f"export const f = () => {{ {S} }};"
    report = scan(
        tmp_path, chain | {TEST: "import { f } from './h0';\ntest('a', () => f());", POOL: pool("a 1")}
    )
    (site,) = report.recordings[0].sites
    assert (site.location.path, len(site.via), site.entry.path, site.entry.line) == ("t/h30.ts", 31, TEST, 2)


def test_tests_that_an_import_registers_belong_to_the_importer(tmp_path):
    shared = f"export const one = 1;\ntest('shared', () => {{ {S} }});"
    lines = ["import { one } from './shared';", f"describe('own', () => test(`n${{one}}`, () => {{ {S} }}));"]
    assert lines_of(tmp_path, lines, ["shared 1", "own > n1 1"], **{"t/shared.ts": shared}) == [[1], [2]]


@pytest.mark.parametrize(
    ("lines", "keys", "expected"),
    [
        ([f"test(title(), () => {{ {S} }});", f"test('b', () => {{ {S} }});"], ["x 1", "b 1"], [[1], [2]]),
        (["for (const n of names()) test(`is ${n}`, () => {", S, S, "});"], ["is x 1", "is x 2"], [[2], [3]]),
        (["for (const n of names()) test('same', () => {", S, "});"], ["same 1", "same 2"], [[2], [2]]),
        ([f"describe('s', () => ownTest('a', () => {{ {S} }}));"], ["s > a 1"], [[1]]),
        (["test('a', () => expect(1).toMatchSnapshot(hint()));"], ["a > x 1"], [[1]]),
        (["test('a', () => expect(1).toMatchSnapshot(shape(), 'h'));"], ["a > h 1"], [[1]]),
        ([f"(go() ? test : test.skip)('a', () => {{ {S} }});"], ["a 1"], [[1]]),
        (
            ["const suites = { run() {", f"test('a', () => {{ {S} }});", "} };", "library(suites);"],
            ["x > a 1"],
            [[2]],
        ),
        (
            ["let check;", f"beforeAll(() => {{ check = () => {{ {S} }}; }});", "test('a', () => check());"],
            ["a 1"],
            [[3]],
        ),
    ],
)
def test_titles_that_are_not_proven(tmp_path, lines, keys, expected):
    assert lines_of(tmp_path, lines, keys) == expected


def test_a_suite_helper_nested_in_itself_is_no_recursion(tmp_path):
    lines = [
        "const group = (title, body) => describe(title, () => body());",
        "group('a', () => group('b', () => group('c', () => test('d', () => {",
        S,
        S,
        "}))));",
    ]
    assert lines_of(tmp_path, lines, ["a > b > c > d 1", "a > b > c > d 2"]) == [[3], [4]]


def test_a_resolver_that_moves_only_some_pools(tmp_path):
    base = """export default { test: { resolveSnapshotPath(test, extension) {
      if (test.includes('a.test')) return test + extension;
      return test.replace('/t/', '/t/__snapshots__/') + extension;
    } } };"""
    source = f"test('a', () => {{ {S} }});"
    files = {"vitest.config.ts": "export { default } from './base';", "base.ts": base, TEST: source}
    report = scan(tmp_path, files | {TEST + ".snap": pool("a 1")})
    assert (blamed(report), rules(report)) == ({"a 1": [1]}, [])


def test_a_table_with_type_arguments(tmp_path):
    lines = ["test.each<{ n: number }>`", "n", "${1}", f"`('n is $n', () => {{ {S} }});"]
    assert lines_of(tmp_path, lines, ["n is 1 1"]) == [[4]]


def test_one_file_under_two_runners_has_a_pool_for_each(tmp_path):
    config = "export default { test: { resolveSnapshotPath: (test) => test + '.vi.snap' } };"
    report = scan(
        tmp_path,
        {
            "package.json": '{"devDependencies": {"jest": "30", "vitest": "5"}}',
            "vitest.config.ts": config,
            TEST: f"describe('s', () => test('a', () => {{ {S} }}));",
            POOL: pool("s a 1", runner="Jest"),
            TEST + ".vi.snap": pool("s > a 1"),
        },
    )
    runners = {recording.key: [site.runner for site in recording.sites] for recording in report.recordings}
    assert (runners, rules(report)) == ({"s a 1": ["jest"], "s > a 1": ["vitest"]}, [])


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("const m = expect(1).toMatchSnapshot;\nstore(m);", 2),
        ("run().then(expect(1).toMatchInlineSnapshot);", 1),
        ("expect(1).toMatchSnapshot;", 1),
        ("const m = pick('toMatchSnapshot');\nexpect(1)[m]();", 2),
    ],
)
def test_a_matcher_that_escapes_is_unmeasurable(tmp_path, body, line):
    report = scan(tmp_path, {TEST: f"test('a', () => {{ {body} }});"})
    assert ("unmeasurable", TEST, line) in faults(report)


@pytest.mark.parametrize(
    "source",
    [
        "// expect(1).toMatchSnapshot()\nconst s = 'expect(1).toMatchInlineSnapshot()';",
        "interface M { toMatchSnapshot(): void }",
        "export const own = { toMatchSnapshot() {} }; test('a', () => own.toMatchSnapshot());",
        "export const isSnapshot = (name) => name === 'toMatchSnapshot';",
        "test('a', () => { volume.snapshot(); toMatchSnapshotLike(); });",
    ],
)
def test_a_look_alike_is_no_site(tmp_path, source):
    report = scan(tmp_path, {TEST: source})
    assert (report.sites, report.findings) == ([], [])


@pytest.mark.parametrize(
    "source",
    [
        "export function unused() { expect(1).toMatchInlineSnapshot(`1`); }",
        "test('a', () => { if (false) expect(1).toMatchInlineSnapshot(`1`); });",
        "test('a', () => { return; expect(1).toMatchInlineSnapshot(`1`); });",
        "test.each([])('a', () => expect(1).toMatchInlineSnapshot(`1`));",
        "test('a', () => render(<b onClick={() => expect(1).toMatchInlineSnapshot(`1`)} />));",
        "class A { static { expect(1).toMatchInlineSnapshot(`1`); } }",
        "function f(a = expect(1).toMatchInlineSnapshot(`1`)) {}",
        "const same = (v, e) => expect(v).toMatchInlineSnapshot(e); test('a', () => same(1, `1`));",
        "test.each([[1, `1`]])('a', (v, e) => expect(v).toMatchInlineSnapshot(e));",
        "test.each([{ e: `1` }])('a', ({ e }) => expect(1).toMatchInlineSnapshot(e));",
        "test('a', () => expect(1).toMatchInlineSnapshot(shape(), `1`));",
        "test('a', () => expect(1).toMatchInlineSnapshot(String.raw`1`));",
    ],
)
def test_an_inline_literal_is_measured_wherever_it_stands(tmp_path, source):
    report = scan(tmp_path, {"a.test.jsx": source})
    assert ([(each.kind, each.lines) for each in report.recordings], rules(report)) == ([("inline", 1)], [])


def test_an_interpolated_value_is_also_oversize_when_its_static_parts_are(tmp_path):
    source = "test('a', () => expect(1).toMatchInlineSnapshot(`\n" + "x\n" * 51 + "${y}\n`));"
    report = scan(tmp_path, {TEST: source})
    assert (rules(report), report.recordings[0].lines) == (["oversize", "unmeasurable"], None)


def test_configured_matchers(tmp_path):
    settings = (
        '[matchers]\ntoMatchPage = "file"\ntoBeAs = "inline"\ntoMatchDiff = "pooled"\nsameAs = "file"\n'
    )
    source = """import { sameAs } from 'library';
test('a', () => {
  expect(1).toMatchPage({ wide: true }, './page.html');
  expect(1).toBeAs(`a\nb`);
  expect(1).toMatchDiff(2);
  sameAs('value', './other.html');
});"""
    files = {
        "t/page.html": "x",
        "t/other.html": "x",
        POOL: pool("a: diff 1", runner="Jest"),
        "package.json": JEST,
    }
    report = scan(tmp_path, files | {TEST: source, "snapsize.toml": settings})
    found = {(each.kind, each.lines, each.sites[0].location.line) for each in report.recordings}
    assert (found, rules(report)) == (
        {("file", 1, 3), ("inline", 2, 4), ("pooled", 1, 6), ("file", 1, 7)},
        [],
    )


def test_a_matcher_in_a_file_that_is_not_parsed_is_counted_as_not_seen(tmp_path):
    files = {"a.vue": f"<script>{S}</script>", "b.svelte": "<p>snapshot</p>", "old/a.test.js": S, "a.js": ""}
    report = scan(
        tmp_path, files | {"snapsize.toml": 'exclude = ["old/"]', "x.snap": "---\nsource: a.rs\n---\n"}
    )
    unseen = [(each.reason, each.path) for each in report.unseen]
    assert unseen == [("excluded", "old/a.test.js"), ("foreign-pool", "x.snap"), ("unparsed", "a.vue")]


def test_a_custom_matcher_in_the_test_file_itself(tmp_path):
    lines = [
        "import { Snapshots } from 'vitest';",
        "expect.extend({ toBeShot(value) { return Snapshots.toMatchSnapshot.call(this, value); } });",
        "test('a', () => expect(1).toBeShot());",
    ]
    assert lines_of(tmp_path, lines, ["a 1"]) == [[3]]


@pytest.mark.parametrize(
    ("specifier", "expected"), [("../h", []), ("some-alias", [("unmeasurable", "h.ts", 1)])]
)
def test_a_file_matcher_in_a_helper_whose_callers_are_not_found(tmp_path, specifier, expected):
    helper = "export const golden = () => expect(1).toMatchFileSnapshot('./out');"
    source = f"import {{ golden }} from '{specifier}'; test('a', () => golden());"
    assert faults(scan(tmp_path, {"h.ts": helper, TEST: source, "t/out": "x"})) == expected
