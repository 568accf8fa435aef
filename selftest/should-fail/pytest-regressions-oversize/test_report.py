def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(file_regression):
    # want: oversize "6 lines, over the ceiling of 5" path=test_report/test_rows.md
    file_regression.check(rows(6), extension=".md")
