def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(snapshot):
    # want: oversize "6 lines, over the ceiling of 5" path=snapshots/test_report/test_rows/rows.txt
    snapshot.assert_match(rows(6), "rows.txt")
