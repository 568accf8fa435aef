def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(snapshot):
    snapshot.assert_match(rows(5), "five")  # want: ok lines=5 key="test_rows five" runner=snapshottest
