from inline_snapshot import external_file, snapshot


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows():
    # want: oversize "6 lines, over the ceiling of 5" inline runner=inline-snapshot
    assert rows(6) == snapshot("""\
row 0
row 1
row 2
row 3
row 4
row 5
""")
    assert rows(6) == external_file("rows.txt")  # want: oversize "6 lines" file path=rows.txt


def test_computed():
    assert rows(1) == snapshot(f"{rows(1)}")  # want: unmeasurable "depends on `rows(1)`"
