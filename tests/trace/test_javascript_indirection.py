"""An oversize recording is found however indirect the way to it, and nothing false is said on the way."""

import pytest
from scenes import JEST, POOL, TEST, VITEST, blamed, files_read, pool, rules, scan

HARNESS = "export const make = () => ({ check: (n) => expect(1).toMatchFileSnapshot(`./out/${n}`) });"
DIRECT = "import { make } from './h'; test('small', () => make().check('small'));\n"


@pytest.mark.parametrize(
    "source",
    [
        "let h; beforeEach(() => { h = make(); }); test('big', () => h.check('big'));",
        "beforeEach((c) => { c.shoot = make().check; }); test('big', (c) => c.shoot('big'));",
        "beforeEach((c) => { c.h = make(); }); test('big', ({ h }) => h.check('big'));",
        "const world = create(); beforeEach(() => { world.h = make(); });"
        "test('big', () => world.h.check('big'));",
    ],
)
def test_a_helper_that_a_hook_sets_up(tmp_path, source):
    files = {"t/h.ts": HARNESS, TEST: DIRECT + source, "t/out/small": "x", "t/out/big": "x\n" * 60}
    assert rules(scan(tmp_path, files)) == ["oversize"]


RESOLVER = "module.exports = { resolveSnapshotPath: (test) => test + '.shot' };"
OPTION = "snapshotResolver: '<rootDir>/resolver.js'"


@pytest.mark.parametrize(
    "config",
    [
        {"jest.config.js": f"module.exports = {{ projects: ['other', {{ {OPTION} }}] }};"},
        {"jest.config.js": f"module.exports = require('next/jest')({{ dir: '.' }})({{ {OPTION} }});"},
        {"jest.config.js": "const c = {}; c.snapshotResolver = './resolver.js'; module.exports = c;"},
        {"jest.config.js": "exports.preset = './p.js';", "p.js": f"module.exports = {{ {OPTION} }};"},
        {
            "package.json": '{"scripts": {"test": "jest -c c/unit.json"}}',
            "c/unit.json": '{"rootDir": "..", "snapshotResolver": "./resolver.js"}',
        },
    ],
)
def test_the_forms_in_which_a_jest_config_moves_pools(tmp_path, config):
    files = {"package.json": JEST, "resolver.js": RESOLVER, TEST + ".shot": pool("a 1", runner="Jest")}
    report = scan(tmp_path, files | config | {TEST: "test('a', () => expect(1).toMatchSnapshot());"})
    assert (blamed(report), rules(report)) == ({"a 1": [1]}, [])


def test_an_assertion_with_no_recording_and_no_proof_is_counted_as_not_seen(tmp_path):
    files = {
        "vitest.config.ts": "export default unknown();",
        TEST: "it('a', () => expect(1).matchSnapshot());",
    }
    report = scan(tmp_path, files)
    assert ([(each.reason, each.path) for each in report.unseen], rules(report)) == (
        [("unlocated", TEST)],
        [],
    )


@pytest.mark.parametrize("comment", ["", "// snapsize: reads ./__snapshots__/*.snap"])
def test_a_pattern_does_not_take_a_pool_for_a_file(tmp_path, comment):
    source = f"""test('a', () => {{
      expect(1).toMatchSnapshot();
      {comment}
      expect(1).toMatchFileSnapshot(`./__snapshots__/${{process.pid}}.snap`);
    }});"""
    report = scan(tmp_path, {TEST: source, POOL: pool("a 1"), "t/__snapshots__/1.snap": "x"})
    assert (files_read(report), blamed(report)) == (["t/__snapshots__/1.snap"], {"a 1": [2]})


@pytest.mark.parametrize("path", ["p/out", "out"])
def test_the_working_folder_is_that_of_any_config_above(tmp_path, path):
    source = f"test('a', () => expect(1).toMatchFileSnapshot(process.cwd() + '/{path}'));"
    configs = {"vitest.config.js": "export default {}", "p/vitest.config.js": "export default {}"}
    report = scan(tmp_path, configs | {"p/package.json": VITEST, "p/a.test.js": source, "p/out": "x"})
    assert (files_read(report), rules(report)) == (["p/out"], [])


def test_a_mocked_module_is_not_folded(tmp_path):
    source = """import { names } from './names';
vi.mock('./names', () => ({ names: ['mocked'] }));
test.each(names)('is %s', () => expect(1).toMatchSnapshot());"""
    files = {TEST: source, "t/names.ts": "export const names = ['real'];", POOL: pool("is mocked 1")}
    report = scan(tmp_path, files)
    assert (blamed(report), rules(report)) == ({"is mocked 1": [3]}, [])
