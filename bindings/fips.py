"""Regions and frame ends for the fips GPU profiler. Without fips they do nothing.

    with fips.region("shadows"):
        ...

    @fips.region
    def draw_water(): ...

`fips --by group` shows each with its file and line. This file may be copied into a project.
"""

import copy
import ctypes
import functools
import inspect
import operator
import os
import sys
import types
from typing import Any, Callable, TypeVar, cast, overload

__all__ = ["region", "frame_end", "is_active"]

_Target = TypeVar("_Target")
_REGION_BEGIN, _REGION_END, _FRAME_END = 1, 2, 3
_NOT_FORWARDED = {"__new__", "__init__", "__del__", "__init_subclass__", "__subclasshook__"}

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

    def __call__(self, target: _Target) -> _Target:
        return cast(_Target, _decorate(target, self)) if _send else target


def _decorate(target: Any, region: _Region) -> Any:
    """Something that behaves as `target` does, with its calls in the region."""
    kind = type(target)
    if kind in (staticmethod, classmethod):
        method = kind(_decorate(target.__func__, region))
        vars(method).update(vars(target))
        return method
    if isinstance(target, types.MethodType):
        return types.MethodType(_decorate(target.__func__, region), target.__self__)
    if kind is property:
        get, put, delete = (_decorate(each, region)
                            for each in (target.fget, target.fset, target.fdel))
        return property(get, put, delete, target.__doc__)
    if kind is functools.cached_property:
        cached = copy.copy(target)
        cached.func = _decorate(target.func, region)
        return cached
    # Generators and coroutines return before their bodies run. A class must stay the one that its
    # instances and subclasses have.
    if (not callable(target) or isinstance(target, type) or inspect.isgeneratorfunction(target)
            or inspect.iscoroutinefunction(target) or inspect.isasyncgenfunction(target)):
        return target
    if issubclass(kind, types.FunctionType) and not _is_importable(target):
        return _wrap_function(target, region, target)
    return _make_proxy(target, region)


def _is_importable(target: Any) -> bool:
    """Whether its own name leads to it, which is how pickle finds a function."""
    found = sys.modules.get(getattr(target, "__module__", ""))
    for name in str(getattr(target, "__qualname__", "")).split("."):
        found = getattr(found, name, None)
    return found is target


def _wrap_function(function: Any, region: _Region, callee: Callable[..., Any]) -> Any:
    """A function with the parameters and attributes of `function`, which calls `callee`. If it took
    *args, toolkits that count a handler's parameters would pass it too many."""
    code = function.__code__
    signature = inspect.signature(types.FunctionType(code, {}, closure=function.__closure__))
    arguments = ", ".join(f"{name}={name}" if each.kind is each.KEYWORD_ONLY else str(each)
                          for name, each in signature.parameters.items())
    made = _compile_wrapper(str(signature), arguments)(region, callee)
    # With the same place and globals, its source and the names in its annotations are found.
    wrapper = types.FunctionType(
        made.__code__.replace(co_name=code.co_name, co_filename=code.co_filename,
                              co_firstlineno=code.co_firstlineno),
        function.__globals__, closure=made.__closure__)
    for name in (*functools.WRAPPER_ASSIGNMENTS, "__defaults__", "__kwdefaults__", "__dict__"):
        setattr(wrapper, name, getattr(function, name))
    return wrapper


@functools.lru_cache(maxsize=None)
def _compile_wrapper(parameters: str, arguments: str) -> Any:
    scope: dict[str, Any] = {}
    exec(f"def make(_fips_region, _fips_callee):\n"
         f" def wrapper{parameters}:\n"
         f"  with _fips_region: return _fips_callee({arguments})\n"
         f" return wrapper", scope)
    return scope["make"]


def _make_proxy(target: Any, region: _Region) -> Any:
    """For any other callable. It has no state: attributes and operators are those of `target`."""
    kind = type(target)

    def forward(name: str) -> Callable[..., Any]:
        return lambda _, /, *arguments, **keywords: getattr(kind, name)(
            target, *arguments, **keywords)

    def call(_: object, /, *arguments: Any, **keywords: Any) -> Any:
        with region:
            return target(*arguments, **keywords)

    def bind(proxy: Any, instance: object, owner: object = None) -> Any:
        bound = kind.__get__(target, instance, owner)
        if isinstance(bound, types.MethodType) and bound.__func__ is target:
            return types.MethodType(proxy, bound.__self__)
        return proxy if bound is target else _decorate(bound, region)

    def reduce(proxy: object, protocol: int) -> Any:
        if _is_importable(proxy):
            return target.__qualname__
        if _is_importable(target):
            return operator.getitem, ((target,), 0)
        return target.__reduce_ex__(protocol)

    def get_attribute(proxy: object, name: str) -> Any:
        if name == "__reduce_ex__":
            return functools.partial(reduce, proxy)
        return getattr(target, name)

    members = {name: forward(name) for name in dir(kind)
               if name.startswith("__") and name not in _NOT_FORWARDED
               and inspect.isroutine(getattr(kind, name, None))}
    members.update(__call__=call, __getattribute__=get_attribute)
    if inspect.isfunction(inspect.getattr_static(kind, "__call__")):
        members["__call__"] = _wrap_function(kind.__call__, region, forward("__call__"))
    if "__get__" in members:
        members["__get__"] = bind
    return type(kind.__name__, (), members)()


@overload
def region(name: str) -> _Region: ...  # type: ignore[misc]
@overload
def region(name: _Target) -> _Target: ...


def region(name: object) -> object:
    """A context manager and decorator. As a bare decorator, it takes the function's name."""
    is_bare = callable(name) or hasattr(type(name), "__get__")
    if not _send:
        return name if is_bare else _Region(name)
    caller = sys._getframe(1)
    place = os.fsencode(caller.f_code.co_filename), caller.f_lineno
    return _Region(_name_of(name), place)(name) if is_bare else _Region(name, place)


def _name_of(target: object) -> object:
    for holder in "__func__", "fget", "func":
        if not hasattr(target, "__qualname__"):
            target = getattr(target, holder, target)
    return getattr(target, "__qualname__", type(target).__qualname__)


def frame_end() -> None:
    """Ends a frame. Once a program has called it, swaps no longer do."""
    if _send:
        _send(_FRAME_END, b"", b"", 0)
