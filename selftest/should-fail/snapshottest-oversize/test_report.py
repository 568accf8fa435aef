def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(snapshot):
    snapshot.assert_match(1)  # want: ok key="test_rows 1" runner=snapshottest
    snapshot.assert_match(rows(6))  # want: oversize "6 lines, over the ceiling of 5" key="test_rows 2"
