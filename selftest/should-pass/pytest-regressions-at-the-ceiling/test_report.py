def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows(file_regression):
    # want: ok file lines=5 path=test_report/five.txt runner=pytest-regressions
    file_regression.check(rows(5), basename="five")


def test_a_variable_of_that_name():
    data_regression = {"check": True}
    assert data_regression["check"]
