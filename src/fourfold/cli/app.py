"""The entry point: runs a command, and turns whatever stops it into a message and an exit code."""

import gc
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from fourfold.cli import commands
from fourfold.errors import FourfoldError
from fourfold.notices import inert

BAD_INPUT, INTERRUPTED, OUTPUT_CLOSED = 2, 130, 141

app = App(
    name="fourfold",
    help="Mine a table for rules, set aside what you already know, and read what is new.",
    help_epilogue="Exit codes: 0 done, 2 bad input, 3 stopped at a limit, 130 interrupted.",
    help_format="plaintext",
    default_parameter=Parameter(negative=(), show_default=False, json_list=False, json_dict=False),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
    print_error=False,
    exit_on_error=False,
)
for position, command in enumerate(commands.IN_ORDER):
    app.command(command, name=command.__name__.removesuffix("_"), sort_key=position)


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say(record.getMessage())


def _say(message: str) -> None:
    print(*map(inert, message.split("\n")), sep="\n", file=sys.stderr)


def invoke(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit code."""
    handler = _ToStandardError()
    logging.getLogger("fourfold").addHandler(handler)
    try:
        code = app(arguments)
        sys.stdout.flush()
        return int(code or 0)
    except CycloptsError as error:
        _say(f"Error: {error}\nSee `{' '.join(['fourfold', *(error.command_chain or ())])} --help`.")
        return BAD_INPUT
    except FourfoldError as error:
        _say(f"Error: {error}")
        return BAD_INPUT
    except MemoryError:
        _say("Error: out of memory. Lower `max_rules`, set `top`, or raise the thresholds.")
        return commands.STOPPED
    except KeyboardInterrupt:
        _say("Interrupted.")
        return INTERRUPTED
    except OSError as error:  # As in `fourfold describe big.csv | head`, or with output to a full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return OUTPUT_CLOSED
        _say(f"Error: {error}.")
        return BAD_INPUT
    finally:
        logging.getLogger("fourfold").removeHandler(handler)


def main() -> NoReturn:
    # Numba's many small objects live to the end, so looking for garbage among them, above all at exit,
    # would only add half a second.
    gc.set_threshold(200_000)
    code = invoke(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
