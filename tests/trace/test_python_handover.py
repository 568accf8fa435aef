"""A way to assert that reaches a test from elsewhere: a hook, a fixture, a mark or a call that imports."""

import pytest
from python_scenes import POOL, TEST, amber, scan
from scenes import files_read, rules

HELPER = """
from inline_snapshot import external_file
def checker(folder):
    def check(name): assert 1 == external_file(f"{folder}/{name}.txt")
    return check
class Harness:
    def __init__(self, folder): self.folder = folder
    def check(self, name): assert 1 == external_file(f"{self.folder}/{name}.txt")
class Base:
    def setup_method(self): self.inherited = checker("g")
"""
OTHER_TEST = """
import pytest, unittest
def test_small():
    checker("g")("small")
    Harness("g").check("small")
"""
HANDOVERS = {
    "setup_method": """
class TestA:
    def setup_method(self): self.c = checker("g")
    def test_a(self): self.c("big")""",
    "an object": """
class TestA:
    def setup_method(self): self.h = Harness("g")
    def test_a(self): self.h.check("big")""",
    "setup_class": """
class TestA:
    @classmethod
    def setup_class(cls): cls.c = Harness("g")
    def test_a(self): self.c.check("big")""",
    "setUp": """
class A(unittest.TestCase):
    def setUp(self): self.c = checker("g")
    def go(self, name): self.c(name)
    def test_a(self): self.go("big")""",
    "a base class": """
class TestA(Base):
    def test_a(self): self.inherited("big")""",
    "a fixture of the class": """
class TestA:
    @pytest.fixture(autouse=True)
    def prepare(self): self.c = checker("g")
    def test_a(self): self.c("big")""",
    "request.cls": """
@pytest.fixture(autouse=True)
def prepare(request): request.cls.h = Harness("g")
class TestA:
    def test_a(self): self.h.check("big")""",
    "a renamed fixture": """
@pytest.fixture(name="c")
def prepare(): return checker("g")
def test_a(c): c("big")""",
    "a global": """
c = None
def setup_module():
    global c
    c = checker("g")
def test_a(): c("big")""",
    "a nonlocal": """
def test_a():
    c = None
    def prepare():
        nonlocal c
        c = checker("g")
    prepare()
    c("big")""",
    "a parameter": """
@pytest.mark.parametrize("c", [pytest.param(checker("g"))])
def test_a(c): c("big")""",
    "a parameter of the class": """
@pytest.mark.parametrize("c", [checker("g")])
class TestA:
    def test_a(self, c): c("big")""",
    "pytestmark": """
pytestmark = pytest.mark.parametrize("c", [checker("g")])
def test_a(c): c("big")""",
    "pytest_generate_tests": """
def pytest_generate_tests(metafunc): metafunc.parametrize("c", [checker("g")])
def test_a(c): c("big")""",
}


@pytest.mark.parametrize("imported", [False, True])
@pytest.mark.parametrize("name", HANDOVERS)
def test_a_harness_is_followed_though_another_test_reaches_it(tmp_path, name, imported):
    head = "from helper import Base, Harness, checker" if imported else HELPER
    files = {TEST: head + OTHER_TEST + HANDOVERS[name], "t/g/small.txt": "x", "t/g/big.txt": "x"}
    report = scan(tmp_path, files | ({"t/helper.py": HELPER} if imported else {}))
    assert (files_read(report), rules(report)) == (["t/g/big.txt", "t/g/small.txt"], [])


@pytest.mark.parametrize(
    "source",
    [
        "lib = pytest.importorskip('inline_snapshot')\ndef test_a(): lib.snapshot(1)",
        "lib = pytest.importorskip(modname='inline_snapshot', reason='r')\ndef test_a(): lib.snapshot(1)",
        "snapshot = importlib.import_module('inline_snapshot').snapshot\ndef test_a(): snapshot(1)",
        "def test_a():\n    lib = pytest.importorskip(\n'inline_snapshot')\n    lib.snapshot(1)",
        "helper = importlib.import_module('helper')\ndef test_a(): helper.same(1)",
    ],
)
def test_a_call_that_imports(tmp_path, source):
    helper = "from inline_snapshot import snapshot as same"
    report = scan(tmp_path, {TEST: "import importlib, pytest\n" + source, "t/helper.py": helper})
    assert ([(each.path, each.lines) for each in report.recordings], rules(report)) == ([(TEST, 1)], [])


FACTORY = """
import pytest
from pathlib import Path
from syrupy.extensions.single_file import SingleFileSnapshotExtension
def golden(folder):
    class Golden(SingleFileSnapshotExtension):
        file_extension = "txt"
        @classmethod
        def dirname(cls, *, test_location): return str(Path(__file__).parent / folder)
    return Golden
def derived():
    class Derived(golden("g")): pass
    return Derived
def folder(): return "g"
class Located(SingleFileSnapshotExtension):
    @classmethod
    def get_location(cls, *, test_location, index): return f"t/{folder()}/{test_location.testname}.txt"
@pytest.fixture
def gold(snapshot, request): return snapshot.use_extension(%s)
"""
USE = "def test_a(gold): assert 1 == gold"


@pytest.mark.parametrize(
    ("extension", "folder"),
    [
        ("golden('g')", "g"),
        ("derived()", "g"),
        ("Located", "g"),
        ("golden(request.module.__name__)", "test_a"),
    ],
)
def test_an_extension_that_a_function_makes(tmp_path, extension, folder):
    path = f"t/{folder}/test_a.txt"
    report = scan(tmp_path, {"t/conftest.py": FACTORY % extension, TEST: USE, path: "x"})
    assert (files_read(report), rules(report)) == ([path], [])


@pytest.mark.parametrize("extension", ["plugin.make('g')", "plugin.Extension"])
def test_an_extension_that_is_not_seen_never_passes_in_silence(tmp_path, extension):
    files = {"t/conftest.py": "import plugin" + FACTORY % extension, TEST: USE, "t/g/test_a.txt": "x"}
    [finding] = scan(tmp_path, files).findings
    assert finding.rule == "unmeasurable" and f"depends on `{extension}`" in finding.message


def test_an_installed_extension_that_records_in_the_usual_place(tmp_path):
    files = {
        "t/conftest.py": "import plugin" + FACTORY % "plugin.Extension",
        TEST: USE,
        POOL: amber("test_a"),
    }
    report = scan(tmp_path, files)
    assert ([each.key for each in report.recordings if each.sites], rules(report)) == (["test_a"], [])
