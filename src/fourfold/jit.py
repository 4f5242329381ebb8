"""The one place that sets how kernels are compiled and cached."""

import re
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import intrinsic
from numpy.typing import NDArray

from fourfold.notices import notice

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""One element of a structured array. Kernels read and write its fields as attributes."""
Records = NDArray[Any]

# Kernels work in arrays that their callers allocate, so they need no reference counts (`_nrt`),
# which would otherwise cost more than the arithmetic in a tight loop.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_say_once = cache(notice)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, once, and cache it on disk. It may not allocate arrays."""
    compiled = numba.njit(**_OPTIONS)(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:  # Neither the package's folder nor the user's home can be written.
        _say_once("Compiling for this processor. To keep the result, set NUMBA_CACHE_DIR to a folder.")
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=False, **_OPTIONS)(function))


def inline(function: Function) -> Function:
    """A subroutine that is merged into its callers, so that passing it many arrays is free."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


@intrinsic  # type: ignore[untyped-decorator]
def never_inline(_: Any) -> Any:
    """Called in a subroutine, keeps it out of its callers, which then compile sooner and run tighter."""

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        builder.function.attributes.add("noinline")
        return context.get_dummy_value()

    return numba.types.none(), generate


class _Cache(FunctionCache):  # type: ignore[misc]
    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba watches only the kernel's own file, and would run stale code after a callee has changed.
        return super()._index_key(signature, codegen), _digest(self._py_func.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first load its whole compiler, which takes longer than most runs.
        loaded = self._load_overload(signature, context)
        if loaded is None:
            _say_once("Compiling for this processor. This happens once and takes up to half a minute.")
        return loaded


@cache
def _digest(module: str) -> str:
    """A fingerprint of a module and, if it holds compiled code, of those that it imports from."""
    source = Path(__file__).parent.joinpath(*module.split(".")[1:]).with_suffix(".py").read_bytes()
    imports = [name.decode() for name in re.findall(rb"^from (fourfold\.\S+) import", source, re.MULTILINE)]
    return sha256(source + "".join(map(_digest, imports if __name__ in imports else ())).encode()).hexdigest()
