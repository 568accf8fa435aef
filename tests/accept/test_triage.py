import os
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import POOL, TEST, TRIAGE, Project, rows

from snapsize.accept.triage import Pruned, Triage, prune, render
from snapsize.accept.triage.entries import name_of
from snapsize.errors import CannotMeasure
from snapsize.model.finding import Finding, Identity
from snapsize.model.recording import Location
from snapsize.settings import Settings


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.pooled({"a": [rows(8)]})
    return project


def entry(key="a 1", lines=8, verdict="fix-later", reason="old debt", path=POOL):
    return (
        f'[[finding]]\nrule = "oversize"\npath = "{path}"\nkey = "{key}"\nlines = {lines}\n'
        f'verdict = "{verdict}"\nreason = "{reason}"\n'
    )


def printed(project, verdict="fix-later", reason="old debt"):
    run = project.run()
    return render(run.report.findings, verdict, reason, run.settings, run.review)


def pruned(project, *paths):
    run = project.run(*paths)
    return prune(run.review, run.scope.has_path)


@pytest.mark.parametrize(
    ("verdict", "status"), [("harmless", "harmless"), ("fix-later", "fix-later"), ("live-bug", "open")]
)
def test_a_verdict_sets_the_status(project, verdict, status):
    project.write(TRIAGE, '[reasons]\nold = "From before."\n' + entry(verdict=verdict, reason="old"))
    [finding] = project.findings()
    assert (finding.status, finding.reason) == (status, "From before.")
    assert printed(project) == ""


def test_either_spelling_of_an_accent_matches(project):
    project.pooled({"caf\u00e9": [rows(8)]})
    project.write(TRIAGE, entry("cafe\u0301 1"))
    assert project.statuses() == [("oversize", "fix-later", "caf\u00e9 1")]


def test_growth_reopens_the_finding(project):
    project.write(TRIAGE, entry(lines=7))
    [finding] = project.findings()
    assert finding.fails and finding.message.endswith("; the triage entry accepts 7 lines")


def test_printed_entries_accept_every_kind_of_finding_and_can_be_appended(project):
    project.inline({"b": [rows(9), rows(7), rows(9), "${a()}", "${b()}"], "c": ["x" * 9000]}, "b.test.js")
    project.source('test("d", () => expect(x).toMatchFileSnapshot("./absent.txt"));', "d.test.js")
    project.write(TRIAGE, entry() + '[reasons]\nold = "From before."')
    text = printed(project)
    assert text == printed(project)
    project.write(TRIAGE, project.read(TRIAGE) + text)
    assert [finding.status for finding in project.findings()] == ["fix-later"] * 8
    project.replace("b.test.js", "x" * 9000, "x" * 9001)
    assert [f.identity.test for f in project.findings() if f.fails] == ["c"]


def test_entries_with_no_verdict_accept_nothing(project):
    project.write(TRIAGE, printed(project, "", ""))
    with pytest.raises(CannotMeasure, match=r"triage.toml:2: finding 1 \(.*snap, a 1\): verdict"):
        project.run()


@pytest.mark.parametrize(
    ("sizes", "failing", "stale"),
    [
        ([7, 20], [], 0),
        ([19, 6], [], 0),
        ([20, 8], [8], 0),
        ([7, 21], [21], 0),
        ([20, 7, 6], [6], 0),
        ([9], [], 1),
    ],
)
def test_several_inline_recordings_in_one_test_each_need_an_entry(project, sizes, failing, stale):
    project.inline({"b": [rows(20), rows(7)]}, "b.test.js")
    project.write(TRIAGE, printed(project))
    project.inline({"b": [rows(size) for size in sizes]}, "b.test.js")
    findings = [finding for finding in project.findings() if finding.fails]
    assert [f.recording.lines for f in findings if f.rule == "oversize"] == failing
    assert sum(f.rule == "stale" for f in findings) == stale


def test_a_stale_entry_is_reported_at_its_line_and_only_within_the_paths(project):
    project.pooled({"b": ["1"]}, "other/b.test.js")
    project.write(TRIAGE, entry() + entry(path="other/gone.snap"))
    assert [f.location for f in project.findings() if f.fails] == [Location(TRIAGE, 8)]
    assert project.run("other").report.fails
    assert not project.run(TEST).report.fails
    assert pruned(project, TEST) == Pruned(0, 0)


def test_entries_outlive_a_pool_that_cannot_be_read_and_a_rule_that_is_off(project):
    project.write(TRIAGE, entry())
    project.write("off.toml", '[rules]\noversize = "off"')
    assert project.findings(config="off.toml") == []
    project.replace(POOL, "`;", "")
    assert {finding.rule for finding in project.findings()} == {"unmeasurable"}
    assert pruned(project) == Pruned(0, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            entry() + entry("b 1", verdict="later"),
            ":8: finding 2 (__snapshots__/a.test.js.snap, b 1): verdict",
        ),
        (entry(reason=" "), "a 1): reason: is empty"),
        (entry(reason="olt") + '[reasons]\nold = "x"', '"olt" is not in [reasons]'),
        (entry(reason="old") + '[reasons]\nold = ""', "reasons: old: is empty"),
        (entry(lines='"8"'), "a 1): lines: expected a whole number"),
        (entry(lines=-1), "a 1): lines: expected a whole number >= 0"),
        (entry().replace("lines = 8\n", ""), "needs the key `lines` or `bytes`"),
        (entry().replace("oversize", "orphan"), "only an `oversize` entry"),
        (entry().replace("oversize", "stale"), "rule: must be one of"),
        (entry().replace("verdict", "verdikt"), "a 1): unknown key `verdikt`"),
        (entry().replace('reason = "old debt"', ""), "needs the key `reason`"),
        (entry() + 'test = "a"', "both `key` and `test`"),
        (entry().replace("[[finding]]", "[[findings]]"), "unknown key `findings`"),
        ("finding = [1]", "finding 1: expected a table"),
        ("version = 2\nnew-key = 1", "reads format 1, not 2"),
        ("<<<<<<< HEAD\n" + entry(), "not valid TOML"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_names_the_entry(text, words):
    with pytest.raises(CannotMeasure) as raised:
        Triage(TRIAGE, text.encode())
    assert str(raised.value).startswith(TRIAGE) and words in str(raised.value)


@given(st.text(st.characters() | st.sampled_from('#["\\\ud800\x1b'), min_size=1))
def test_any_key_is_printed_as_plain_text_and_read_back(key):
    finding = Finding("orphan", "warning", Location("p"), "", Identity("p", key + "##["))
    text = render([finding], "harmless", "why", Settings(), None)
    assert text.replace("\n", "").isprintable() and "##[" not in text and tomllib.loads(text)
    assert [e.name for e in Triage(TRIAGE, text.encode()).entries] == [name_of(finding)]


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_prune_only_tightens_and_keeps_everything_else(project, bom, newline):
    project.pooled({"a": [rows(8)], "b": [rows(9)]})
    reasons = '\n[reasons]  # shared\nold = """\n[[finding]]\nit\'s "quoted" # text"""\n'
    shrunk = "\n# About a\n" + entry(lines="12  # was huge")
    grown = "\n" + entry("b 1", lines=6, reason="old")
    before = (
        "# Top\nversion = 1\n\n" + entry("gone 1") + shrunk + reasons + grown + "\n" + entry("gone 2").strip()
    )
    after = "# Top\nversion = 1\n" + shrunk.replace("12", "8") + reasons + grown
    project.write(TRIAGE, bom + before.replace("\n", newline))
    os.chmod(project.root / TRIAGE, 0o640)
    assert pruned(project) == Pruned(deleted=2, lowered=1)
    assert project.read(TRIAGE) == bom + after.replace("\n", newline)
    assert os.stat(project.root / TRIAGE).st_mode & 0o777 == 0o640
    assert pruned(project) == Pruned(0, 0)


def test_an_interrupted_prune_leaves_the_file_whole(project, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    project.write(TRIAGE, entry("gone 1"))
    run, names = project.run(), sorted(os.listdir(project.root))
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        prune(run.review, run.scope.has_path)
    assert (project.read(TRIAGE), sorted(os.listdir(project.root))) == (entry("gone 1"), names)


def test_prune_does_not_overwrite_an_edit_made_during_the_scan(project):
    project.write(TRIAGE, entry("gone 1"))
    run = project.run()
    project.write(TRIAGE, entry())
    with pytest.raises(CannotMeasure, match="changed during the scan"):
        prune(run.review, run.scope.has_path)
    assert project.read(TRIAGE) == entry()


def test_an_entry_for_a_file_outlives_damage_to_the_test_that_reads_it(project):
    project.source('test("b", () => expect(1).toMatchFileSnapshot("out.txt"));', "b.test.js")
    project.write("out.txt", rows(9))
    project.write(TRIAGE, printed(project))
    project.replace("b.test.js", '"out.txt"));', '"out')
    assert pruned(project) == Pruned(0, 0)
