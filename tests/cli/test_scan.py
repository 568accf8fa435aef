import json
import os
import shlex
import subprocess
import sys

import pytest
from command_line import POOL, TEST, cart, commit, pool, rows, run, spawn, suite, write
from consumers import markdown_tables, sarif_run, workflow_commands

from snapsize.cli import list as list_command
from snapsize.cli import scan


def test_the_status_follows_the_findings_for_scan_alone(tmp_path):
    failed = run(cart(tmp_path), "scan")
    assert failed.status == 1
    assert failed.stdout.startswith(
        f'{TEST}:8:17: error: 60 lines, over the ceiling of 50: "large 1" in {POOL} ['
    )
    assert run(tmp_path, "scan", "--max-lines", "60").status == 0
    assert run(tmp_path, "scan", "--max-lines", "60", "--max-bytes", "100").status == 1
    assert run(tmp_path, "list").status == 0


def test_a_path_whose_name_is_not_utf8(tmp_path):
    name = os.fsdecode(b"caf\xe9.test.js")
    inline = f"test('a', () => expect(a).toMatchInlineSnapshot(`\n{rows(60)}`));"
    outcome = run(write(cart(tmp_path), {name: inline}), "scan", name)
    assert outcome.stdout.startswith("caf\\xe9.test.js:1:")
    assert "Failed: 1 error," in outcome.stdout


def test_a_findings_recording_is_the_one_that_list_gives(tmp_path):
    (finding,) = json.loads(run(cart(tmp_path), "scan", "--format", "json").stdout)["findings"]
    assert finding["recording"] == json.loads(run(tmp_path, "list", "--format=json").stdout)["recordings"][0]


def test_from_a_subfolder_text_is_relative_to_it_and_json_to_the_root(tmp_path):
    commit(cart(tmp_path))
    assert run(tmp_path / "tests", "scan").stdout.startswith("cart.test.js:8:17: ")
    assert json.loads(run(tmp_path / "tests", "scan", "--format=json").stdout)["findings"][0]["path"] == TEST


@pytest.mark.parametrize("name", scan.FORMATS)
def test_output_writes_the_format_and_prints_text(tmp_path, name, monkeypatch):
    project = cart(tmp_path / "project")
    expected = run(project, "scan", "--format", name).stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    outcome = run(project, "scan", "--format", name, "--output", "../out")
    assert (outcome.status, outcome.stdout) == (1, run(project, "scan").stdout)
    assert (tmp_path / "out").read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("arguments", "replayable"),
    [
        *((given, True) for given in (["scan"], ["list"], ["why", TEST], ["triage"])),
        (["scan", "--no-cache"], False),
        (["list", "--no-cache"], False),
        (["scan", "--output", "../out"], False),
        (["scan", "--format", "github"], True),
        (["triage", "--prune"], False),
    ],
)
def test_only_an_outcome_without_side_effects_may_be_replayed(tmp_path, monkeypatch, arguments, replayable):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    outcome = run(cart(tmp_path / "project"), *arguments)
    assert outcome.status != 2
    assert (outcome.store is not None) == replayable


def test_github_appends_to_the_step_summary(tmp_path, monkeypatch):
    summary = write(tmp_path, {"summary.md": "Earlier.\n"}) / "summary.md"
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    commit(write(cart(tmp_path / "repository/web"), {"snapsize.toml": ""}).parent)
    outcome = run(tmp_path / "repository/web", "scan", "--format=github")
    assert outcome.store is None
    ((_, properties, _),) = workflow_commands(outcome.stdout)
    assert properties["file"] == f"web/{TEST}"
    assert summary.read_text().startswith("Earlier.\n## snapsize")
    assert markdown_tables(summary.read_text())["Findings (1)"][0][1] == f"web/{TEST}:8"


def test_against_a_base_sarif_points_at_the_line_that_changed(tmp_path):
    inline = (
        'import { expect, test } from "vitest";\ntest("a", () => expect(a).toMatchInlineSnapshot(`\n{}`));\n'
    )
    commit(write(cart(tmp_path), {"inline.test.js": inline.replace("{}", rows(50))}))
    grown = {
        POOL: pool({"large 1": 60, "small 1": 3}).replace("row 30\n", "row 30\nadded\n"),
        "inline.test.js": inline.replace("{}", rows(51)),
    }
    output = run(write(tmp_path, grown), "scan", "--base", "HEAD", "--format", "sarif").stdout
    places = [result["locations"][0]["physicalLocation"] for result in sarif_run(output)["results"]]
    lines = [grown[p["artifactLocation"]["uri"]].split("\n")[p["region"]["startLine"] - 1] for p in places]
    assert lines == ["added", "row 51"]


def flooded(folder):
    titles = [f"{name} {number}" for name in ("é", "Z", "a") for number in range(10)]
    return write(cart(folder), {TEST: suite(*titles), POOL: pool({f"{title} 1": 60 for title in titles})})


@pytest.mark.parametrize("way", ["triage", "scan"])
def test_each_suggested_way_to_adopt_makes_the_gate_pass(tmp_path, way):
    commit(flooded(tmp_path))
    advice = run(tmp_path / "tests", "scan", "--max-lines", "40").stdout.splitlines()
    (command,) = [line for line in advice if line.startswith(f"  snapsize {way}")]
    check = "; snapsize scan --max-lines 40" if way == "triage" else ""
    script = f'snapsize() {{ {shlex.quote(sys.executable)} -m snapsize "$@"; }}; {command}{check}'
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path / "tests", capture_output=True, text=True)
    assert done.returncode == 0
    assert "Passed: 0 errors, 0 warnings; 30 " in done.stdout


_EVERY_OUTPUT = """
import sys
from snapsize import cli
for command in sys.argv[2:]:
    outcome = cli.run([*command.split(), *sys.argv[1].split()])
    sys.stdout.buffer.write(f"{outcome.status} {outcome.stdout}{outcome.stderr}".encode())
"""


def test_the_bytes_do_not_depend_on_workers_cache_locale_or_hash_seed(tmp_path, monkeypatch):
    # Enough source for a second worker to be worth starting.
    padding = "".join(f"const unused{number} = [{number}];\n" for number in range(3000))
    write(flooded(tmp_path), {f"{name}/é.test.js": suite("absent") + padding for name in "abcdefgh"})
    commit(tmp_path)
    commands = [
        *(f"scan --format {name}" for name in scan.FORMATS),
        *(f"list --format {name}" for name in list_command.FORMATS),
        *("scan --base HEAD", f"why {POOL}", "triage"),
    ]
    outputs = set()
    for seed, (locale, options) in enumerate(
        [("C", "--jobs 4"), ("C.UTF-8", "--jobs 1"), ("tr_TR.ISO-8859-9", "--jobs 1")]
    ):
        monkeypatch.setenv("LC_ALL", locale)
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        if seed == 2:
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".git/empty-cache"))
        script = [sys.executable, "-c", _EVERY_OUTPUT, options, *commands]
        outputs.add(subprocess.run(script, cwd=tmp_path, capture_output=True, check=True).stdout)
    (output,) = outputs
    assert b"snapsize: internal" not in output
    first = spawn(tmp_path, "scan", "--no-cache", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").stdout
    assert "é 9 1".encode() in first
    assert output.startswith(b"1 " + first)


def test_hostile_names_on_the_disk_stay_text(tmp_path):
    name, title = "::error::\x1b[2J\n##[a].test.js", "\\x1b[31m ##[error]x"
    files = {name: suite(title), f"__snapshots__/{name}.snap": pool({"\x1b[31m ##[error]x 1": 70})}
    output = run(write(cart(tmp_path, large=1), files), "scan").stdout
    assert output.startswith("./::error::\\x1b[2J\\n##\\[a].test.js:4:17: error: 70 lines")
    assert "\x1b" not in output
    assert workflow_commands(output) == []


def test_a_plain_scan_imports_no_other_command_or_format(tmp_path):
    script = "import sys; from snapsize import cli; print(cli.run(['scan']).status, *sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=cart(tmp_path), capture_output=True, text=True)
    status, *modules = done.stdout.split()
    unwanted = ("rich", "watchfiles", "snapsize.selftest", "snapsize.cli.list", "snapsize.report.json")
    assert status == "1"
    assert set(modules).isdisjoint(unwanted)
