"""A path is what its variables hold where it is used, and is unknown if they may hold something else."""

import pytest
import python_scenes as python
from scenes import TEST, files_read, rules, scan

from snapsize.resolve import paths, text
from snapsize.resolve.pattern import Pattern
from snapsize.resolve.regex import harmless
from snapsize.resolve.values import Named, Number

INLINE = "expect(1).toMatchInlineSnapshot(`1`)"
FILES = {f"t/out/{name}.txt": "x" for name in ("a", "b", "ab")}
MODULES = {"t/on.ts": "export const on = true;", "t/mocked.ts": "export default 'a';"}
PRELUDE = "import { on } from './on'; import mocked from './mocked'; vi.mock('./mocked');\n"


def run(folder, setup, name, files):
    test = f"test('a', () => {{ {setup}\nexpect(1).toMatchFileSnapshot(`out/${{{name}}}.txt`); }});"
    return scan(folder, {TEST: PRELUDE + test} | files | MODULES)


@pytest.mark.parametrize(
    ("setup", "name", "expected"),
    [
        ("go().x.y = 1;", "'a'", ["a"]),
        ("class A {} const o = new A(); if (!o) throw 1; o.x = 'b';", "o.x", ["b"]),
        ("class A { f() { let s = ''; for (const c of 'ab') s += c; return s; } }", "new A().f()", ["ab"]),
        ("const f = () => { if (on) return 'a'; return 'b'; };", "f()", ["a"]),
        (f"const f = () => {{ {INLINE}; if (go()) return 'a'; return 'b'; }};", "f()", ["a", "b"]),
        (
            "const f = () => { if (go()) { const x = 'a'; return () => x; } return () => 'b'; };",
            "f()()",
            ["a", "b"],
        ),
        ("const v = `1`; let n = 'a'; n = 'b'; expect(1).toMatchInlineSnapshot(v);", "n", ["b"]),
        ("const n = 'a'; { const n = 'b'; }", "n", ["a"]),
        ("", "9007199254740992 + 1 === 9007199254740992 ? 'a' : 'b'", ["a", "b"]),
        ("let n = 'a'; for (const x of more()) { let n = 'b'; }", "n", ["a"]),
    ],
)
def test_each_possible_value_and_no_other(tmp_path, setup, name, expected):
    report = run(tmp_path, setup, name, FILES)
    assert (files_read(report), rules(report)) == ([f"t/out/{each}.txt" for each in expected], [])


@pytest.mark.parametrize(
    ("setup", "name"),
    [
        ("", "mocked"),
        ("", "String(expect)"),
        ("class A { f() { return super.x; } } const o = { f: new A().f };", "o.f()"),
        (f"const o = {{ x: 1 }}; const f = () => o; f()[go()] = () => {INLINE};", "o.y"),
        ("let n = 'a'; later(() => { n = 'b'; }); if (n) {}", "n"),
        ("const o = ['a', 'b']; o.reverse();", "o[0]"),
    ],
)
def test_a_value_that_is_not_proven(tmp_path, setup, name):
    assert rules(run(tmp_path, setup, name, {})) == ["unmeasurable"]


def test_an_inline_literal_that_may_be_replaced_is_not_measured(tmp_path):
    source = """let v = `1`; later(() => { v = other(); }); const o = { v };
    test('a', () => expect(1).toMatchInlineSnapshot(o.v));"""
    assert rules(scan(tmp_path, {TEST: source})) == ["unmeasurable"]


def in_python(folder, setup, files):
    source = f"from inline_snapshot import external_file\n{setup}\n"
    source += "def test_a():\n    external_file(f'out/{name()}.txt')\n"
    return python.scan(folder, {python.TEST: source} | files)


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        ("def name():\n b = 'b'\n return f'a{b}'", "ab"),
        ("class A(dict): x = 'a'\ndef name():\n o = A()\n if o: pass\n o['x'] = 'b'\n return o.x", "a"),
    ],
)
def test_a_proven_value_in_python(tmp_path, setup, expected):
    assert files_read(in_python(tmp_path, setup, FILES)) == [f"t/out/{expected}.txt"]


@pytest.mark.parametrize(
    "setup",
    [
        "def name(): return 'a'\nfor n in more():\n def name(): return 'b'",
        "from os import sep\nfor n in more(): sep = n\ndef name(): return 'a' + sep",
    ],
)
def test_a_definition_that_a_loop_may_replace_is_not_proven(tmp_path, setup):
    assert rules(in_python(tmp_path, setup, {})) == ["unmeasurable"]


def test_what_is_sent_to_a_generator_is_not_known(tmp_path):
    source = """
    from inline_snapshot import external_file
    def g():
        sent = yield
        external_file(f'out/{sent}.txt')
    def test_a(): drive(g())
    """
    assert rules(python.scan(tmp_path, {python.TEST: source})) == ["unmeasurable"]


def test_the_holes_in_a_path_keep_their_places():
    path = paths.joined(Named("folder"), "x", text.concat(Named("title"), "-", Number(1, 2)))
    assert text.shown(path) == "${folder}/x/${title}-${counter}"


@pytest.mark.parametrize("pattern", ["a)|b", "a))"])
def test_an_unbalanced_regular_expression_is_not_used(pattern):
    assert harmless(pattern, "a") is None


def test_a_hole_before_a_counter_may_be_empty():
    assert Pattern(text.concat(Named("title"), Number(1, 20))).counts("12") == [12]


@pytest.mark.parametrize(("change", "is_missing"), [("pass", True), ("Own.snapshot_dirname = go()", False)])
def test_a_folder_that_is_replaced_on_its_class_is_not_known(tmp_path, change, is_missing):
    source = f"""
    from syrupy.extensions.amber import AmberSnapshotExtension
    class Own(AmberSnapshotExtension): snapshot_dirname = 'own'
    def configure(): {change}
    def test_a(snapshot): assert 1 == snapshot(extension_class=Own)
    """
    assert ("missing" in rules(python.scan(tmp_path, {python.TEST: source}))) == is_missing
