"""Print new triage entries, and tighten the ones in the file."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable

from msgspec import Struct

from snapsize import tomlfile
from snapsize.accept.triage.entries import VERDICTS, Entry, Triage, name_of
from snapsize.accept.triage.review import Review, sizes_to_accept
from snapsize.errors import CannotMeasure
from snapsize.model.finding import Finding
from snapsize.rules.oversize import size_of
from snapsize.settings import Settings

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


class Pruned(Struct, frozen=True):
    deleted: int
    lowered: int


def render(
    findings: Iterable[Finding], verdict: str, reason: str, settings: Settings, review: Review | None
) -> str:
    """Entries for the findings that nothing covers. The text can be appended to any triage file."""
    if verdict and verdict not in VERDICTS:
        raise CannotMeasure(f"--verdict: {tomlfile.not_one_of(verdict, VERDICTS)}")
    if reason and review and (fault := review.triage.fault_in_reason(reason)):
        raise CannotMeasure(f"--{fault}")
    ending = f"verdict = {_quoted(verdict)}\nreason = {_quoted(reason.encode(errors='replace').decode())}\n"
    untriaged = [f for f in findings if f.status == "open" and not f.reason and f.rule != "stale"]
    pieces = []
    for finding in sorted(untriaged, key=lambda finding: name_of(finding)[1:]):
        rule, path, name = name_of(finding)
        lines, size = sizes_to_accept(finding, settings)
        # The line break comes first, because the file may not end with one.
        pieces.append(f'\n[[finding]]\nrule = "{rule}"\npath = {_quoted(path)}\n')
        if name:
            pieces.append(f"{'key' if finding.identity.key else 'test'} = {_quoted(name)}\n")
        if lines is not None:
            pieces.append(f"lines = {lines}\n")
        if size is not None:
            pieces.append(f"bytes = {size}\n")
        pieces.append(ending)
    return "".join(pieces)


def _quoted(text: str) -> str:
    """A TOML string that is also safe to show: no control character, and no `##[` for a CI log to obey."""
    if not text.isprintable() or '"' in text or "\\" in text:
        text = "".join(_ESCAPES.get(c) or (c if c.isprintable() else _code_point(c)) for c in text)
    return '"' + text.replace("##[", "##" + _code_point("[")) + '"'


def _code_point(character: str) -> str:
    return f"\\u{ord(character):04X}" if character <= "\uffff" else f"\\U{ord(character):08X}"


def prune(review: Review | None, in_scope: Callable[[str], bool]) -> Pruned:
    """Delete stale entries and lower sizes that shrank, within the scope. All else keeps its bytes."""
    if review is None:
        return Pruned(0, 0)
    triage = review.triage
    entries = triage.entries
    deleted = {number for number in review.stale if in_scope(entries[number].path)}
    lowered = {
        number: sizes
        for number, finding in review.matched.items()
        if (in_scope(entries[number].path) or in_scope(finding.location.path))
        and (sizes := _shrunk(entries[number], finding))
    }
    if deleted or lowered:
        _replace(triage, _edited(triage, deleted, lowered))
    return Pruned(len(deleted), len(lowered))


def _shrunk(entry: Entry, finding: Finding) -> dict[str, int]:
    if finding.recording is None:
        return {}
    now = size_of(finding.recording)
    measures = (("lines", entry.lines, now.lines), ("bytes", entry.bytes, now.bytes))
    return {key: size for key, stored, size in measures if stored and size is not None and size < stored}


def _edited(triage: Triage, deleted: set[int], lowered: dict[int, dict[str, int]]) -> str:
    """tomlkit gets one entry at a time. Given the whole file, it would drop the comment that follows a
    deleted entry, and gather entries from both sides of `[reasons]`."""
    import tomlkit

    if not triage.spans:
        raise CannotMeasure(f"{triage.path}: only entries written as [[finding]] tables can be pruned")
    text = triage.text
    pieces, done = [], 0
    for number in sorted(deleted | lowered.keys()):
        span = triage.spans[number]
        before = text[done : span.start]
        if number in deleted:
            pieces.append(_without_last_blank_line(before))
        else:
            document = tomlkit.parse(text[span.start : span.end])
            for key, size in lowered[number].items():
                document["finding"][0][key] = size
            pieces += [before, document.as_string()]
        done = span.end
    return "".join(pieces) + text[done:]


def _without_last_blank_line(text: str) -> str:
    last = text.rfind("\n", 0, -1) + 1
    return text if text[last:].strip() else text[:last]


def _replace(triage: Triage, text: str) -> None:
    import tempfile

    path = os.path.realpath(triage.path)
    bom = BOM_UTF8 if triage.data.startswith(BOM_UTF8) else b""
    try:
        with tempfile.TemporaryDirectory(dir=os.path.dirname(path), prefix=".snapsize-") as folder:
            draft = os.path.join(folder, "triage")
            with open(draft, "wb") as file:
                file.write(bom + text.encode())
                file.flush()
                os.fsync(file.fileno())
            os.chmod(draft, os.stat(path).st_mode)
            if tomlfile.read(path, None) != triage.data:
                raise CannotMeasure(f"{triage.path}: changed during the scan, so it was not pruned")
            os.replace(draft, path)
    except OSError as error:
        raise CannotMeasure(f"{triage.path}: cannot be rewritten: {error.strerror}") from None
