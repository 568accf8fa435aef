import json

import pytest
from consumers import markdown_tables, sarif_run, workflow_commands
from jsonschema import ValidationError
from msgspec.structs import replace
from reports import AT_ROOT, many, orphan, oversize, pooled, report, site

from snapsize.model.finding import Size
from snapsize.model.recording import Location
from snapsize.report import github, gitlab, markdown, sarif
from snapsize.rules import RULES


def test_sarif_is_valid_and_has_what_code_scanning_requires():
    wrapped = site("support/check.ts", 8, via=(Location("my tests/é.test.ts", 14, 3),))
    findings = [oversize(pooled(sites=(wrapped,))), orphan(), oversize(status="fix-later")]
    run = sarif_run(sarif.render(report(findings, prefix="web/"), AT_ROOT))
    assert run["columnKind"] == "unicodeCodePoints"
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == list(RULES)
    for rule in run["tool"]["driver"]["rules"]:
        assert all(
            0 < len(rule[part]["text"]) <= 1024 for part in ("shortDescription", "fullDescription", "help")
        )
    large, unread = run["results"]
    assert [(r["ruleId"], r["level"]) for r in (large, unread)] == [
        ("oversize", "error"),
        ("orphan", "warning"),
    ]
    assert large["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "web/my%20tests/%C3%A9.test.ts"},
        "region": {"startLine": 14, "startColumn": 3, "endLine": 14, "endColumn": 4},
    }
    assert {r["id"]: r["physicalLocation"]["artifactLocation"]["uri"] for r in large["relatedLocations"]} == {
        1: "web/tests/__snapshots__/cart.test.ts.snap",
        2: "web/support/check.ts",
    }
    assert large["message"]["text"].endswith(" ([recording](1)) ([assertion](2))")
    assert unread["relatedLocations"] == []


def test_sarif_without_findings_is_valid_and_the_schema_can_refuse():
    output = sarif.render(report(), AT_ROOT)
    assert sarif_run(output)["results"] == []
    with pytest.raises(ValidationError):
        sarif_run(output.replace("unicodeCodePoints", "bytes"))


def test_sarif_keeps_the_worst_results_and_says_so(monkeypatch):
    monkeypatch.setattr(sarif, "RESULTS_PER_RUN", 2)
    run = sarif_run(sarif.render(report(many(5)), AT_ROOT))
    assert [result["message"]["text"][:2] for result in run["results"]] == ["55", "54"]
    assert "2 of 5" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


def test_gitlab_items():
    findings = [oversize(), orphan(), oversize(status="existing")]
    large, unread = json.loads(gitlab.render(report(findings, prefix="web/"), AT_ROOT))
    assert large.pop("fingerprint") != unread["fingerprint"]
    assert large == {
        "description": findings[0].message,
        "check_name": "oversize",
        "severity": "major",
        "location": {"path": "web/tests/cart.test.ts", "lines": {"begin": 14}},
    }
    assert unread["severity"] == "minor"


def fingerprints(*findings):
    return [item["fingerprint"] for item in json.loads(gitlab.render(report(findings), AT_ROOT))]


def test_a_fingerprint_outlives_growth_and_shifted_lines_and_is_never_shared():
    assert fingerprints(oversize()) == fingerprints(oversize(pooled(300, sites=(site(line=99),), line=500)))
    assert len(set(fingerprints(oversize(), oversize(), oversize(pooled(key="cart 2"))))) == 3


def test_github_annotates_the_worst_ten_of_each_severity_and_prints_the_rest():
    output = github.render(report([orphan(), *many(13)], prefix="a,b:c/"), AT_ROOT)
    commands = workflow_commands(output)
    assert [name for name, _, _ in commands] == ["error"] * 10 + ["warning"]
    assert [int(message[:2]) for _, _, message in commands[:10]] == list(range(63, 53, -1))
    assert commands[0][1] == {
        "file": "a,b:c/tests/cart.test.ts",
        "line": "13",
        "col": "16",
        "title": "snapsize oversize",
    }
    assert commands[0][2].endswith("\n" + RULES["oversize"].remedy)
    assert "3 more" in output
    assert output.count(": error: ") == 3


def test_a_long_annotation_keeps_its_remedy():
    ((_, _, message),) = workflow_commands(github.render(report([oversize(pooled(key="k" * 9000))]), AT_ROOT))
    assert len(message) <= 4096
    assert message.endswith(RULES["oversize"].remedy)


def test_markdown_separates_introduced_grown_and_fixed_with_sizes():
    findings = [
        oversize(pooled(70)),
        oversize(pooled(61), previous=Size(60, 600)),
        oversize(pooled(60), previous=Size(60, 599)),
        oversize(pooled(80), status="fixed"),
        oversize(pooled(90), status="existing"),
    ]
    output = markdown.render(report(findings, base="b" * 40), AT_ROOT)
    tables = markdown_tables(output)
    assert output.startswith("## snapsize: failed\n")
    assert {heading: [row[2] for row in rows] for heading, rows in tables.items()} == {
        "Introduced (1)": ["70 lines, 700 bytes"],
        "Grown (2)": ["60 → 61 lines", "599 → 600 bytes"],
        "Fixed (1)": ["80 lines, 800 bytes"],
    }
    assert tables["Introduced (1)"] == [
        ["oversize", "tests/cart.test.ts:14", "70 lines, 700 bytes", findings[0].message]
    ]


@pytest.mark.parametrize("limit", [2_000, 10_000, markdown.COMMENT_BYTES])
def test_markdown_is_cut_by_bytes_and_counts_what_it_left_out(limit):
    findings = [replace(finding, message=finding.message + "é" * 50) for finding in many(500)]
    output = markdown.within(report([*findings, oversize(status="fixed")]), limit)
    tables = markdown_tables(output)
    assert limit - 500 < len(output.encode()) <= limit
    assert f"And {500 - len(tables['Findings (500)'])} more" in output
    assert tables["Findings (500)"][0][2].startswith("550 lines")
    assert len(tables["Fixed (1)"]) == 1


def test_the_step_summary_leaves_room_for_what_the_step_already_wrote():
    flood = report(many(500))
    assert len(markdown_tables(github.step_summary(flood, 0))["Findings (500)"]) == 500
    assert 0 < len(github.step_summary(flood, github.STEP_SUMMARY_BYTES - 5000).encode()) <= 5000
    assert github.step_summary(flood, github.STEP_SUMMARY_BYTES - 10) == ""
