"""Why the evaluator abandons a piece of work."""


class TooDeep(Exception):
    """A condition needs cold code to be called or loaded, which it is not worth."""


class Spent(Exception):
    """One value has had its share of steps."""


class TooLong(Exception):
    """The file has had its share of steps."""
