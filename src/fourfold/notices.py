"""Notices for the person who is waiting. Unless logging is set up, they go to standard error."""

import logging

notice = logging.getLogger("fourfold").warning


def inert(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
