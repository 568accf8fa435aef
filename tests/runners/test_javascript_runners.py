"""Projects that the real runners recorded, changed in one way each, and the faults that then show."""

import json
import shutil
from pathlib import Path

import pytest

from snapsize import gate

FIXTURES = Path(__file__).parents[2] / "fixtures" / "js"
MENU = "e2e/menu.spec.ts"
SHOTS = "__screenshots__/menu.test.js"


class Copy:
    def __init__(self, folder, fixture):
        self.root = folder / "project"
        shutil.copytree(FIXTURES / fixture, self.root)
        self.write("snapsize.toml", '[rules]\noversize = "off"\n')

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(content)

    def replace(self, path, old, new):
        content = (self.root / path).read_text()
        assert old in content
        self.write(path, content.replace(old, new, 1))

    def remove(self, *paths):
        for path in paths:
            (self.root / path).unlink()

    def manifest(self, **keys):
        self.write("package.json", json.dumps(json.loads((self.root / "package.json").read_text()) | keys))

    def report(self):
        return gate.run(gate.Request(paths=(), cwd=str(self.root), cache=False, jobs=1)).report

    def faults(self):
        return sorted((each.rule, each.location.path) for each in self.report().findings)


@pytest.mark.parametrize(
    ("fixture", "test", "assertion", "recording"),
    [
        ("ava-reports", "test/report.js", "t.snapshot(rows('t3', 51));", "test/snapshots/report.js.md"),
        ("bun-keys", "keys.test.ts", "expect('t5').toMatchSnapshot();", "__snapshots__/keys.test.ts.snap"),
        (
            "deno-keys",
            "library.test.ts",
            "await assertSnapshot(t, 't8');",
            "__snapshots__/library.test.ts.snap",
        ),
        ("node-test-keys", "test/keys.test.js", "t.assert.snapshot('t10');", "test/keys.test.js.snapshot"),
        ("tap-keys", "test/keys.js", "t.matchSnapshot('t1');", "tap-snapshots/test/keys.js.test.cjs"),
        (
            "jest-specific-snapshot-pools",
            "test/specific.test.js",
            "expect('t5').toMatchSpecificSnapshot('./pools/a.shot', 'hint');",
            "test/pools/a.shot",
        ),
        (
            "jest-file-snapshot-paths",
            "test/files.test.js",
            "expect('t6').toMatchFile();",
            "test/__file_snapshots__/derived-names-second-0",
        ),
        (
            "jest-image-snapshot-names",
            "test/logoView.test.js",
            "expect(pixel('t3')).toMatchImageSnapshot();",
            "test/__image_snapshots__/logo-view-test-js-logo-at-2-x-dark-mode-3-snap.png",
        ),
        (
            "playwright-screenshots-and-aria",
            MENU,
            "await expect(menu.page).toHaveScreenshot({ maxDiffPixels: 1 });",
            f"{MENU}-snapshots/counters-3-light-linux.png",
        ),
        (
            "vitest-browser-matchers",
            "menu.test.js",
            "await expect(list).toMatchScreenshot({ timeout: 9000 });",
            f"{SHOTS}/menu-is-open-v12-4-chromium-linux.png",
        ),
    ],
)
class TestOneAssertion:
    def test_removed_leaves_an_orphan(self, tmp_path, fixture, test, assertion, recording):
        project = Copy(tmp_path, fixture)
        assert project.faults() == []
        project.replace(test, assertion, "")
        assert project.faults() == [("orphan", recording)]

    def test_handed_to_a_package_may_still_be_read(self, tmp_path, fixture, test, assertion, recording):
        project = Copy(tmp_path, fixture)
        project.replace(test, assertion, "require('some-package')(t);")
        assert project.faults() == []

    def test_with_no_recording_is_missing(self, tmp_path, fixture, test, assertion, recording):
        project = Copy(tmp_path, fixture)
        project.remove(recording)
        if fixture == "ava-reports":
            project.remove("test/snapshots/report.js.snap")
        assert set(project.faults()) == {("missing", test)}


@pytest.mark.parametrize(
    ("fixture", "test", "recording"),
    [
        ("ava-reports", "src/beside.test.js", "src/beside.test.js.md"),
        ("node-test-keys", "test/keys.test.js", "test/keys.test.js.snapshot"),
        ("tap-keys", "test/keys.js", "tap-snapshots/test/keys.js.test.cjs"),
        (
            "playwright-screenshots-and-aria",
            "e2e/indirect.spec.ts",
            "e2e/indirect.spec.ts-snapshots/blank-page-light-linux.png",
        ),
    ],
)
def test_recordings_of_a_deleted_test_are_orphans(tmp_path, fixture, test, recording):
    project = Copy(tmp_path, fixture)
    project.remove(test)
    project.write("index.js", "")
    assert set(project.faults()) == {("orphan", recording)}


@pytest.mark.parametrize(
    ("fixture", "script", "updates"),
    [
        ("playwright-default-paths", "playwright test -u", True),
        ("playwright-default-paths", "playwright test --update-snapshots=changed", True),
        ("playwright-default-paths", "playwright test -u missing", True),
        ("playwright-default-paths", "playwright test --update-snapshots none", False),
        ("playwright-default-paths", "playwright test --update-snapshots=none", False),
        ("playwright-default-paths", "playwright test --ui", False),
        ("node-test-keys", "node --test --test-update-snapshots", True),
        ("node-test-keys", "node --test", False),
        ("bun-keys", "bun test --update-snapshots", True),
        ("bun-keys", "bun update -u && bun test", False),
        ("deno-keys", "deno test -A -- --update", True),
        ("deno-keys", "deno test -A", False),
        ("tap-keys", "TAP_SNAPSHOT=1 tap", True),
        ("tap-keys", "npm run snap", True),
        ("tap-keys", "tap", False),
        ("ava-reports", "ava -u", False),
        ("jest-image-snapshot-configured", "jest -u", True),
    ],
)
def test_the_test_script(tmp_path, fixture, script, updates):
    project = Copy(tmp_path, fixture)
    project.manifest(scripts={"test": script, "snap": "tap"})
    assert project.faults() == [("self-updating", "package.json")] * updates


@pytest.mark.parametrize(
    ("mode", "version", "updates"),
    [
        ("'all'", "^1.50.0", True),
        ("'missing'", "^1.64.0", True),
        ("'missing'", "^1.60.0", False),
        ("process.env.CI ? 'none' : 'all'", "^1.64.0", False),
    ],
)
def test_playwright_update_mode(tmp_path, mode, version, updates):
    project = Copy(tmp_path, "playwright-default-paths")
    project.manifest(devDependencies={"@playwright/test": version})
    project.replace("playwright.config.ts", "testDir", f"updateSnapshots: {mode}, testDir")
    assert project.faults() == [("self-updating", "playwright.config.ts")] * updates


@pytest.mark.parametrize(
    ("fixture", "path", "content"),
    [
        ("tap-keys", ".taprc", "jobs: 1\r\nsnapshot: true\r\n"),
        ("tap-keys", "package.json", '{"tap": {"snapshot": true}}'),
        ("deno-keys", "deno.json", '{"tasks": {"test": "deno test -u"}}'),
    ],
)
def test_a_config_that_updates(tmp_path, fixture, path, content):
    project = Copy(tmp_path, fixture)
    project.write(path, content)
    assert project.faults() == [("self-updating", path)]


@pytest.mark.parametrize(
    ("fixture", "mints"),
    [("ava-reports", True), ("bun-keys", True), ("tap-keys", False), ("playwright-default-paths", False)],
)
def test_silent_mint(tmp_path, fixture, mints):
    project = Copy(tmp_path, fixture)
    project.write("snapsize.toml", '[rules]\noversize = "off"\nsilent-mint = "error"\n')
    assert project.faults() == [("silent-mint", "package.json")] * mints


@pytest.mark.parametrize(
    ("fixture", "test", "module", "kept", "lost"),
    [
        ("ava-reports", "src/beside.test.js", "ava", "src/beside.test.js.md", "t.snapshot('t6 only');"),
        (
            "playwright-default-paths",
            "e2e/shop/cart.spec.ts",
            "@playwright/test",
            "e2e/shop/cart.spec.ts-snapshots/between-linux.txt",
            "expect('t11').toMatchSnapshot();",
        ),
    ],
)
def test_a_test_function_from_another_package(tmp_path, fixture, test, module, kept, lost):
    project = Copy(tmp_path, fixture)
    project.replace(test, f"'{module}'", "'some-package'")
    assert [each.sites[0].location.path for each in project.report().recordings if each.path == kept] == [
        test
    ]
    project.replace(test, lost, "")
    assert project.faults() == []


@pytest.mark.parametrize("name", ["counters-1-light-darwin.png", "counters-1-another-project-linux.png"])
def test_playwright_files_of_other_machines_and_configs_are_no_orphans(tmp_path, name):
    project = Copy(tmp_path, "playwright-screenshots-and-aria")
    project.write(f"{MENU}-snapshots/{name}", "")
    assert project.faults() == []


def test_playwright_suffix_may_be_replaced(tmp_path):
    project = Copy(tmp_path, "playwright-screenshots-and-aria")
    project.replace(
        MENU,
        "test.describe(",
        "test.beforeEach(({}, info) => { info.snapshotSuffix = ''; });\ntest.describe(",
    )
    folder = project.root / f"{MENU}-snapshots"
    (folder / "counters-1-light-linux.png").rename(folder / "counters-1-light.png")
    assert project.faults() == []


def test_playwright_project_that_ignores_snapshots_misses_none(tmp_path):
    project = Copy(tmp_path, "playwright-screenshots-and-aria")
    project.replace("playwright.config.ts", "testDir", "ignoreSnapshots: !process.env.CI, testDir")
    project.remove(f"{MENU}-snapshots/counters-1-light-linux.png")
    assert project.faults() == []


def test_ava_values_with_no_report_cannot_be_measured(tmp_path):
    project = Copy(tmp_path, "ava-reports")
    project.remove("src/beside.test.js.md")
    assert project.faults() == [("unmeasurable", "src/beside.test.js")]


def test_a_failed_browser_test_leaves_no_orphan(tmp_path):
    project = Copy(tmp_path, "vitest-browser-matchers")
    project.write(f"{SHOTS}/menu-is-open-1.png", "")
    assert project.faults() == []


def test_a_matcher_that_uses_up_keys_by_itself(tmp_path):
    project = Copy(tmp_path, "jest-image-snapshot-names")
    project.write(
        "vendored.js",
        "exports.toMatchImageSnapshot = function () { this.snapshotState._counters.set(name, 1); };",
    )
    project.replace("test/logoView.test.js", "'jest-image-snapshot'", "'../vendored'")
    assert "missing" not in dict(project.faults())


@pytest.mark.parametrize(
    "fixture",
    [
        "...require('some-package').fixtures,",
        "other: require('some-package').fixture,",
        "other: async ({ page }, use) => use(require('some-package').wrap(page)),",
    ],
)
def test_a_fixture_from_a_package_may_read_a_file(tmp_path, fixture):
    project = Copy(tmp_path, "playwright-screenshots-and-aria")
    project.replace("e2e/fixtures.ts", "  shoot: async", f"  {fixture}\n  shoot: async")
    project.replace("e2e/indirect.spec.ts", "{ shoot }", "{ other }")
    project.replace("e2e/indirect.spec.ts", "shoot('blank page')", "other.check()")
    assert project.faults() == []


def test_node_pools_moved_by_a_file_that_no_script_names(tmp_path):
    project = Copy(tmp_path, "node-test-moved-pools")
    project.manifest(scripts={"test": "node run-tests.js"})
    pools = {each.path for each in project.report().recordings if each.sites}
    assert pools == {"test/own.test.js.own", "test/pools/preloaded.test.js.cjs"}


def test_node_pools_moved_to_a_run_time_path_are_still_measured(tmp_path):
    project = Copy(tmp_path, "node-test-moved-pools")
    project.replace("setup.js", ".cjs", ".${process.env.SUFFIX}")
    assert "test/pools/preloaded.test.js.cjs" in {each.path for each in project.report().recordings}
    assert project.faults() == []
    project.replace("setup.js", "basename(file)", "process.env.NAME")
    assert set(project.faults()) == {("unmeasurable", "test/preloaded.test.js")}


def test_deno_pool_for_each_platform(tmp_path):
    project = Copy(tmp_path, "deno-keys")
    name = "`pools/${import.meta.url.split('/').at(-1)}.${Deno.build.os}`"
    project.replace("library.test.ts", "'pools/own.snap'", name)
    (project.root / "pools/own.snap").rename(project.root / "pools/library.test.ts.windows")
    assert "pools/library.test.ts.windows" in {
        each.path for each in project.report().recordings if each.sites
    }
    assert project.faults() == []


def test_a_tagged_template_may_hold_malformed_escapes(tmp_path):
    project = Copy(tmp_path, "ava-reports")
    project.replace("src/beside.test.js", "'t6 only'", r"String.raw`/\u{XYZ}/ \u{ \xZ \\u{}`")
    assert project.faults() == []
