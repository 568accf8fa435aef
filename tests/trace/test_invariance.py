"""Changes that mean nothing to a runner mean nothing to snapsize."""

import tempfile
from pathlib import Path

import pytest
from command_line import commit, write
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import POOL, TEST, VITEST, pool, scan

from snapsize.scan import scan as scan_tree
from snapsize.settings import Settings
from snapsize.store import Store
from snapsize.tree.revision import RevisionTree

SOURCE = """import { expect, test } from 'vitest';
test('café', async () => {
  expect('é').toMatchSnapshot(); expect(1).toMatchInlineSnapshot(`
    é
    b
  `);
  await expect(1).toMatchFileSnapshot('./résumé 1.txt');
});
"""
FILES = {TEST: SOURCE, POOL: pool() + "exports[`café 1`] = `\né\nb\n`;\n", "t/résumé 1.txt": "é\nb\n"}
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "both": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("path", [*FILES, "package.json"])
@pytest.mark.parametrize("how", SAVED)
def test_files_as_people_save_them(tmp_path, path, how):
    files = FILES | {"package.json": VITEST}
    clean = scan(tmp_path / "clean", files)
    saved = scan(tmp_path / "with spaces é", files | {path: SAVED[how](files[path])})
    assert (saved.recordings, saved.findings) == (clean.recordings, [])
    assert [(each.lines, each.bytes) for each in clean.recordings] == [(2, 4), (2, 4), (2, 5)]


def test_columns_count_characters(tmp_path):
    assert sorted(site.location.column for site in scan(tmp_path, FILES).sites) == [15, 19, 44]


def test_latin_1_and_empty_recordings(tmp_path):
    write(tmp_path, FILES)
    for content, lines in ((b"\xe9\nb\n", 2), (b"", 0)):
        (tmp_path / "t/résumé 1.txt").write_bytes(content)
        assert [(each.kind, each.lines) for each in scan(tmp_path, {}).recordings][-1] == ("file", lines)


@st.composite
def assertions(draw):
    kind = draw(st.sampled_from(["toMatchSnapshot", "toMatchInlineSnapshot", "toMatchFileSnapshot"]))
    return kind, {"toMatchSnapshot": draw(st.sampled_from(["", "h"])), "toMatchInlineSnapshot": "1"}.get(
        kind, "out"
    )


SUITES = st.lists(
    st.tuples(st.sampled_from(["a", "b", "a b"]), st.lists(assertions(), max_size=4)), min_size=1, max_size=4
)
MEMBERS = [".{}", "?.{}", "['{}']", "[`{}`]", "!.{}", "\n  // toMatchSnapshot()\n  .{}", "[NAMES.{}]"]


def written(suite, choose):
    """One way of writing the suite, with each choice left to `choose`."""
    top, helpers, tests = [], [], []
    for title, calls in suite:
        body = []
        for kind, argument in calls:
            value = f"'{argument}'" if argument else ""
            if value and choose([False, True]):
                top.append(f"const C{len(top)} = {value};")
                value = f"C{len(top) - 1}"
            member = choose(MEMBERS).format(kind)
            place = choose(["here", "local", "imported"])
            if place == "here":
                body.append(f"await expect(1){member}({value});")
            else:
                name = f"h{len(top)}_{len(helpers)}"
                function = f"function {name}(x) {{ return expect(1){member}(x); }}"
                top.append(function if place == "local" else f"import {{ {name} }} from './h';")
                helpers += [f"export {function}"] * (place == "imported")
                body.append(f"await {name}({value});")
        name = choose([f"'{title}'", f"`{title}`", f"'' + \"{title}\""])
        tests.append(f"{choose(['test', 'it'])}({name}, async () => {{\n" + "\n".join(body) + "\n});")
    kinds = ("toMatchSnapshot", "toMatchInlineSnapshot", "toMatchFileSnapshot")
    names = "const NAMES = { " + ", ".join(f"{kind}: '{kind}'" for kind in kinds) + " };"
    return {TEST: "\n".join([names, *top, *tests]), "t/h.ts": "\n".join([names, *helpers])}


def recorded(suite):
    """What Vitest writes for the suite."""
    counts, keys = {}, []
    for title, calls in suite:
        for kind, argument in calls:
            name = f"{title} > h" if argument == "h" else title
            counts[name] = counts.get(name, 0) + 1
            keys += [f"{name} {counts[name]}"] * (kind == "toMatchSnapshot")
    return {POOL: pool(*keys), "t/out": "x"}


@given(SUITES, st.data())
def test_a_harmless_rewrite_keeps_every_recording(suite, data):
    with tempfile.TemporaryDirectory() as folder:
        files = written(suite, lambda choices: data.draw(st.sampled_from(choices)))
        report = scan(Path(folder), files | recorded(suite))
    kinds = [kind for _, calls in suite for kind, _ in calls]
    readers = {
        kind: sum(len(r.sites) for r in report.recordings if r.kind == kind)
        for kind in ("pooled", "inline", "file")
    }
    assert report.findings == []
    assert list(readers.values()) == [
        kinds.count(f"toMatch{word}Snapshot") for word in ("", "Inline", "File")
    ]


@settings(max_examples=12)
@given(st.lists(st.tuples(SUITES, SUITES), min_size=2, max_size=3), st.data())
def test_the_cache_and_a_revision_give_what_a_fresh_checkout_gives(history, data):
    with tempfile.TemporaryDirectory() as name:
        folder, commits = Path(name), {}
        for suite, recorded_suite in history:
            files = written(suite, lambda choices: data.draw(st.sampled_from(choices))) | recorded(
                recorded_suite
            )
            fresh = scan(folder, files)
            cached = scan(folder, {}, cache=True)
            assert (cached.recordings, cached.findings) == (fresh.recordings, fresh.findings)
            commits[commit(folder)] = fresh
        for revision, fresh in commits.items():
            with Store(name) as store:
                old = scan_tree(RevisionTree(store.working_tree(), revision), Settings(), store)
            assert (old.inventory.recordings, old.findings) == (fresh.recordings, fresh.findings)
