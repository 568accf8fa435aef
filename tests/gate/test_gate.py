import pytest
from projects import POOL, TEST, TRIAGE, Project, rows

from snapsize.errors import CannotMeasure


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.write(
        "support/check.js",
        'import { expect } from "vitest";\nexport const check = (x) => expect(x).toMatchSnapshot();',
    )
    project.source('import { check } from "./support/check.js";\ntest("a", () => check(1));')
    project.pool({"a 1": rows(8)})
    project.pooled({"b": [rows(9)]}, "tests/b.test.js")
    return project


@pytest.mark.parametrize("path", [TEST, POOL, "__snapshots__", "support", f"tests/../{TEST}"])
def test_paths_narrow_the_report_and_not_the_resolution(project, path):
    report = project.run(path).report
    assert [(f.location.path, f.location.line, f.identity.key) for f in report.findings] == [(TEST, 3, "a 1")]
    assert [r.key for r in report.recordings] == ["a 1"]
    assert [site.test for site in report.sites] == ["a"]


def test_a_folder_is_no_prefix_of_its_neighbour(project):
    project.write("test/plain.js", "1;")
    assert project.findings("test") == []
    assert len(project.findings("test", "tests")) == 1


def test_options_replace_the_ceilings(project):
    assert project.statuses(max_lines=8) == [("oversize", "open", "b 1")]
    assert len(project.findings(max_lines=50, max_bytes=10)) == 2


def test_a_run_that_read_no_source_never_passes(project):
    project.write("docs/a.md", "text")
    with pytest.raises(CannotMeasure, match="docs: no source file"):
        project.run("docs")
    project.write("snapsize.toml", 'exclude = ["*.js"]')
    with pytest.raises(CannotMeasure, match="no source file"):
        project.run()


def test_everything_read_outside_the_tree_is_a_dependency(project, monkeypatch):
    noted = []
    monkeypatch.setattr("snapsize.store.Store.depends_on", lambda _, path: noted.append(path))
    project.write("ci.toml", "")
    project.run("tests", config="ci.toml")
    names = ["tests", "tests/snapsize.toml", "tests/pyproject.toml", "snapsize.toml", "ci.toml", TRIAGE]
    assert noted == [str(project.root / name) for name in names]
