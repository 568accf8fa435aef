import re
import shlex

import pytest
from reports import AT_ROOT, ROOT, many, orphan, oversize, pooled, report

from snapsize.model.finding import TreeState
from snapsize.model.inventory import Unseen
from snapsize.report import text
from snapsize.report.paint import COLOURED
from snapsize.report.view import View
from snapsize.rules import RULES


def test_findings_then_one_remedy_per_rule_then_the_summary():
    assert text.render(report([oversize(), oversize(), orphan()]), AT_ROOT).splitlines() == [
        *2
        * [
            "tests/cart.test.ts:14:16: error: 212 lines, over the ceiling of 50: "
            '"cart 1" in tests/__snapshots__/cart.test.ts.snap [oversize]'
        ],
        'tests/__snapshots__/cart.test.ts.snap:7:1: warning: no assertion reads "gone 1" [orphan]',
        "",
        f"oversize: {RULES['oversize'].remedy}",
        f"orphan: {RULES['orphan'].remedy}",
        "",
        "Read 7 source files at commit 3f2a3f2a3f2a (clean), "
        "and found 1 assertion and 3 recordings (3 pooled).",
        "Failed: 2 errors, 1 warning.",
    ]


def test_sources_without_snapshots_pass_and_say_so():
    assert text.render(report(tree=TreeState(None, False)), AT_ROOT) == (
        "Read 7 source files with no git commit, and found no snapshot assertions.\n"
        "Passed: 0 errors, 0 warnings.\n"
    )


def test_paths_are_relative_to_the_current_folder_in_the_message_too():
    line = text.render(report([oversize()]), View(ROOT, f"{ROOT}/src")).splitlines()[0]
    assert line.startswith("../tests/cart.test.ts:14:16: error: ")
    assert line.endswith(" in ../tests/__snapshots__/cart.test.ts.snap [oversize]")


def test_accepted_findings_are_counted_and_fixed_ones_listed():
    statuses = ("existing", "existing", "fixed", "fix-later", "harmless", "allowed")
    findings = [oversize(status=status) for status in statuses]
    output = text.render(report(findings, base="b" * 40, tree=TreeState("a" * 40, True)), AT_ROOT)
    assert output.startswith("Fixed oversize in tests/cart.test.ts - 212 lines")
    assert output.count("212 lines") == 1
    assert "(with uncommitted changes), against the base bbbbbbbbbbbb," in output
    assert output.endswith(
        "Passed: 0 errors, 0 warnings; 2 already in the base, 1 fixed, 1 to fix later, "
        "1 triaged as harmless, 1 allowed by a comment.\n"
    )


@pytest.mark.parametrize("reason", Unseen.__annotations__["reason"].__args__)
def test_whatever_was_not_seen_is_counted_and_named(reason):
    output = text.render(report(unseen=[Unseen(reason, name) for name in "abcd"]), AT_ROOT)
    assert re.search(r"^Not seen: 4 .* \(a, b, c, \.\.\.\)\.$", output, re.MULTILINE)


def test_colour_changes_nothing_but_colour():
    flood = report([*many(30), orphan(), oversize(status="fixed")])
    coloured = text.render(flood, View(ROOT, ROOT, COLOURED))
    assert "\x1b[1;31merror:" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == text.render(flood, AT_ROOT)


def test_a_title_cannot_pass_for_a_place_in_vim():
    findings = [
        oversize(pooled(key='"a" case 2: b')),
        oversize(pooled(key="12:30:45 f(1): b"), status="fixed"),
    ]
    output = text.render(report(findings), AT_ROOT)
    assert r'of 50: ""a" case 2\: b" in' in output
    assert r'of 50: "12:30\:45 f(1)\: b" in' in output


def suggested(scanned, view=AT_ROOT):
    return [shlex.split(line) for line in text.render(scanned, view).splitlines() if line.startswith("  ")]


def test_a_flood_ends_with_commands_that_repeat_the_scope():
    view = View(ROOT, f"{ROOT}/src", arguments=("--max-lines=9", "my tests"))
    triage, base, sizes = suggested(report(many(text.ADVICE_FROM_ERRORS)), view)
    assert triage[:4] == ["snapsize", "triage", "--max-lines=9", "my tests"]
    assert triage[-2:] == [">>", "../snapsize-triage.toml"]
    assert base == ["snapsize", "scan", "--max-lines=9", "my tests", "--base", "HEAD"]
    assert sizes[:2] == ["snapsize", "list"]


def test_no_base_is_suggested_without_a_commit():
    assert [command[1] for command in suggested(report(many(30), tree=TreeState(None, False)))] == [
        "triage",
        "list",
    ]


def test_no_advice_for_a_few_findings_or_after_adoption():
    assert not suggested(report(many(text.ADVICE_FROM_ERRORS - 1)))
    assert not suggested(report(many(30), base="b" * 40))
    assert not suggested(report([*many(30), oversize(status="fix-later")]))
