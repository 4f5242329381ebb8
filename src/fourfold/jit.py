"""The one place that sets how kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numpy.typing import NDArray

from fourfold.notices import notice

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""One element of a structured array. Kernels read and write its fields as attributes."""
Records = NDArray[Any]

# Kernels work in arrays that their callers allocate, so they need no reference counts (`_nrt`),
# which would otherwise cost more than the arithmetic in a tight loop.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, once, and cache it on disk. It may not allocate arrays."""
    return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A subroutine that is merged into its callers, so that passing it many arrays is free."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


class _FirstCompile(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("fourfold."):
            self.announced = True
            notice("Compiling for this processor. This happens once and takes up to half a minute.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompile())
