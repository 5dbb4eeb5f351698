"""Errors whose messages are written for the person who meets them."""


class ForewordError(ValueError):
    """Bad input of any kind. The message says what is wrong and what to do."""


class ModelError(ForewordError):
    """A model is missing, damaged, too large or too new."""


# What reading well-formed JSON or msgpack of the wrong shape can raise.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
