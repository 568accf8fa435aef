"""In Python, `missing` and `orphan` are reported when proven, and only then."""

import pytest
from python_scenes import POOL, TEST, amber, manifest, scan
from scenes import blamed, faults, rules

KEPT = "import pytest\ndef test_kept(snapshot): assert 1 == snapshot\n"
NEW = "def test_new(snapshot): assert 1 == snapshot\n"
CONFTEST = "t/conftest.py"


@pytest.mark.parametrize(
    "source",
    [
        NEW,
        "class TestA:\n    def test_a(self, snapshot, tmp_path): assert 1 == snapshot",
        "@pytest.mark.parametrize('n', [1])\ndef test_a(n, snapshot): assert n == snapshot(name='x')",
        "from inline_snapshot import snapshot as s\ndef test_a(): assert 1 == s()",
        "from inline_snapshot import external\ndef test_a(): assert 1 == external('uuid:gone.txt')",
        "from approvaltests import verify\ndef test_a(): verify(1)",
        "def test_a(data_regression): data_regression.check({})",
    ],
)
def test_missing(tmp_path, source):
    report = scan(tmp_path, {TEST: KEPT + source, POOL: amber("test_kept")})
    assert faults(report) == [("missing", TEST, len((KEPT + source).splitlines()))]


@pytest.mark.parametrize(
    ("source", "more"),
    [
        ("@pytest.mark.skip\n" + NEW, {}),
        ("@pytest.mark.skipif(slow(), reason='')\n" + NEW, {}),
        ("pytestmark = [pytest.mark.xfail]\n" + NEW, {}),
        ("pytest.importorskip('x')\n" + NEW, {}),
        ("@unknown\n" + NEW, {}),
        ("@pytest.mark.repeat(2)\n" + NEW, {}),
        ("if flag:\n    " + NEW, {}),
        (NEW + "test_new.__test__ = False", {}),
        ("class Base:\n    def test_a(self, snapshot): assert 1 == snapshot", {}),
        ("def test_a(snapshot, browser): assert 1 == snapshot", {}),
        ("async def test_a(snapshot): assert 1 == snapshot", {}),
        ("def test_a(snapshot):\n    if flag(): assert 1 == snapshot", {}),
        ("def test_a(snapshot):\n    if flag(): return\n    assert 1 == snapshot", {}),
        ("@pytest.mark.parametrize('n', [])\ndef test_a(n, snapshot): assert n == snapshot", {}),
        (
            "from gates import need\ndef test_a(snapshot):\n    need()\n    assert 1 == snapshot",
            {"t/gates.py": "import pytest\ndef need():\n    if off(): pytest.skip()"},
        ),
        (
            "def test_a(snapshot, gpu): assert 1 == snapshot",
            {CONFTEST: "import pytest\n@pytest.fixture\ndef gpu(): pytest.skip()"},
        ),
        ("def setup_module(): pytest.skip()\n" + NEW, {}),
        (NEW, {CONFTEST: "collect_ignore = ['test_a.py']"}),
        (NEW, {CONFTEST: "def pytest_collection_modifyitems(items):\n    items[:] = []"}),
        (NEW, {"pyproject.toml": manifest("syrupy", pytest="testpaths = ['other']")}),
        (NEW, {"pyproject.toml": manifest("syrupy", pytest="addopts = '--ignore=t'")}),
        (NEW, {"pyproject.toml": "[tool.pytest.ini_options\n"}),
    ],
)
def test_not_proven_missing(tmp_path, source, more):
    assert faults(scan(tmp_path, {TEST: KEPT + source, POOL: amber("test_kept")} | more)) == []


def test_a_fixture_that_no_known_library_supplies_misses_nothing(tmp_path):
    assert rules(scan(tmp_path / "a", {TEST: NEW})) == ["missing"]
    assert rules(scan(tmp_path / "b", {TEST: NEW, "pyproject.toml": manifest()})) == []


@pytest.mark.parametrize(
    ("source", "key"),
    [
        ("", "test_a"),
        ("", "test_kept.1"),
        ("def test_a(snapshot): assert len('a') == 1", "test_a"),
        ("import app\ndef test_a(snapshot): app.run()", "test_a"),
    ],
)
def test_orphan(tmp_path, source, key):
    report = scan(tmp_path, {TEST: KEPT + source, POOL: amber("test_kept", key)})
    assert faults(report) == [("orphan", POOL, 5)]


@pytest.mark.parametrize(
    ("source", "key", "more"),
    [
        ("import lib\ndef test_a(snapshot): lib.check(snapshot)", "test_a[x]", {}),
        ("import lib\ndef test_a(snapshot): lib.check({'s': [snapshot]})", "test_a.3", {}),
        ("def test_a(snapshot, box): box.held = snapshot", "test_a", {}),
        ("def test_a(request): request.getfixturevalue(name())", "test_a", {}),
        ("import lib\ndef test_a(request): lib.check(request)", "test_a", {}),
        ("def test_a(screenshot): assert screenshot('first')", "test_a[first]", {}),
        ("import lib\nclass TestA(lib.Suite): pass", "TestA.test_b", {}),
        ("from lib import test_a", "test_a", {}),
        ("from lib import *", "test_a", {}),
        ("import lib\nlib.scenarios('a.feature')", "test_a", {}),
        ("globals()['test_a'] = make()", "test_a", {}),
        ("def f():\n    '''>>> getfixture('snapshot') == 1'''", "f", {}),
        ("def describe_a():\n    def it_b(snapshot): assert 1 == snapshot", "describe_a.it_b", {}),
        ("def test_a(snapshot, browser): assert 1 == snapshot", "test_a[firefox]", {}),
        ("", "test_a", {CONFTEST: "def pytest_collect_file(parent, file_path): pass"}),
        ("", "test_a", {CONFTEST: "def broken(:\n"}),
    ],
)
def test_not_proven_orphan(tmp_path, source, key, more):
    assert rules(scan(tmp_path, {TEST: KEPT + source, POOL: amber("test_kept", key)} | more)) == []


def test_only_the_files_of_a_test_that_is_gone_are_orphans(tmp_path):
    source = "import lib\ndef test_a(screenshot): lib.check(screenshot('x'))\n"
    for name in ("__snapshots__/test_a/{}[x].svg", "test_a.{}.approved.txt"):
        for test, expected in (("test_a", []), ("test_gone", ["orphan"])):
            files = {TEST: source, "t/" + name.format(test): "x"}
            assert rules(scan(tmp_path / f"{test}-{name[-3:]}", files)) == expected


def test_rows_from_either_of_two_lists_are_not_duplicates(tmp_path):
    source = """
        import pytest
        @pytest.fixture(params=["a"] if flag() else ["a", "b"])
        def store(request): return request.param
        def test_a(store, snapshot): assert 1 == snapshot
    """
    report = scan(tmp_path, {TEST: source, POOL: amber("test_a[a]")})
    assert (blamed(report), rules(report)) == ({"test_a[a]": [4]}, [])


def test_a_teardown_is_counted_after_its_test(tmp_path):
    conftest = """
        import pytest
        @pytest.fixture(autouse=True)
        def log(snapshot):
            assert "before" == snapshot
            yield
            assert "after" == snapshot
    """
    files = {CONFTEST: conftest, TEST: NEW, POOL: amber("test_new", "test_new.1", "test_new.2")}
    assert blamed(scan(tmp_path, files)) == {"test_new": [4], "test_new.1": [1], "test_new.2": [6]}


def test_a_fixture_stored_on_a_test_case_of_another_file(tmp_path):
    files = {
        CONFTEST: "import pytest\n@pytest.fixture\ndef keep(request, snapshot): request.cls.gold = snapshot",
        "t/base.py": """
            import pytest, unittest
            @pytest.mark.usefixtures("keep")
            class Base(unittest.TestCase):
                def check(self, value):
                    self.assertEqual(value, self.gold)
        """,
        TEST: "from base import Base\nclass A(Base):\n def test_a(self):\n  self.check(1)\n  self.check(2)",
        POOL: amber("A.test_a", "A.test_a.1"),
    }
    report = scan(tmp_path, files)
    assert (blamed(report), rules(report)) == ({"A.test_a": [4], "A.test_a.1": [5]}, [])


def test_only_the_left_side_of_a_comparison_asserts(tmp_path):
    report = scan(
        tmp_path, {TEST: "def test_a(snapshot): assert snapshot == snapshot", POOL: amber("test_a")}
    )
    assert (blamed(report), rules(report)) == ({"test_a": [1]}, [])


def test_broken_source_and_a_malformed_pool_leave_the_rest_measured(tmp_path):
    files = {
        TEST: KEPT,
        POOL: amber("test_kept") + "stray\n",
        "t/test_b.py": "from inline_snapshot import snapshot\ndef test_b(:\n    assert 1 == snapshot(1)\n",
        "t/test_c.py": "from inline_snapshot import snapshot\ndef test_c(): assert 1 == snapshot(1)\n",
    }
    report = scan(tmp_path, files)
    assert faults(report) == [("unmeasurable", POOL, 5), ("unmeasurable", "t/test_b.py", 2)]
    assert "t/test_c.py" in {each.path for each in report.recordings}
