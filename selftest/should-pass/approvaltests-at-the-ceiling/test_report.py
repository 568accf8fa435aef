from approvaltests import verify


def rows(count):
    return "".join(f"row {number}\n" for number in range(count))


def test_rows():
    verify(rows(5))  # want: ok file lines=5 runner=approvaltests


def test_a_function_of_that_name():
    def verify(text):
        return text.startswith("row")

    assert verify(rows(9))
