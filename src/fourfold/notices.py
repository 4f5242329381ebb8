"""Notices for the person who is waiting. Unless logging is set up, they go to standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

notice = logging.getLogger("fourfold").warning

_PATIENCE_SECONDS = 2


@contextmanager
def announced_if_slow(message: str) -> Iterator[None]:
    timer = Timer(_PATIENCE_SECONDS, notice, [message])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def inert(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
