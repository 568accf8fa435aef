from approvaltests import verify


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows():
    # want: oversize "6 lines, over the ceiling of 5" path=test_report.test_rows.approved.txt
    verify(rows(6))
