"""Hostile and odd trees, each scanned by a real process under a cap of 2 GiB and 20 seconds."""

import json
import os

import pytest
from capping import CAP, INLINE, capped, chain
from command_line import commit, git, write
from scenes import POOL, TEST, pool

from snapsize import limits

S = "expect(1).toMatchSnapshot();"
KEPT = f"test('kept', () => {{ {S} }});\n"


def reads(path, setup=""):
    return f"{setup}\ntest('a', () => expect(1).toMatchFileSnapshot({path}));"


NESTING = f"{limits.NESTING_DEPTH:,} levels of nesting"
PAST_A_LIMIT = {
    "source size": (KEPT + "/" * limits.SOURCE_BYTES, "limit"),
    "nested arrays": ("[" * 50_000 + INLINE[:-1] + "]" * 50_000, NESTING),
    "nested blocks": ("{" * 50_000 + INLINE + "}" * 50_000, NESTING),
    "nested callbacks": ("f(() => " * 5_000 + INLINE[:-1] + ")" * 5_000, "limit"),
    "long sum": (reads(" + ".join(["'a'"] * 20_000)), NESTING),
    "long chain of constants": (
        reads("a5000", chain("const a0 = 'x';", "const a{n} = a{m};", 5000)),
        NESTING,
    ),
    "doubled string": (reads("a60", chain("const a0 = 'x';", "const a{n} = a{m} + a{m};", 60)), "characters"),
    "doubled holes": (
        reads("a60", chain("const a0 = 'x' + f();", "const a{n} = a{m} + a{m};", 60)),
        "characters",
    ),
    "repeated string": (reads("'x'.repeat(1e12)"), "characters"),
    "doubled choices": (
        reads("a40", chain("const a0 = 'x';", "const a{n} = a{m} + (f() ? 'a' : 'b');", 40)),
        "values per",
    ),
    "doubled list": (
        reads("a60.join('')", chain("const a0 = [1];", "const a{n} = [...a{m}, ...a{m}];", 60)),
        "values per",
    ),
    "costly function": (
        reads("f40()", chain("const f0 = () => 'x';", "const f{n} = () => (f{m}() && f{m}());", 40)),
        "steps to fold",
    ),
    "deep wrappers": (
        chain(f"const f0 = () => {{ {S} }};", "const f{n} = () => f{m}();", 500) + "test('a', () => f500());",
        "nested calls",
    ),
    "doubled wrappers": (
        chain(f"const f0 = () => {{ {S} }};", "const f{n} = () => {{ f{m}(); f{m}(); }};", 60)
        + "test('a', () => f60());",
        "steps for one file",
    ),
    "nested loops": (
        "test('a', () => {" + "for (let i = 0; i < 9999; i++) " * 4 + S + "});",
        "steps for one file",
    ),
    "nested tables": (
        "const r = Array.from({ length: 999 });"
        + "describe.each(r)('a', () => " * 4
        + f"test('a', () => {{ {S} }})"
        + ")" * 4,
        "steps for one file",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit_is_unmeasurable_and_names_it(tmp_path, name):
    source, limit = PAST_A_LIMIT[name]
    findings = capped(tmp_path, {TEST: source})
    assert {rule for rule, _ in findings} == {"unmeasurable"}
    assert any(limit in message for _, message in findings), findings


HARMLESS = {
    "nested parentheses": "(" * 50_000 + INLINE[:-1] + ")" * 50_000,
    "import cycle": "import { a } from './a.test'; export const b = a; export const a = b;" + KEPT,
    "holes against a long key": "test("
    + " + ".join(["f() + 'a'"] * 200)
    + f" + 'b', () => {{ {S} }});"
    + KEPT,
    "a list that holds itself": "const a = [1]; a[0] = a; const o = {}; o.o = o;"
    + "test.each([[a, o]])('%j %s', () => expect(1).toMatchInlineSnapshot(`1`));"
    + KEPT,
    "many early exits": "test('x', () => {" + f"if (f()) return; {INLINE}" * 3000 + "});",
}


@pytest.mark.parametrize("name", HARMLESS)
def test_odd_source_is_measured(tmp_path, name):
    findings = capped(tmp_path, {TEST: HARMLESS[name], POOL: pool("kept 1", "a" * 5000 + " 1")})
    assert {rule for rule, _ in findings} <= {"orphan"}


def test_config_patterns_are_never_exponential(tmp_path):
    config = {
        "testMatch": ["**/" * 30 + "*a" * 30 + "b", "{a,b}" * 40],
        "testPathIgnorePatterns": ["(a+)+b", ".*" * 40 + "b"],
    }
    files = {"package.json": json.dumps({"jest": config}), "a/" * 20 + "a" * 100 + ".test.js": KEPT}
    assert capped(tmp_path, files) == []


@pytest.mark.parametrize("path", [POOL, "t/out.txt"])
def test_a_recording_larger_than_memory(tmp_path, path):
    write(tmp_path, {path: pool() + "exports[`kept 1`] = `\n" + "line\n" * 10_000})
    with open(tmp_path / path, "r+b") as file:
        file.seek(CAP + 2**20)
        file.write(b"\n`;\n")
    source = KEPT if path == POOL else reads("'out.txt'")
    assert [rule for rule, _ in capped(tmp_path, {TEST: source})] == ["oversize"]


LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 99999\n"
CONFLICT = "<<<<<<< ours\n{0}\n=======\n{0}\n>>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({TEST: KEPT, POOL: LFS}, "LFS"),
        ({TEST: reads("'out.txt'"), "t/out.txt": LFS}, "LFS"),
        ({TEST: KEPT, POOL: pool("kept 1")[:-4]}, "malformed"),
        ({POOL: pool("kept 1")[:-4]}, "malformed"),
        ({TEST: KEPT, POOL: pool() + CONFLICT.format("exports[`kept 1`] = `1`;")}, "conflict"),
        ({TEST: KEPT, POOL: "---\nsource: a.rs\n---\n"}, "not in the format"),
        ({TEST: f"test('a', () => {{ {INLINE}"}, "does not parse"),
        ({TEST: "test('a', () => expect(1).toMatchInlineSnapshot(`\n1\n"}, "does not parse"),
        (
            {TEST: "test('a', () => {\nexpect(1).toMatchInlineSnapshot(\n" + CONFLICT.format("`1`") + ")});"},
            "does not parse",
        ),
        ({TEST: reads("'../../outside.txt'")}, "outside the project root: ../outside.txt"),
        ({TEST: reads("'/etc/hostname'")}, "outside the project root: /etc/hostname"),
    ],
)
def test_a_damaged_file_is_named_with_its_cause(tmp_path, files, cause):
    findings = capped(tmp_path, files)
    assert {rule for rule, _ in findings} == {"unmeasurable"}
    assert any(cause in message for _, message in findings), findings


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("path", [TEST, POOL, "t/out.txt"])
@pytest.mark.parametrize("kind", ["pipe", "loop", "link out"])
def test_a_file_that_is_no_file_never_passes(tmp_path, kind, path, in_git):
    root = write(tmp_path / "root", {TEST: KEPT + reads("'out.txt'"), POOL: pool("kept 1"), "t/out.txt": "x"})
    if in_git:
        commit(root)
    (root / path).rename(tmp_path / "outside")
    if kind == "pipe":
        os.mkfifo(root / path)
    else:
        (root / path).symlink_to(root / path if kind == "loop" else tmp_path / "outside")
    assert "unmeasurable" in {rule for rule, _ in capped(root, {})}


def test_a_recording_left_out_by_a_sparse_checkout_is_not_called_missing(tmp_path):
    write(tmp_path, {TEST: reads("'../far/out.txt'"), "far/out.txt": "x"})
    commit(tmp_path)
    git(tmp_path, "sparse-checkout", "set", "t")
    assert [rule for rule, _ in capped(tmp_path, {})] == ["unmeasurable"]


def test_a_chain_of_wrapper_files_past_the_limit(tmp_path):
    files = {f"h{n}.ts": f"export * from './h{n + 1}';" for n in range(limits.WRAPPER_DEPTH + 20)}
    files[f"h{len(files)}.ts"] = f"export const check = () => {{ {S} }};"
    ((rule, message),) = capped(tmp_path, files | {TEST: "import { check } from '../h0'; test('a', check);"})
    assert (rule, "files in a chain of wrappers" in message) == ("unmeasurable", True)
