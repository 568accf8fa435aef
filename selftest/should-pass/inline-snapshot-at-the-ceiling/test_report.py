from inline_snapshot import external_file, snapshot


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows():
    # want: ok inline lines=5 runner=inline-snapshot
    assert rows(5) == snapshot("""\
row 0
row 1
row 2
row 3
row 4
""")
    assert rows(5) == external_file("rows.txt")  # want: ok file lines=5


def test_a_function_of_that_name():
    def snapshot(value):
        return value

    assert snapshot(rows(9)) == rows(9)
