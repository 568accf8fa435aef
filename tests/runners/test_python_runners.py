"""What each Python library records, beyond the conformance cases."""

import pytest
from python_scenes import POOL, TEST, amber, manifest, scan
from scenes import VITEST, blamed, faults, files_read, rules

from snapsize.resolve.python.language import Python

INLINE = "from inline_snapshot import Is, snapshot\n"


def inline(report):
    return [(each.line, each.lines) for each in report.recordings if each.kind == "inline"]


@pytest.mark.parametrize(
    ("value", "lines"),
    [
        ("-1", 1),
        ("Colour.RED", 1),
        ("ValueError", 1),
        ("datetime.date(\n2020, 1, 1\n)", 3),
        ("Model[int](\na=IsStr() | None)", 2),
        ("LITERAL", 2),
        ("local", 3),
        ("render()", None),
        ("given", None),
        ("'a' + given", None),
        ("[each for each in given]", None),
        ("[Is(given)]", None),
        ("{'a': f'{given}'}", None),
    ],
)
def test_inline_values(tmp_path, value, lines):
    body = f"def test_a(given):\n    local = 'a\\nb\\nc'\n    assert 1 == snapshot({value})\n"
    report = scan(tmp_path, {TEST: INLINE + "LITERAL = [\n1]\nlocal = 'outer'\n" + body})
    assert [size for _, size in inline(report)] == [lines]
    assert rules(report) == ([] if lines else ["unmeasurable"])


APP = """
import enum
class HTTP(enum.Flag):
    GET = 1
    PUT = 2
class URL: pass
class SETTINGS:
    BODY = render()
TEXT = render()
"""


@pytest.mark.parametrize(
    ("value", "lines"),
    [
        ("HTTP.GET", 1),
        ("app.HTTP.GET", 1),
        ("HTTP.GET | HTTP.PUT", 1),
        ("URL", 1),
        ("installed.TLS.V1", 1),
        ("TEXT", None),
        ("SETTINGS.BODY", None),
        ("installed.BODY", None),
    ],
)
def test_a_name_in_capitals(tmp_path, value, lines):
    head = INLINE + "import app, installed\nfrom app import HTTP, SETTINGS, TEXT, URL\n"
    report = scan(tmp_path, {TEST: head + f"def test_a(): assert 1 == snapshot({value})", "app.py": APP})
    assert [size for _, size in inline(report)] == [lines]
    assert rules(report) == ([] if lines else ["unmeasurable"])


@pytest.mark.parametrize(
    "source",
    [
        "def helper(): return snapshot(1)",
        "class Uncollected:\n    def check(self): assert 1 == snapshot(1)",
        "check = lambda: snapshot(1)",
        "def test_a():\n    return\n    assert 1 == snapshot(1)",
        "def test_a(a):\n    for _ in []: a.b = snapshot(1)",
        "def test_a(a=snapshot(1)): pass",
        "if False:\n    def test_a(): assert 1 == snapshot(1)",
        "async def test_a():\n    async with a() as b:\n        assert await b == snapshot(1), 'snapshot'",
    ],
)
def test_an_inline_value_is_measured_wherever_it_stands(tmp_path, source):
    line = 1 + next(n for n, text in enumerate(source.split("\n"), 1) if "snapshot(" in text)
    assert inline(scan(tmp_path, {TEST: INLINE + source})) == [(line, 1)]


@pytest.mark.parametrize(
    "source",
    [
        "def test_a():\n    snapshot = take\n    assert 1 == snapshot(1)",
        "def test_a(db):\n    assert db.snapshot(1) == take(snapshot=2)  # snapshot(3)",
    ],
)
def test_a_namesake_is_no_site(tmp_path, source):
    assert scan(tmp_path, {TEST: INLINE + source}).recordings == []


def test_a_re_export_with_a_stand_in(tmp_path):
    shim = (
        "if real():\n    from inline_snapshot import snapshot\nelse:\n    def snapshot(value): return value"
    )
    files = {"t/shim.py": shim, TEST: "from .shim import snapshot\ndef test_a(): assert 1 == snapshot(1)"}
    assert inline(scan(tmp_path, files)) == [(2, 1)]


def test_source_that_uses_the_word_is_not_parsed(tmp_path, monkeypatch):
    parsed, parse = [], Python.parse
    monkeypatch.setattr(Python, "parse", lambda *given: parsed.append(given[1]) or parse(*given))
    files = {
        "volumes.py": "def restore(volume, snapshot):\n    return volume == snapshot",
        TEST: "import volumes\ndef test_a(snapshot): assert volumes.restore(1, 1) == snapshot",
        POOL: amber("test_a"),
    }
    assert blamed(scan(tmp_path, files, jobs=1)) == {"test_a": [2]}
    assert parsed == [TEST]


def test_a_verifiable_value_chooses_its_extension(tmp_path):
    path = "t/test_a.test_a.approved.md"
    report = scan(
        tmp_path, {TEST: "from approvaltests import verify\ndef test_a(): verify(table())", path: "x"}
    )
    assert (files_read(report), rules(report)) == ([path], [])


def test_unknown_arguments_are_not_taken_for_a_namer(tmp_path):
    path = "t/test_a.test_a.approved.txt"
    source = "from approvaltests import verify\ndef test_a(): verify(*given(), options=None)"
    report = scan(tmp_path, {TEST: source, path: "x"})
    assert (files_read(report), rules(report)) == ([path], [])


@pytest.mark.parametrize(("package", "found"), [("approvaltests", []), ("helpers", ["unmeasurable"])])
def test_the_source_of_a_library_itself_asserts_nothing(tmp_path, package, found):
    source = "from approvaltests.approvals import verify\ndef verify_as(x, namer): verify(x, namer=namer)"
    report = scan(tmp_path, {f"{package}/__init__.py": "", f"{package}/more.py": source})
    assert rules(report) == found


def test_an_extension_chosen_in_a_branch(tmp_path):
    source = """
        def check(regression, resolved):
            if resolved:
                extension = ".resolved.xml"
            else:
                extension = ".xml"
            regression.check("", extension=extension)
        def test_a(file_regression): check(file_regression, True)
    """
    report = scan(tmp_path, {TEST: source, "t/test_a/test_a.resolved.xml": "x"})
    assert (files_read(report), rules(report)) == (["t/test_a/test_a.resolved.xml"], [])


USES = {
    "syrupy": {TEST: "def test_a(snapshot): assert 1 == snapshot", POOL: amber("test_a")},
    "regressions": {
        TEST: "def test_a(data_regression): data_regression.check({})",
        "t/test_a/test_a.yml": "{}",
    },
    "expecttest": {TEST: "from expecttest import Expect\ndef test_a(): Expect('a')"},
    "inline": {TEST: INLINE + "def test_a(): assert 1 == snapshot(1)"},
}


@pytest.mark.parametrize(
    ("use", "name", "config", "line"),
    [
        ("syrupy", "pyproject.toml", "[tool.pytest]\naddopts = ['-q', '--snapshot-update']", 2),
        ("syrupy", "pytest.ini", "[pytest]\n# --snapshot-update\naddopts =\n  -q\n  --snapshot-update", 5),
        ("syrupy", "setup.cfg", "[tool:pytest]\naddopts = --snapshot-update-new-only", 2),
        ("syrupy", "tox.ini", "[pytest]\naddopts = --snapshot-warn-unused", None),
        ("syrupy", "tox.ini", "[other]\naddopts = --snapshot-update", None),
        ("regressions", "pytest.toml", "[pytest]\naddopts = ['--regen-all']", 2),
        ("regressions", "pytest.ini", "[pytest]\naddopts = --force-regen", None),
        ("expecttest", "pytest.ini", "[pytest]\nenv =\n  EXPECTTEST_ACCEPT=0", 3),
        ("inline", "pytest.ini", "[pytest]\naddopts = --inline-snapshot=fix", None),
    ],
)
def test_self_updating(tmp_path, use, name, config, line):
    report = scan(tmp_path, USES[use] | {"pyproject.toml": ""} | {name: config})
    assert faults(report) == ([("self-updating", name, line)] if line else [])


def test_silent_mint_and_a_class_that_always_updates(tmp_path):
    source = """
        import snapshottest
        class A(snapshottest.TestCase):
            snapshot_should_update = True
            def test_a(self): self.assertMatchSnapshot(1)
    """
    files = {
        TEST: source,
        "t/snapshots/snap_test_a.py": "snapshots['A::test_a 1'] = 1\n",
        "pyproject.toml": manifest("snapshottest"),
        "snapsize.toml": "[rules]\nsilent-mint = 'error'",
    }
    assert faults(scan(tmp_path, files)) == [("self-updating", TEST, 3), ("silent-mint", "pyproject.toml", 1)]


def test_configured_matchers(tmp_path):
    source = """
        from golden import same_as_file, same_as_stored
        def test_a(page):
            same_as_file(page, "out/a.html")
            page.same_as_text(page, "one\\ntwo")
            same_as_stored(page)
    """
    settings = "[matchers]\nsame_as_file = 'file'\nsame_as_text = 'inline'\nsame_as_stored = 'pooled'"
    report = scan(
        tmp_path, {TEST: source, "t/out/a.html": "x", POOL: amber("test_a"), "snapsize.toml": settings}
    )
    assert (files_read(report), inline(report), blamed(report)) == (
        ["t/out/a.html"],
        [(4, 2)],
        {"test_a": [5]},
    )
    assert rules(report) == []


def test_both_languages_in_one_report(tmp_path):
    web = {
        "web/package.json": VITEST,
        "web/a.test.js": "test('a', () => expect(1).toMatchInlineSnapshot(`1`))",
    }
    report = scan(tmp_path, USES["syrupy"] | web)
    assert {site.runner for each in report.recordings for site in each.sites} == {"syrupy", "vitest"}


def test_source_as_people_save_it(tmp_path):
    source = "\ufefffrom inline_snapshot import (\n  snapshot,  # (é)\n)\ndef test_é():\n snapshot([\n1])"
    assert inline(scan(tmp_path, {"t é/test_a.py": source.replace("\n", "\r\n") + "\r\n"})) == [(5, 2)]
