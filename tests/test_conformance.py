"""Compare snapsize with what the real runners wrote for the projects in fixtures/."""

import json
import shutil
from pathlib import Path

import pytest

from snapsize import gate

CASES = sorted(truth.parent for truth in (Path(__file__).parent.parent / "fixtures").glob("*/*/truth.json"))


def place(item):
    return item["path"], item["line"]


def line_of(location):
    return location.path, location.line


def places(truth):
    return {place(truth[part]) for part in ("site", "via") if truth.get(part)}


def is_same(truth, recording):
    if recording is None or (recording.path, recording.key) != (truth["path"], truth["key"]):
        return False
    if truth["kind"] == "inline":
        return place(truth["site"]) in {line_of(site.location) for site in recording.sites}
    return recording.kind != "inline"


def needs_a_run(truth):
    if truth["kind"] == "inline":
        return truth["binding"] != "static"
    return truth["kind"] != "pooled" and truth["binding"] == "opaque"


def check_recording(truth, truths, report):
    if needs_a_run(truth):
        assert places(truth) & {line_of(f.location) for f in report.findings if f.rule == "unmeasurable"}
        return
    listed = [recording for recording in report.recordings if is_same(truth, recording)]
    if not truth["site"] and truth["kind"] != "pooled" and not listed:
        return
    sized = [each for each in listed if (each.kind, each.lines) == (truth["kind"], truth["lines"])]
    assert sized, (truth, listed)
    found = sized[0]
    oversize = any(f.rule == "oversize" and f.recording == found for f in report.findings)
    assert oversize == ((truth["lines"] or 0) > 50), truth
    if not truth["site"] or truth["binding"] == "opaque":
        return
    sites = [site for site in found.sites if line_of(site.location) == place(truth["site"])]
    assert sites, (truth, found.sites)
    if truth.get("via") and truth["kind"] != "inline":
        assert place(truth["via"]) in {line_of(call) for site in sites for call in site.via}, truth
    if truth["binding"] == "static":
        readers = {place(other["site"]) for other in truths if other["site"] and is_same(other, found)}
        assert {line_of(site.location) for site in found.sites} <= readers, truth


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_agrees_with_the_real_runner(case, tmp_path):
    written = json.loads((case / "truth.json").read_text(encoding="utf-8"))
    truths = written["recordings"]
    project = shutil.copytree(case, tmp_path / "project", ignore=shutil.ignore_patterns("truth.json"))
    report = gate.run(gate.Request(paths=(), cwd=str(project), max_bytes=10**8, cache=False)).report

    for truth in truths:
        check_recording(truth, truths, report)

    unrun = {place(site) for site in written.get("unrecorded_sites", [])}
    dynamic = {each for truth in truths if truth["binding"] != "static" for each in places(truth)}
    for recording in report.recordings:
        excused = unrun & {line_of(site.location) for site in recording.sites}
        assert excused or any(is_same(truth, recording) for truth in truths), recording
    for finding in report.findings:
        if finding.rule == "orphan":
            assert not any(truth["site"] and is_same(truth, finding.recording) for truth in truths), finding
        elif finding.rule == "missing":
            assert line_of(finding.location) in unrun, finding
        elif finding.rule == "unmeasurable":
            assert line_of(finding.location) in unrun | dynamic, finding
    for truth in truths:
        if not truth["site"] and truth["kind"] == "pooled":
            assert any(f.rule == "orphan" and is_same(truth, f.recording) for f in report.findings), truth
