import pytest
from projects import POOL, TEST, Project, rows


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def commented(project, comment, value=None):
    project.source(f'test("a", () => {{\n  // snapsize: {comment}\n  expect(x).toMatchSnapshot();\n}});')
    project.pool({"a 1": value or rows(8)})


@pytest.mark.parametrize("comment", ["allow 8 lines -- why", "allow 1,000 lines and 9 bytes -- why"])
def test_a_size_with_a_reason_allows_the_recording(project, comment):
    commented(project, comment)
    [finding] = project.findings()
    assert (finding.status, finding.reason) == ("allowed", "why")


def test_growth_past_the_comment_reopens_the_finding(project):
    commented(project, "allow 7 lines -- why")
    [finding] = project.findings()
    assert finding.fails and finding.previous.lines == 7
    assert finding.message.endswith("; the comment allows 7 lines")


def test_lines_do_not_lift_the_byte_ceiling(project):
    wide = rows(8, "x" * 2000)
    commented(project, "allow 8 lines -- why", wide)
    [finding] = project.findings()
    assert finding.fails and finding.message.endswith("the comment allows no size in bytes")
    commented(project, "allow 8 lines, 17000 bytes -- why", wide)
    assert project.statuses() == [("oversize", "allowed", "a 1")]


@pytest.mark.parametrize(
    ("comment", "cause"),
    [
        ("allow 8 lines", "needs a reason"),
        ("allow 8 lines --", "needs a reason"),
        ("allow oversize -- why", "allowed by a size"),
        ("allow -- why", "needs `N lines`"),
        ("allow 8 -- why", "`8` is not"),
        ("allow stale -- why", "`stale` is not"),
        ("allow 8 lines 9 lines -- why", "lines twice"),
        ("ignore", "must start with"),
        ("", "must start with"),
        ("reads", "needs a glob"),
        ("reads ../*.out", "out of the project root"),
    ],
)
def test_a_malformed_comment_is_reported_and_accepts_nothing(project, comment, cause):
    commented(project, comment)
    stale, oversize = project.findings()
    assert (stale.rule, stale.location.line, stale.fails, oversize.fails) == ("stale", 3, True, True)
    assert cause in stale.message


@pytest.mark.parametrize("comment", ["allow 8 lines -- why", "allow missing -- why", "reads *.js"])
def test_a_comment_that_is_not_needed_is_stale(project, comment):
    commented(project, comment, rows(2))
    assert project.statuses() == [("stale", "open", TEST)]


def test_a_comment_away_from_any_assertion_is_stale(project):
    project.source(
        '// snapsize: allow 8 lines -- why\nconst a = 1;\ntest("a", () => expect(a).toMatchSnapshot());'
    )
    project.pool({"a 1": rows(8)})
    assert project.statuses() == [("oversize", "open", "a 1"), ("stale", "open", TEST)]


def test_an_unreadable_pool_or_a_rule_that_is_off_proves_no_comment_stale(project):
    commented(project, "allow 8 lines -- why")
    project.write("off.toml", '[rules]\noversize = "off"')
    assert project.findings(config="off.toml") == []
    project.replace(POOL, "`;", "")
    assert {finding.rule for finding in project.findings()} == {"unmeasurable"}


@pytest.mark.parametrize("line", ["outer(1);", "inner(value);", "expect(value).toMatchSnapshot();"])
def test_a_comment_counts_at_any_call_on_the_way(project, line):
    project.source(
        "function inner(value) {\nexpect(value).toMatchSnapshot();\n}\n"
        "function outer(value) {\ninner(value);\n}\n"
        'test("a", () => {\nouter(1);\n});'
    )
    project.pool({"a 1": rows(8)})
    project.replace(TEST, line, f"{line} // snapsize: allow 8 lines -- why")
    assert project.statuses() == [("oversize", "allowed", "a 1")]


def test_one_comment_allows_an_interpolated_value_and_its_size(project):
    project.inline({"a": [rows(8) + "${version()}"]})
    project.replace(TEST, "  expect", "  // snapsize: allow unmeasurable, 8 lines -- why\n  expect")
    assert project.statuses() == [("oversize", "allowed", "a"), ("unmeasurable", "allowed", "a")]


def run_time_path(project, comment):
    body = f'test("a", () => {{\n// snapsize: {comment}\nexpect(x).toMatchFileSnapshot(pick());\n}});'
    project.source(body, "tests/a.test.js")
    project.write("tests/expected/large one.out", rows(8))
    project.write("tests/expected/small.out", rows(2))
    project.write("tests/expected/notes.md", rows(8))


@pytest.mark.parametrize("glob", ["./expected/*.out", "../tests/**/*.out -- why", "/tests/expected/*.out"])
def test_reads_measures_the_files_and_answers_the_path(project, glob):
    run_time_path(project, f"reads {glob}")
    project.write("snapsize.toml", 'max-lines = 5\nrecording-folders = ["tests/expected"]')
    report = project.run().report
    assert [(r.path, r.lines) for r in report.recordings if r.sites] == [
        ("tests/expected/large one.out", 8),
        ("tests/expected/small.out", 2),
    ]
    assert [
        (f.rule, f.location.line) for f in report.findings if f.identity.path != "tests/expected/notes.md"
    ] == [("oversize", 4)]


def test_reads_that_matches_no_file_answers_nothing(project):
    run_time_path(project, "reads ./expected/*.txt")
    assert [(f.rule, f.fails) for f in project.findings()] == [("stale", True), ("unmeasurable", True)]


def test_a_file_that_reads_names_must_be_readable(project):
    run_time_path(project, "reads ./expected/small.out")
    project.write("tests/expected/small.out", "text".encode("utf-16"))
    [finding] = project.findings()
    assert finding.rule == "unmeasurable" and "small.out" in finding.message and "UTF-16" in finding.message
