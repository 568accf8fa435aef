"""Comments, the triage file and the base, on Python projects."""

import pytest
from projects import POOL as WEB_POOL
from projects import TRIAGE, Project, rows
from python_scenes import POOL, TEST, manifest

from snapsize.accept.triage import prune, render

IMPORT = "from inline_snapshot import external_file, snapshot\n"
ALLOW = "# snapsize: allow 8 lines -- café"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.write("pyproject.toml", manifest("syrupy"))
    return project


def amber(entries):
    indented = {key: "  " + value.replace("\n", "\n  ") for key, value in entries.items()}
    return "# serializer version: 1\n" + "".join(f"# name: {k}\n{v}\n# ---\n" for k, v in indented.items())


def pooled(project, tests):
    project.write(TEST, "".join(f"def {name}(snapshot):\n    assert value == snapshot\n" for name in tests))
    project.write(POOL, amber(tests))


def inline(project, tests):
    sources = (f'def {name}():\n    assert value == snapshot("""{text}""")\n' for name, text in tests.items())
    project.write(TEST, IMPORT + "".join(sources))


def outcomes(project, **options):
    return sorted((finding.rule, finding.status) for finding in project.findings(**options))


def triage(project):
    run = project.run()
    project.write(TRIAGE, render(run.report.findings, "fix-later", "old debt", run.settings, run.review))


@pytest.mark.parametrize("record", [pooled, inline])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    assert", f"    {ALLOW}\n    assert"),
        ("    assert", f"    {ALLOW}\n    # More words.\n\n    assert"),
        ("    assert", f"    prepare()\n    {ALLOW}\n    assert"),
        ("    assert", f"    if ready:\n        prepare()\n    {ALLOW}\n    assert"),
    ],
)
def test_a_comment_allows_the_recording_until_it_grows(project, record, old, new):
    for size, status in ((8, "allowed"), (9, "open")):
        record(project, {"test_a": rows(size)})
        project.replace(TEST, old, new)
        assert outcomes(project) == [("oversize", status)]


@pytest.mark.parametrize("line", ["assert value == expected", "check(1, snapshot)"])
def test_a_comment_counts_at_any_call_on_the_way(project, line):
    files = {
        "t/helper.py": "def check(value, expected):\n    assert value == expected\n",
        TEST: "from helper import check\ndef test_a(snapshot):\n    check(1, snapshot)\n",
    }
    for path, text in files.items():
        project.write(path, text.replace(line, f"{line}  {ALLOW}"))
    project.write(POOL, amber({"test_a": rows(8)}))
    assert outcomes(project) == [("oversize", "allowed")]


def test_a_comment_in_a_string_is_none_and_a_needless_one_is_stale(project):
    pooled(project, {"test_a": rows(8), "test_b": rows(2)})
    project.replace(TEST, "test_a(snapshot):\n", f"test_a(snapshot):\n    '{ALLOW}'\n")
    project.replace(TEST, "test_b(snapshot):\n", f"test_b(snapshot):\n    {ALLOW}\n")
    assert outcomes(project) == [("oversize", "open"), ("stale", "open")]


@pytest.mark.parametrize(
    ("glob", "expected"),
    [("./expected/*.out", ["oversize"]), ("./expected/*.txt", ["stale", "unmeasurable"])],
)
def test_reads_answers_a_path_that_is_known_only_at_run_time(project, glob, expected):
    project.write(TEST, IMPORT + f"def test_a():\n    # snapsize: reads {glob}\n    external_file(pick())\n")
    project.write("t/expected/large one.out", rows(8))
    assert outcomes(project) == [(rule, "open") for rule in expected]


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "declared encoding": lambda text: text.replace("# first", "# coding: latin-1").encode("latin-1"),
}


@pytest.mark.parametrize("record", [pooled, inline])
@pytest.mark.parametrize("way", SAVED)
def test_source_as_people_save_it(project, record, way):
    def seen():
        return [(f.location, f.identity, f.status, f.reason, f.recording.lines) for f in project.findings()]

    record(project, {"test_é": rows(8, "é"), "test_b": rows(9, "é")})
    project.write(TEST, "# first\n" + project.read(TEST).replace("    assert", f"    {ALLOW}\n    assert", 1))
    clean = seen()
    assert [each[2:] for each in clean if each[2] != "open"] == [("allowed", "café", 8)]
    project.commit()
    project.write(TEST, SAVED[way](project.read(TEST)))
    assert seen() == clean
    assert outcomes(project, base="HEAD") == [("oversize", "allowed"), ("oversize", "existing")]


@pytest.mark.parametrize("way", ["CRLF", "BOM", "BOM and CRLF"])
def test_a_pool_as_people_save_it(project, way):
    pooled(project, {"test_a": rows(8)})
    project.commit()
    project.write(POOL, SAVED[way](project.read(POOL)))
    assert [(f.status, f.recording.lines) for f in project.findings(base="HEAD")] == [("existing", 8)]


@pytest.mark.parametrize(
    ("path", "damage", "cause"),
    [
        (TEST, lambda data: data + b"def broken(:\n", "does not parse"),
        (TEST, lambda data: data + b"x = '\xe9'\n", "utf-8"),
        (TEST, lambda data: b"# coding: unheard-of\n" + data, "unheard-of"),
        (POOL, lambda data: data.replace(b"# name", b"<<<<<<< ours\n# name"), "conflict"),
        (POOL, lambda data: data.removesuffix(b"# ---\n"), "malformed"),
    ],
)
def test_a_damaged_file_fails_by_name_and_its_triage_entry_is_kept(project, path, damage, cause):
    pooled(project, {"test_a": rows(8)})
    triage(project)
    project.commit()
    entries = project.read(TRIAGE)
    project.write(path, damage(project.read(path).encode()))
    for options in ({}, {"base": "HEAD"}):
        [finding] = [each for each in project.findings(**options) if each.fails]
        assert (finding.rule, finding.location.path) == ("unmeasurable", path)
        assert cause in finding.message
    run = project.run()
    prune(run.review, run.scope.has_path)
    assert project.read(TRIAGE) == entries


@pytest.mark.parametrize("record", [pooled, inline])
@pytest.mark.parametrize(
    ("after", "statuses"),
    [
        ({"test_new": "1", "test_a": rows(8)}, ["existing"]),
        ({"test_renamed": rows(8)}, ["existing"]),
        ({"test_a": rows(9)}, ["open"]),
        ({"test_a": rows(8), "test_copy": rows(8)}, ["existing", "open"]),
        ({"test_a": rows(2)}, ["fixed"]),
    ],
)
def test_only_new_or_larger_debt_is_open(project, record, after, statuses):
    record(project, {"test_a": rows(8)})
    project.commit()
    record(project, after)
    assert outcomes(project, base="HEAD") == [("oversize", status) for status in statuses]


@pytest.mark.parametrize("record", [pooled, inline])
@pytest.mark.parametrize(
    ("size", "expected"),
    [(8, ("oversize", "fix-later")), (9, ("oversize", "open")), (2, ("stale", "open"))],
)
def test_triage_holds_a_recording_to_its_size(project, record, size, expected):
    record(project, {"test_a": rows(8)})
    triage(project)
    record(project, {"test_new": "1", "test_a": rows(size)})
    assert outcomes(project) == [expected]


def test_both_languages_in_one_tree(project):
    pooled(project, {"test_a": rows(8)})
    project.pooled({"a": [rows(8)]})
    project.commit()
    assert outcomes(project, base="HEAD") == [("oversize", "existing")] * 2
    triage(project)
    assert outcomes(project) == [("oversize", "fix-later")] * 2
    pooled(project, {"test_a": rows(9)})
    assert {f.identity.path: f.status for f in project.findings()} == {POOL: "open", WEB_POOL: "fix-later"}
