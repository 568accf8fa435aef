"""`missing`, `orphan` and `self-updating` are reported when proven, and only then."""

import json

import pytest
from command_line import commit, write
from scenes import JEST, POOL, TEST, VITEST, faults, pool, rules, scan

S = "expect(1).toMatchSnapshot();"
KEPT = f"test('kept', () => {{ {S} }});\n"


@pytest.mark.parametrize(
    "source",
    [
        f"test('a', () => {{ {S} }});",
        f"test('kept', () => {{ {S} }});",
        f"test.each([1])('a %i', () => {{ {S} }});",
        f"test.skipIf(false)('a', () => {{ {S} }});",
        f"test('a', () => {{ if (go()) throw new Error(); {S} }});",
        "test('a', () => expect(1).toMatchInlineSnapshot());",
        "test('a', () => expect(1).toMatchInlineSnapshot({ id: expect.any(Number) }));",
        "const same = (e) => expect(1).toMatchInlineSnapshot(e); test('a', () => same());",
        "test('a', () => expect(1).toMatchFileSnapshot('./gone'));",
    ],
)
def test_missing(tmp_path, source):
    assert faults(scan(tmp_path, {TEST: KEPT + source, POOL: pool("kept 1")})) == [("missing", TEST, 2)]


@pytest.mark.parametrize(
    "source",
    [
        f"test.skip('a', () => {{ {S} }});",
        f"xit('a', () => {{ {S} }});",
        f"test.fails('a', () => {{ {S} }});",
        f"describe.skip('s', () => test('a', () => {{ {S} }}));",
        f"test.skipIf(go())('a', () => {{ {S} }});",
        f"test.runIf(false)('a', () => {{ {S} }});",
        f"test('a', {{ skip: go() }}, () => {{ {S} }});",
        f"test('a', (context) => {{ context.skip(); {S} }});",
        f"test('a', ({{ skip }}) => {{ skip(); {S} }});",
        f"test('a', () => {{ if (go()) return; {S} }});",
        f"if (go()) test('a', () => {{ {S} }});",
        f"test('a', () => {{ expect(() => {{ {S} }}).toThrow(); }});",
        f"test.only('b', () => {{}}); test('a', () => {{ {S} }});",
        f"import {{ focus }} from './focus'; focus(); test('a', () => {{ {S} }});",
        f"test(title(), () => {{ {S} }});",
        "test('a', () => expect(1).not.toMatchSnapshot());",
        "test('a', () => (expect(1).not as any)['toMatchSnapshot']());",
        f"function unused() {{ {S} }}",
    ],
)
def test_nothing_is_missing_for_an_assertion_that_may_not_run(tmp_path, source):
    helper = "export function focus() { if (process.env.X) test.only('x', () => {}); }"
    assert faults(scan(tmp_path, {TEST: source, POOL: pool(), "t/focus.ts": helper})) == []


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, ["missing"]),
        ({"vitest.config.ts": "export default { test: { include: ['t/*.{test,x}.?(c)ts'] } }"}, ["missing"]),
        ({"vitest.config.ts": "export default { test: { include: ['other/**'] } }"}, []),
        ({"vitest.config.ts": "export default { test: { exclude: ['t'] } }"}, []),
        ({"vitest.config.ts": "export default () => ({ test: { exclude: list() } })"}, []),
        ({"vitest.config.ts": "export default fromPreset()"}, []),
        ({"package.json": JEST}, ["missing"]),
        (
            {"package.json": '{"jest": {"testRegex": "\\\\.test\\\\.ts$", "roots": ["<rootDir>/t"]}}'},
            ["missing"],
        ),
        ({"package.json": '{"jest": {"testPathIgnorePatterns": ["<rootDir>/t/"]}}'}, []),
        ({"package.json": '{"jest": {"testMatch": ["**/*.spec.ts"]}}'}, []),
        ({"package.json": '{"jest": {"roots": ["src"]}}'}, []),
        ({"package.json": '{"jest": {"preset": "./p"}}', "p/jest-preset.json": '{"roots": ["src"]}'}, []),
        ({"package.json": '{"jest": {"preset": "ts-jest"}}'}, ["missing"]),
        ({"package.json": '{"scripts": {"test": "jest --testPathIgnorePatterns t"}}'}, []),
        ({"package.json": '{"scripts": {"test": "vitest run src"}}'}, []),
        ({"package.json": '{"scripts": {"test": "vitest run --reporter dot"}}'}, ["missing"]),
        ({"recorded/a.test.ts.snap": pool("a 1")}, []),
        ({"built/t/__snapshots__/a.test.js.snap": pool("a 1")}, []),
        ({"package.json": '{"devDependencies": {"mocha": "11"}}'}, []),
    ],
)
def test_a_pool_is_missing_only_for_a_file_that_its_runner_collects(tmp_path, config, expected):
    assert rules(scan(tmp_path, {TEST: f"test('a', () => {{ {S} }});"} | config)) == expected


@pytest.mark.parametrize("key", ["a\nb 1", "a\\\\nb 1"])
def test_jest_keys_with_a_line_break_in_either_spelling(tmp_path, key):
    source = f"test('a\\nb', () => {{ {S} }});"
    report = scan(tmp_path, {"package.json": JEST, TEST: source, POOL: pool(key, runner="Jest")})
    assert (rules(report), len(report.recordings[0].sites)) == ([], 1)


def test_a_recording_that_git_ignores_is_missing_and_still_measured(tmp_path):
    write(tmp_path, {TEST: KEPT, POOL: pool("kept 1"), ".gitignore": "*.snap"})
    commit(tmp_path)
    report = scan(tmp_path, {})
    assert ([f.message for f in report.findings], len(report.recordings)) == (
        [f"git ignores {POOL}, so no reviewer sees it"],
        1,
    )


@pytest.mark.parametrize(
    ("source", "key"),
    [
        ("", "gone 1"),
        ("", "kept 2"),
        ("test('plain', () => { expect(JSON.parse('1')).toBe(1); });", "plain 1"),
        ("import { render } from 'library'; test('other', () => render());", "gone 1"),
        ("import { suite } from 'library'; describe('other', () => suite());", "gone 1"),
        ("import { sum } from './sum'; sum(1); vi.mock('x'); test('plain', () => sum(2));", "plain 1"),
        (f"test(`other ${{name()}}`, () => {{ {S} }});".replace("name()", "process.pid"), "gone 1"),
    ],
)
def test_orphan(tmp_path, source, key):
    files = {
        TEST: KEPT + source,
        POOL: pool("kept 1", key),
        "t/sum.ts": "export const sum = (n) => Math.abs(n);",
    }
    assert faults(scan(tmp_path, files)) == [("orphan", POOL, 5)]


@pytest.mark.parametrize(
    ("source", "others"),
    [
        ("import tester from 'library'; tester({ snapshot: true });", {}),
        ("runFormatTest(import.meta);", {}),
        (
            "import { all } from './h'; all();",
            {"t/h.ts": "import x from 'library'; export const all = () => x();"},
        ),
        ("import './h';", {"t/h.ts": "import x from 'library'; x();"}),
        ("import { render } from 'library'; test('gone', () => render());", {}),
        ("import { body } from 'library'; test('gone', body);", {}),
        ("test('gone', () => expect(1).toMatchDiffSnapshot(2));", {}),
        ("test('gone', ({ shoot }) => shoot());", {}),
        ("import { shoot } from 'library'; afterEach(() => shoot()); test('gone', () => {});", {}),
        ("test.skip('gone', () => {});", {}),
        ("test.todo('gone');", {}),
        ("require(process.env.SUITE);", {}),
        ("const broken = {;", {}),
        (
            "test('gone', () => {});",
            {
                "vitest.config.ts": "export default { test: { setupFiles: './s.ts' } }",
                "s.ts": f"afterEach(() => {{ {S} }});",
            },
        ),
    ],
)
def test_what_cannot_be_followed_withholds_an_orphan(tmp_path, source, others):
    assert "orphan" not in rules(
        scan(tmp_path, {TEST: KEPT + source, POOL: pool("kept 1", "gone 1")} | others)
    )


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ({}, ["orphan"]),
        ({TEST: "test('a', () => {});"}, ["orphan"]),
        ({TEST: "library();"}, []),
        ({"t/a.test.js": KEPT, "t/__snapshots__/a.test.js.snap": pool("kept 1")}, ["orphan"]),
        ({"t/a.test.tsx": "library();"}, []),
        ({"elsewhere/a.test.ts": "library();"}, []),
        ({TEST: "", "snapsize.toml": 'exclude = ["t/*.ts"]'}, []),
    ],
)
def test_a_whole_pool(tmp_path, others, expected):
    assert rules(scan(tmp_path, {POOL: pool("a 1"), "index.js": ""} | others)) == expected


READS = "test('a', () => expect(1).toMatchFileSnapshot('./golden/read'));\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", ["t/__snapshots__/left", "t/golden/left"]),
        ("test('b', () => expect(1).toMatchFileSnapshot(path()));", []),
        (
            "test('b', () => expect(1).toMatchFileSnapshot(`./golden/${process.pid}`));",
            ["t/__snapshots__/left"],
        ),
        ("import fs from 'fs'; fs.readFileSync('__snapshots__/' + process.pid);", ["t/golden/left"]),
        (
            "// snapsize: reads ./golden/left\ntest('b', () => expect(1).toMatchFileSnapshot(process.pid));",
            ["t/__snapshots__/left"],
        ),
    ],
)
def test_files_in_owned_folders(tmp_path, source, expected):
    files = dict.fromkeys(
        ["t/golden/read", "t/golden/left", "t/golden/.gitkeep", "t/__snapshots__/left"], "x"
    )
    report = scan(
        tmp_path, files | {TEST: READS + source, "snapsize.toml": 'recording-folders = ["t/golden"]'}
    )
    assert [path for rule, path, _ in faults(report) if rule == "orphan"] == expected


@pytest.mark.parametrize(
    ("scripts", "config", "updates"),
    [
        ({"test": "vitest run -u"}, "", True),
        ({"test": "tsc && vitest --update=new"}, "", True),
        ({"test": "cross-env UPDATE_SNAPSHOT=all vitest"}, "", True),
        ({"test": "npm run unit -- -u", "unit": "vitest"}, "", True),
        ({"test": "pnpm unit", "unit": "vitest -u"}, "", True),
        ({"test": "vitest"}, "update: true", True),
        ({"test": "vitest"}, "update: 'all'", True),
        ({"test": "vitest", "test:update": "vitest -u"}, "", False),
        ({"test": "vitest --update=none --ui"}, "update: false", False),
        ({"test": "vitest | sort -u"}, "", False),
        ({"test": "sort -u x && vitest"}, "update: !process.env.CI", False),
    ],
)
def test_self_updating(tmp_path, scripts, config, updates):
    files = {"package.json": json.dumps({"scripts": scripts}), TEST: KEPT, POOL: pool("kept 1")}
    report = scan(tmp_path, files | {"vitest.config.js": f"export default {{ test: {{ {config} }} }}"})
    assert rules(report) == ["self-updating"] * updates


def test_the_script_of_a_workspace_root_is_self_updating_once(tmp_path):
    files = {"package.json": '{"scripts": {"test": "vitest -u"}}'}
    for package in "ab":
        files |= {
            f"{package}/package.json": VITEST,
            f"{package}/{TEST}": KEPT,
            f"{package}/{POOL}": pool("kept 1"),
        }
    assert faults(scan(tmp_path, files)) == [("self-updating", "package.json", 1)]


@pytest.mark.parametrize(
    ("comment", "unseen"), [("", ["t/__snapshots__/left"]), ("// snapsize: reads */left", [])]
)
def test_a_file_that_is_neither_read_nor_a_proven_orphan_is_counted(tmp_path, comment, unseen):
    source = f"{comment}\ntest('a', () => expect(1).toMatchFileSnapshot(path()));"
    report = scan(tmp_path, {TEST: source, "t/__snapshots__/left": "x"})
    assert [each.path for each in report.unseen if each.reason == "unread"] == unseen
