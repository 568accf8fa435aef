from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snapsize.errors import Unreadable
from snapsize.measure import count_lines, measure_file, measure_inline

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"ab" * 32 + b"\nsize 12345\n"


def of_file(data, path="out.txt", step=1 << 20):
    files = SimpleNamespace(chunks=lambda _: (data[at : at + step] for at in range(0, len(data), step)))
    return measure_file(files, path)


@pytest.mark.parametrize(
    ("raw", "lines"),
    [
        (b"", 0),
        (b" ", 1),
        (b"a", 1),
        (b"\n", 0),
        (b"\n  ", 0),
        (b"a\nb", 2),
        (b"\n  a\n  b\n  ", 2),
        (b"\n\na\n\n", 3),
        ("a\u2028b\rc\fd".encode(), 1),
    ],
)
def test_lines_of_a_literal(raw, lines):
    assert count_lines(raw) == lines


@pytest.mark.parametrize(
    ("text", "source_lines", "lines", "value"),
    [
        ("", 0, 0, ""),
        ("é", 1, 1, "é"),
        ("a\n  b", 1, 2, "a\n  b"),
        ("a\r\nb", 1, 2, "a\nb"),
        ("ab", 3, 3, "ab"),
        ("\n    a\n      b\n    c\n  ", 3, 3, "a\n  b\nc"),
        ("\n      a\n    b\n\n      c\n  ", 4, 4, "  a\nb\n\n  c"),
        ("\n\ta\n\t\tb\n", 2, 2, "a\n\tb"),
        ("[\n        1,\n    ]", 3, 3, "[\n    1,\n]"),
    ],
)
def test_inline_value(text, source_lines, lines, value):
    size = measure_inline(text, source_lines)
    recorded = of_file(value.encode())
    assert (size.lines, size.bytes, size.digest) == (lines, recorded.bytes, recorded.digest)


def test_a_lone_surrogate_is_measured():
    assert measure_inline("\ud800", 1).bytes == 3


@given(
    st.lists(st.text(" \tab", max_size=4), max_size=6), st.sampled_from(["  ", "\t", " " * 7]), st.booleans()
)
def test_indenting_the_code_changes_nothing(rows, indent, blank_lines_too):
    rows = [*rows, "x"]

    def written(margin):
        return "".join(f"\n{margin if row or blank_lines_too else ''}{row}" for row in rows) + "\n" + margin

    assert measure_inline(written(indent), len(rows)) == measure_inline(written(indent * 2), len(rows))


@pytest.mark.parametrize(
    ("data", "lines"),
    [(b"", 0), (b"\n", 1), (b"a", 1), (b"a\n", 1), (b"\na\n\n", 3), (b"a\rb", 1), (b"caf\xe9\nb\n", 2)],
)
def test_lines_of_a_file(data, lines):
    recording = of_file(data)
    assert (recording.kind, recording.lines, recording.bytes) == ("file", lines, len(data))


@pytest.mark.parametrize("step", [1, 2, 7, 1 << 20])
def test_crlf_and_bom_equal_a_clean_file(step):
    clean = "é\n\nrow\n".encode() * 1500
    assert of_file(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"), step=step) == of_file(clean)


def test_a_binary_file_keeps_every_byte():
    data = b"\xef\xbb\xbf\r\n\0\r\n"
    recording = of_file(data)
    assert (recording.kind, recording.lines, recording.bytes) == ("binary", None, len(data))


def test_conflict_markers_are_measured():
    assert of_file(b"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n").lines == 5


def test_a_pointer_to_an_image_has_the_size_of_the_image():
    recording = of_file(POINTER, "shots/Home.PNG")
    assert (recording.kind, recording.bytes) == ("binary", 12345)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(POINTER, "Git LFS"), (POINTER.replace(b"\n", b"\r\n"), "Git LFS"), ("a\n".encode("utf-16"), "UTF-16")],
)
def test_text_that_cannot_be_seen_is_refused(data, cause):
    with pytest.raises(Unreadable, match=cause):
        of_file(data, "page.svg")
