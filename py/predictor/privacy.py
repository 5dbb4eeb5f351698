"""What looks like a secret. Such text is never offered back, and never learned."""

import re

_SECRET = re.compile(
    r"""\d | \w[^\w'’/—–….,-]+\w | [@_=\\] | \w\.\w\w | ://
    | [a-z][A-Z].*[a-z][A-Z] | [a-z][A-Z]{2}.*[a-z] | [A-Z]{2}[a-z]+[A-Z]""",
    re.VERBOSE,
)
# The words that follow one of these are taken for a secret, however they look.
CUES = frozenset(
    ["password", "passcode", "passphrase", "pin", "pwd", "passwort", "kennwort", "passe", "пароль"]
)
CUE_REACH = 6  # tokens


def looks_secret(chunk: str) -> bool:
    """Digits, addresses, symbols inside a word, or erratic capitals. All of the chunk counts."""
    return _SECRET.search(chunk) is not None
