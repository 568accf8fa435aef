"""The harness must be able to fail, in each way that it claims to."""

import os
import tempfile

import pytest
from command_line import POOL, TEST, cart, commit, pool, run, suite, write

from snapsize.rules import RULES
from snapsize.runners.registry import all_runners
from snapsize.selftest import corpus

SMALL, LARGE = 'ok pooled key="small 1" lines=3', 'oversize "60 lines" key="large 1" column=17 runner=vitest'


def case(folder, small=SMALL, large=LARGE, side="should-fail", files=None):
    lines = suite("small", "large").split("\n")
    lines[3] += f" // want: {small}" if small else ""
    lines[7] += f" // want: {large}" if large else ""
    return write(cart(folder / side / "case"), {"snapsize.toml": "", TEST: "\n".join(lines)} | (files or {}))


def faults(folder):
    return "\n".join(corpus.run_case(folder).faults)


def test_the_shipped_corpus_passes_and_covers_every_rule_and_runner(tmp_path):
    outcome = run(tmp_path, "selftest")
    assert outcome.status == 0, outcome.stdout + outcome.stderr


def test_a_right_case_is_evidence_for_its_rule_and_runner(tmp_path):
    result = corpus.run_case(case(tmp_path))
    assert (result.faults, result.rules, result.runners) == ([], {"oversize"}, {"vitest"})


@pytest.mark.parametrize(
    ("small", "large", "fault"),
    [
        (SMALL, 'oversize "61 lines"', f"{TEST}:8: not met"),
        (SMALL, 'missing "60 lines"', f"{TEST}:8: not met"),
        *(
            (SMALL, f'oversize "60" {detail}', ":8: not met")
            for detail in ("file", "key=x", "path=x", "lines=6")
        ),
        *(
            (SMALL, f'oversize "60" {detail}', ":8: not met")
            for detail in ("column=1", "runner=jest", "status=allowed")
        ),
        (SMALL, f"{LARGE}; {LARGE}", ":8: not met"),
        (SMALL, f"{LARGE}; no oversize", ":8: not met: no oversize"),
        (SMALL, f"{LARGE}; ok", ":8: not met: ok"),
        (LARGE, SMALL, ":4: not met"),
        (SMALL, "no missing", f"{TEST}:8: not wanted: oversize"),
        ("", LARGE, f"{TEST}:4: not wanted: an assertion"),
        ("ok lines=4", LARGE, "lines='3'"),
        ("no silent-mint", LARGE, "the rule is off"),
        *(
            (bad, LARGE, "cannot read the want")
            for bad in ("oversize", 'big "x"', "ok size=3", 'oversize "x', "ok;")
        ),
    ],
)
def test_a_wrong_want_is_a_fault(tmp_path, small, large, fault):
    assert fault in faults(case(tmp_path, small, large))


def test_each_side_must_give_its_verdict(tmp_path):
    assert faults(case(tmp_path, side="should-pass")) == "there are open findings"
    assert faults(case(tmp_path, large="ok", files={"snapsize.toml": "max-lines = 60"})) == "the gate passed"


def test_a_want_may_stand_above_its_line_or_in_the_wants_file(tmp_path):
    source = suite("small", "large").replace(
        "  expect", f"  // want: {SMALL}\n  // want: no missing\n  expect", 1
    )
    assert faults(case(tmp_path, files={TEST: source, "wants.txt": f"# A note.\n{TEST}:10: {LARGE}\n"})) == ""
    assert "wants.txt:1" in faults(case(tmp_path, files={"wants.txt": "absent.js:1: no orphan\n"}))


def test_a_loose_want_does_not_take_the_finding_of_an_exact_one(tmp_path):
    source = (
        suite("a")
        .replace('test("a"', 'test.each([1, 2])("%i"')
        .replace("();", '(); // want: oversize "lines"; oversize "60 lines"')
    )
    assert faults(case(tmp_path, files={TEST: source, POOL: pool({"1 1": 60, "2 1": 70})})) == ""


def test_a_rule_or_runner_without_a_case_on_each_side_fails_the_run(tmp_path):
    case(tmp_path)
    outcome = run(tmp_path, "selftest", "--corpus", ".")
    gaps = [line for line in outcome.stdout.splitlines() if line.startswith("No ")]
    assert outcome.status == 1
    assert len(gaps) == 2 * (len(RULES) + len(all_runners())) - 2
    assert "No should-pass case covers the runner vitest." in gaps
    assert "No should-fail case covers the rule oversize." not in gaps
    assert run(tmp_path, "selftest", "--corpus", ".", "ca*").status == 0


def test_an_empty_corpus_never_passes(tmp_path):
    assert run(tmp_path, "selftest", "--corpus", ".").status == 2


def test_an_enclosing_repository_and_the_users_cache_play_no_part(tmp_path, monkeypatch):
    commit(
        write(tmp_path, {".gitignore": "*.snap\n", "snapsize.toml": "max-lines = 1000\n", "scratch/keep": ""})
    )
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    before = dict(os.environ)
    assert faults(case(tmp_path)) == ""
    assert os.environ == before
    assert os.listdir(os.environ["XDG_CACHE_HOME"]) == []
    assert os.listdir(tmp_path / "scratch") == ["keep"]
