import pytest
from projects import POOL, TEST, TRIAGE, Project, rows

from snapsize.accept.base import baseline
from snapsize.accept.triage import render
from snapsize.errors import CannotMeasure

A, B, C = rows(20, "apple"), rows(10, "berry"), rows(8, "cherry")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def changes(project, base="HEAD"):
    """What the base does not excuse: each finding's status, with its lines or else its rule."""
    return sorted(
        (f.status, f.recording.lines if f.rule == "oversize" else f.rule)
        for f in project.findings(base=base)
        if f.status != "existing"
    )


@pytest.mark.parametrize("kind", ["pooled", "inline"])
@pytest.mark.parametrize(
    ("after", "expected"),
    [
        pytest.param({"a": [A, B], "s": ["1"]}, [], id="unchanged"),
        pytest.param({"s": ["1"], "renamed": [A, B]}, [], id="renamed"),
        pytest.param({"a": ["0", A, B], "s": ["1"]}, [], id="counters shifted"),
        pytest.param({"a": [B, A], "s": ["1"]}, [], id="swapped"),
        pytest.param({"a": [rows(20, "other"), B], "s": ["1"]}, [], id="rewritten at the same size"),
        pytest.param({"z": [rows(19, "apple"), rows(7, "berry")]}, [], id="renamed and shrunk"),
        pytest.param({"a": ["0", rows(19, "apple"), rows(9, "berry")]}, [], id="shifted and shrunk"),
        pytest.param({"a": ["0"], "z": [rows(19, "apple"), B]}, [], id="name reused"),
        pytest.param({"a": [A, rows(11, "berry")]}, [("open", 11)], id="grown"),
        pytest.param(
            {"a": [rows(9, "apple"), rows(11, "berry")]}, [("open", 11)], id="one shrunk, one grown"
        ),
        pytest.param({"z": [rows(21, "apple"), B]}, [("open", 21)], id="renamed and grown"),
        pytest.param({"copy": [B], "a": [A, B]}, [("open", 10)], id="copied"),
        pytest.param({"a": [A, B, B]}, [("open", 10)], id="copied within the test"),
        pytest.param({"a": [C, A, B]}, [("open", 8)], id="inserted first"),
        pytest.param({"a": [A, B], "s": [C]}, [("open", 8)], id="grown past the ceiling"),
        pytest.param({"a": [A], "z": [C]}, [("fixed", 10), ("open", 8)], id="traded for other debt"),
        pytest.param({"a": ["0", B]}, [("fixed", 20)], id="shrunk to fit"),
    ],
)
def test_only_new_or_larger_debt_is_open(project, kind, after, expected):
    getattr(project, kind)({"a": [A, B], "s": ["1"]})
    project.commit()
    getattr(project, kind)(after)
    assert changes(project) == expected


def test_the_copy_is_blamed_and_growth_gives_both_sizes(project):
    project.pooled({"a": [A], "b": [B], "s": ["1"]})
    project.commit()
    project.pooled({"copy": [A], "a": [A], "b": [rows(11, "berry")], "s": [C]})
    failing = [f for f in project.findings(base="HEAD") if f.fails]
    assert [(f.identity.key, f.previous and f.previous.lines) for f in failing] == [
        ("copy 1", None),
        ("b 1", 10),
        ("s 1", 1),
    ]
    assert (
        failing[1].message == f'11 lines, over the ceiling of 5: "b 1" in {POOL}; it had 10 lines at the base'
    )


def test_bytes_count_as_growth_only_over_their_ceiling(project):
    project.pooled({"a": [A], "wide": ["x" * 9000]})
    project.commit()
    project.pooled({"a": [A + "more"], "wide": ["x" * 9001]})
    assert changes(project) == [("open", 1)]


@pytest.mark.parametrize("staged", [False, True])
def test_a_moved_and_edited_file_introduces_nothing(project, staged):
    project.pooled({"a": [A, B]})
    project.commit()
    project.remove(TEST, POOL)
    project.pooled({"a": [rows(19, "apple"), B]}, "moved/b.test.js")
    if staged:
        project.git("add", "-A")
    assert changes(project) == []


FAULTS = """
test("one", () => expect(x).toMatchFileSnapshot(pick()));
test("two", () => expect(x).toMatchFileSnapshot("./absent.txt"));
test("three", () => expect(x).toMatchSnapshot());
// snapsize: allow 9 lines -- why
test("four", () => expect(x).toMatchInlineSnapshot(`1`));
"""


def test_every_rule_survives_renames_and_moves(project):
    project.source(FAULTS)
    project.commit()
    assert [f.rule for f in project.findings()] == ["unmeasurable", "missing", "missing", "stale"]
    project.source(FAULTS.replace('test("', 'test("new '))
    assert changes(project) == []
    project.remove(TEST)
    project.source("\n\n" + FAULTS, "moved/b.test.js")
    assert changes(project) == []
    project.source(FAULTS)
    assert changes(project) == [("open", rule) for rule in ("missing", "missing", "stale", "unmeasurable")]


def test_a_fault_mended_in_one_test_does_not_excuse_another(project):
    good, bad = "expect(x).toMatchInlineSnapshot(`1`)", "expect(x).toMatchFileSnapshot(pick())"
    project.source(f'test("a", () => {bad});\ntest("b", () => {good});')
    project.commit()
    project.source(f'test("a", () => {good});\ntest("b", () => {bad});')
    assert changes(project) == [("fixed", "unmeasurable"), ("open", "unmeasurable")]


def test_deleting_a_test_introduces_an_orphan(project):
    project.pooled({"a": ["1"]})
    project.pool({"a 1": "1", "old 1": "2"})
    project.source('test("b", () => expect(1).toMatchSnapshot());', "b.test.js")
    project.pool({"b 1": "1"}, "__snapshots__/b.test.js.snap")
    project.commit()
    project.source('test("b", () => {});', "b.test.js")
    assert changes(project) == [("open", "orphan")]


def test_a_removed_acceptance_leaves_old_debt_that_still_cannot_grow(project):
    project.pooled({"a": [A]})
    project.inline({"b": [B]}, "b.test.js")
    project.replace("b.test.js", "  expect", "  // snapsize: allow 99 lines -- why\n  expect")
    project.write(TRIAGE, render(project.findings(), "harmless", "why", project.run().settings, None))
    project.commit()
    assert changes(project) == [("allowed", 10), ("harmless", 20)]
    project.remove(TRIAGE)
    project.inline({"b": [B]}, "b.test.js")
    assert changes(project) == []
    project.inline({"b": [rows(11, "berry")]}, "b.test.js")
    assert changes(project) == [("open", 11)]


def test_only_a_triage_entry_that_the_change_made_stale_is_open(project):
    project.pooled({"a": [A], "b": [B]})
    project.write(TRIAGE, render(project.findings(), "harmless", "why", project.run().settings, None))
    project.pooled({"b": [B], "s": ["1"]})
    project.commit()
    assert changes(project) == [("harmless", 10)]
    project.pooled({"s": ["1"]})
    assert changes(project) == [("fixed", 10), ("open", "stale")]


def test_a_bad_triage_file_at_the_base_does_not_block_its_mending(project):
    project.pooled({"a": [A]})
    project.write(TRIAGE, "<<<<<<<")
    project.commit()
    project.remove(TRIAGE)
    assert changes(project) == []


def test_the_base_is_the_merge_base_under_todays_settings(tmp_path):
    project = Project(tmp_path / "top", "packages/web")
    project.write("snapsize.toml", "max-lines = 500")
    project.pooled({"a": [A]})
    project.commit()
    project.git("branch", "feature")
    project.pooled({"a": ["1"]})
    project.commit()
    project.git("worktree", "add", "-q", str(tmp_path / "linked"), "feature")
    project.top, project.root = tmp_path / "linked", tmp_path / "linked/packages/web"
    assert project.findings(base="main") == []
    project.write("snapsize.toml", "max-lines = 5")
    project.pooled({"a": [A], "b": [B]})
    project.commit()
    assert changes(project, "main") == [("open", 10)]


def test_a_pool_that_can_no_longer_be_read_has_fixed_nothing(project):
    project.pooled({"a": [A]})
    project.commit()
    project.replace(POOL, "`;", "")
    assert changes(project) == [("open", "unmeasurable")]


def test_a_file_recording_is_followed_through_a_rename(project):
    def record(name, value):
        project.source(f'test("a", () => expect(x).toMatchFileSnapshot("./{name}"));')
        project.write(name, value)

    record("old.txt", A)
    project.commit()
    project.remove("old.txt")
    record("new.txt", rows(7, "apple"))
    assert changes(project) == []
    record("new.txt", rows(21, "apple"))
    assert [f.previous.lines for f in project.findings(base="HEAD")] == [20]


def test_a_first_commit_with_no_source_is_a_valid_base(project):
    project.commit()
    project.pooled({"a": [A]})
    assert changes(project) == [("open", 20)]


def test_a_warm_run_does_not_measure_the_base_again(project, monkeypatch):
    project.pooled({"a": [A]})
    project.commit()
    assert changes(project) == []
    project.pooled({"a": [rows(21, "apple")]})
    cold = project.findings(base="HEAD", cache=False)
    monkeypatch.delattr(baseline, "judge")
    assert project.findings(base="HEAD") == cold


def test_an_ignored_recording_gives_the_same_answer_warm_and_cold(project):
    project.write(".gitignore", "*.snap\n")
    project.pooled({"a": [B]})
    project.commit()
    assert changes(project) == []
    project.pooled({"a": [A]})
    assert project.findings(base="HEAD") == project.findings(base="HEAD", cache=False)
    project.remove(POOL)
    assert project.findings(base="HEAD") == project.findings(base="HEAD", cache=False)


def test_an_unknown_base_is_never_a_pass(project):
    project.pooled({"a": ["1"]})
    project.commit()
    with pytest.raises(CannotMeasure, match="--base absent"):
        project.run(base="absent")
