"""The text of `snapsize list`: how the sizes spread, where the weight is, and every recording."""

from bisect import bisect_right
from collections import Counter

from snapsize.model.finding import Report
from snapsize.model.recording import Recording
from snapsize.report import summary, words
from snapsize.report.order import largest_first
from snapsize.report.text import sections
from snapsize.report.view import View
from snapsize.rules.oversize import excess
from snapsize.settings import Settings

_EDGES = (5, 10, 20, 50, 100, 200, 500, 1000)
_OTHER_CEILINGS = (20, 50, 100, 200, 500, 1000)
_BAR_WIDTH = 40
_HEAVIEST_FILES = 10


def render_recordings(report: Report, view: View, settings: Settings) -> str:
    coverage = summary.coverage(report, view.path)
    if not report.recordings:
        return sections(coverage)
    ranked = [(r, any(excess(r, settings.ceiling(r)))) for r in largest_first(report.recordings)]
    lengths = sorted(r.lines for r in report.recordings if r.lines is not None)
    return sections(
        coverage,
        _histogram(lengths, settings.max_lines, view),
        _other_ceilings(lengths, settings.max_lines, view),
        _heaviest_files(ranked, view),
        _ranking(ranked, view),
    )


def _histogram(lengths: list[int], ceiling: int, view: View) -> list[str]:
    if not lengths:
        return []
    paint = view.paint
    edges = sorted({*_EDGES, ceiling})
    starts = [0, *(edge + 1 for edge in edges)]
    below = [0, *(bisect_right(lengths, edge) for edge in edges), len(lengths)]
    counts = [below[index + 1] - below[index] for index in range(len(starts))]
    lines = [f"{paint.bold}{'Lines':>13}  Recordings{paint.end}"]
    for start, end, number in zip(starts, [*edges, None], counts, strict=True):
        if start > max(lengths[-1], ceiling):
            break
        bar = "#" * -(-number * _BAR_WIDTH // max(counts))
        span = f"{start}+" if end is None else f"{start}-{end}" if start < end else str(end)
        colour = paint.red if start > ceiling else paint.green
        lines.append(f"{span:>13}  {number:>10,}" + (f"  {colour}{bar}{paint.end}" if bar else ""))
        if end == ceiling:
            lines.append(f"  {'-' * 23}  ceiling, {words.count(ceiling, 'line')}")
    return lines


def _other_ceilings(lengths: list[int], ceiling: int, view: View) -> list[str]:
    if not lengths:
        return []
    lines = [f"{view.paint.bold}{'Line ceiling':>13}  Would fail{view.paint.end}"]
    for other in sorted({*_OTHER_CEILINGS, ceiling}):
        over = len(lengths) - bisect_right(lengths, other) if other else len(lengths)
        lines.append(f"{other:>13}  {over:>10,}  {over / len(lengths):>4.0%}{'  (now)' * (other == ceiling)}")
        if not over and other >= ceiling:
            break
    return lines


def _heaviest_files(ranked: list[tuple[Recording, bool]], view: View) -> list[str]:
    lines: Counter[str] = Counter()
    recordings: Counter[str] = Counter()
    oversize: Counter[str] = Counter()
    for recording, over in ranked:
        for test_file in {site.test_file for site in recording.sites}:
            lines[test_file] += recording.known_lines
            recordings[test_file] += 1
            oversize[test_file] += over
    heaviest = sorted(lines, key=lambda path: (-lines[path], path))[:_HEAVIEST_FILES]
    header = f"{view.paint.bold}{'Lines':>13}  Recordings    Over  Heaviest test files{view.paint.end}"
    rows = [f"{lines[p]:>13,}  {recordings[p]:>10,}  {oversize[p]:>6,}  {view.path(p)}" for p in heaviest]
    return [header, *rows] if rows else []


def _ranking(ranked: list[tuple[Recording, bool]], view: View) -> list[str]:
    paint = view.paint
    marks = ("    ", f"{paint.red}over{paint.end}")
    rows = [f"{paint.bold}{'Lines':>13}  {'Bytes':>10}  Kind    Recording{paint.end}"]
    for recording, over in ranked:
        rows.append(
            f"{marks[over]}{_lines(recording):>9}  {recording.bytes:>10,}  {recording.kind:<6}"
            f"  {view.recording(recording)}"
        )
    return rows


def _lines(recording: Recording) -> str:
    if recording.lines is not None:
        return f"{recording.lines:,}"
    if recording.kind == "binary":
        return "-"
    return f"{recording.at_least:,}+" if recording.at_least else "?"
