from types import SimpleNamespace

import pytest

from snapsize.measure import measure_file, measure_inline

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 5\n"


def of_file(data):
    return measure_file(SimpleNamespace(chunks=lambda _: iter([data])), "a.png")


@pytest.mark.parametrize(
    ("text", "source_lines", "size"), [("\n  a", 1, 1), ("\n  ", 0, 0), ("a\n  b", 2, 3)]
)
def test_the_layout_around_a_short_literal_is_not_counted(text, source_lines, size):
    assert measure_inline(text, source_lines).bytes == size


def test_a_final_carriage_return_is_counted():
    assert of_file(b"a\r").bytes == 2


@pytest.mark.parametrize("data", [b"a\nb\n", b"\0", POINTER % b"aa"])
def test_a_whole_file_starts_on_line_one(data):
    assert of_file(data).line == 1


def test_pointers_to_different_images_of_one_size_differ():
    assert of_file(POINTER % b"aa").digest != of_file(POINTER % b"bb").digest
