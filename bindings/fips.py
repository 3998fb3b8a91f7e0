"""Regions and frame ends for the fips GPU profiler. Without fips they do nothing.

    with fips.region("shadows"):
        ...

    @fips.region
    def draw_water(): ...

`fips --by group` shows each with its file and line. This file may be copied into a project.
"""

import ctypes
import functools
import inspect
import os
import sys
from typing import Any, Callable, TypeVar, cast, overload

__all__ = ["region", "frame_end", "is_active"]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_REGION_BEGIN, _REGION_END, _FRAME_END = 1, 2, 3

_send = getattr(ctypes.CDLL(None), "fips_event", None) if sys.platform == "linux" else None
is_active = _send is not None
if _send:
    _send.argtypes = ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_int
    _send.restype = None


class _Region:
    """Holds no state of a use, so one may be kept, nested and shared among threads."""

    def __init__(self, name: object, place: tuple[bytes, int] = (b"", 0)) -> None:
        self._name, self._place = name, place

    def __enter__(self) -> None:
        if _send:
            _send(_REGION_BEGIN, str(self._name).encode(errors="replace"), *self._place)

    def __exit__(self, *exception: object) -> None:
        if _send:
            _send(_REGION_END, b"", b"", 0)

    def __call__(self, function: _Function) -> _Function:
        # These return before their bodies run, and callers may test for their kind.
        is_lazy = (inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function)
                   or inspect.isasyncgenfunction(function))
        if not _send or is_lazy:
            return function

        @functools.wraps(function)
        def in_region(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)
        return cast(_Function, in_region)


@overload
def region(name: str) -> _Region: ...
@overload
def region(name: _Function) -> _Function: ...


def region(name: object) -> object:
    """A context manager and decorator. As a bare decorator, it takes the function's name."""
    if not _send:
        return name if callable(name) else _Region(name)
    caller = sys._getframe(1)
    place = os.fsencode(caller.f_code.co_filename), caller.f_lineno
    if callable(name):
        return _Region(getattr(name, "__qualname__", name), place)(name)
    return _Region(name, place)


def frame_end() -> None:
    """Ends a frame. Once a program has called it, swaps no longer do."""
    if _send:
        _send(_FRAME_END, b"", b"", 0)
