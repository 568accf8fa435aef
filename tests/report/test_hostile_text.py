"""Test names and paths come from strangers, and must stay text in every format."""

import csv
import io
import json
import unicodedata

import pytest
from consumers import markdown_tables, markdown_tokens, sarif_run, workflow_commands
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from reports import AT_ROOT, HOSTILE, ROOT, hostile, many, report

from snapsize.cli.outcome import refusal
from snapsize.errors import CannotMeasure
from snapsize.model.inventory import Unseen
from snapsize.report import csv as csv_format
from snapsize.report import github, gitlab, markdown, ranking, safe, sarif, text
from snapsize.report import json as json_format
from snapsize.report.explanation import Selection, render_selection
from snapsize.report.view import View
from snapsize.settings import Settings

each_name = pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))


def scanned(name):
    return report([hostile(name), replace(hostile(name), status="fixed")], unseen=[Unseen("excluded", name)])


def assert_inert(output):
    assert not [c for c in output if c != "\n" and unicodedata.category(c) in ("Cc", "Zl", "Zp", "Cs")]
    assert "\u202e" not in output
    assert "##[" not in output
    assert "##vso[" not in output


def outputs_without_commands(name):
    whole = scanned(name)
    selection = Selection(whole.sites, whole.recordings, whole.findings)
    return [
        *(module.render(whole, AT_ROOT) for module in (text, json_format, sarif, gitlab, markdown)),
        text.render(whole, View(ROOT, f"{ROOT}/src")),
        text.render(report(many(30)), View(ROOT, ROOT, arguments=(name,))),
        json_format.render_recordings(whole),
        csv_format.render_recordings(whole),
        ranking.render_recordings(whole, AT_ROOT, Settings()),
        render_selection(selection, whole, AT_ROOT, Settings()),
        refusal(CannotMeasure(f"{name}: cannot be read")).stderr,
    ]


@each_name
def test_no_format_carries_an_escape_or_a_workflow_command(name):
    for output in outputs_without_commands(name):
        assert_inert(output)
        assert workflow_commands(output) == []


@each_name
def test_a_finding_stays_on_one_line(name):
    assert len(text.render(scanned(name), AT_ROOT).splitlines()) == len(
        text.render(scanned("a"), AT_ROOT).splitlines()
    )


@each_name
def test_github_sees_one_annotation_with_the_right_place(name):
    output = github.render(scanned(name), AT_ROOT)
    assert_inert(output)
    ((command, properties, message),) = workflow_commands(output)
    assert (command, properties["file"], properties["line"]) == ("error", safe.plain(f"{name}.ts"), "14")
    assert safe.plain(name) in message


@each_name
def test_json_gives_back_the_exact_name(name):
    recording = json.loads(json_format.render(scanned(name), AT_ROOT))["findings"][0]["recording"]
    assert (recording["key"], recording["path"]) == (name, f"{name}.snap")


def test_a_sarif_message_holds_no_link_or_placeholder_of_the_tests_making():
    (result,) = sarif_run(sarif.render(scanned("{0} \\[a](1)"), AT_ROOT))["results"]
    assert '"{{0}} \\\\\\[a\\](1)"' in result["message"]["text"]


def assert_markdown_shows(name):
    output = markdown.render(scanned(name), AT_ROOT)
    (row,) = markdown_tables(output)["Findings (1)"]
    assert row[3] == safe.plain(hostile(name).message)
    assert row[1].strip() == safe.plain(f"{name}.ts:14").strip()
    harmless = markdown.render(scanned("a"), AT_ROOT)
    assert [token.type for token in markdown_tokens(output)] == [
        token.type for token in markdown_tokens(harmless)
    ]


@each_name
def test_markdown_shows_the_name_and_gains_no_markup(name):
    assert_markdown_shows(name)


@given(st.text("`|\\<>[]()*_&#:! \na", min_size=1, max_size=12))
def test_markdown_holds_against_any_mix_of_its_punctuation(name):
    assert_markdown_shows(name)


@each_name
def test_no_csv_cell_is_a_formula(name):
    _, *rows = csv.reader(io.StringIO(csv_format.render_recordings(scanned(name))))
    assert [len(row) for row in rows] == [len(csv_format.COLUMNS)] * 2
    assert not [cell for cell in rows[0] if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_ordinary_text_in_any_script_is_left_alone():
    assert safe.plain("café\u00a0日本語 👩‍💻 a\\b ## c") == "café\u00a0日本語 👩‍💻 a\\b ## c"
