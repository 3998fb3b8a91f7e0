"""decorated.py bare|named|none STAGE_LIBRARY: prints all that a program can tell about things
that are decorated with fips.region. The output must not depend on the decorator, or on fips."""

import abc
import asyncio
import copy
import ctypes
import dataclasses
import functools
import inspect
import pickle
import re
import sys
import typing
import weakref

import fips

region = {"bare": fips.region, "named": fips.region("named"), "none": lambda it: it}[sys.argv[1]]
stage = ctypes.CDLL(sys.argv[2])
stage.stage_open_loaded()


def draw(result):
    stage.stage_draw()
    return result


def counted(function):
    @functools.wraps(function)
    def counting(*arguments):
        counting.calls += 1
        return function(*arguments)
    counting.calls = 0
    return counting


@region
def plain(a: "Shape", /, b=2, *rest, self=None, key: int = 3, **more) -> tuple:
    """Its docstring."""
    return draw((a, b, rest, self, key, more))


@region
@functools.lru_cache(maxsize=4)
def cached(a):
    return draw(a)


@region
@counted
def stacked(a):
    return draw(a)


@region
@functools.singledispatch
def dispatched(a):
    return draw("any")


dispatched.register(int, lambda a: draw("int"))


@region
def generator():
    return (yield 1)


@region
async def coroutine():
    return 1


@region
async def async_generator():
    yield 1


@region
@dataclasses.dataclass
class Shape:
    size: int = 1

    @region
    def __init_subclass__(cls):
        cls.is_derived = True

    @region
    def method(self, a=1):
        return draw((self, a))

    @region
    @staticmethod
    def static(a):
        return draw(a)

    @region
    @classmethod
    def of_class(cls, a):
        return draw((cls, a))

    @classmethod
    @region
    def inside(cls):
        return draw(cls)

    @region
    @property
    def area(self):
        """The area."""
        return draw(self.size)

    @region
    @area.setter
    def area(self, size):
        self.size = size

    @region
    @functools.cached_property
    def once(self):
        return draw([self.size])

    @region
    @functools.lru_cache
    def remembered(self, a):
        return draw(a)

    doubled = region(functools.partialmethod(method, 2))
    __hash__ = object.__hash__


class Square(Shape):
    pass


class Abstract(abc.ABC):
    @region
    @property
    @abc.abstractmethod
    def name(self): ...

    @region
    @abc.abstractmethod
    def paint(self): ...


class Counter:
    calls = 0

    def __call__(self, step=1):
        self.calls += step
        return draw(self.calls)

    def __len__(self):
        return self.calls


def original(a, b=1):
    return draw(a + b)


def rebound(a):
    return draw(a)


alias, rebound, counter = region(original), region(rebound), region(Counter())
partial, bound = region(functools.partial(original, 1)), region(Shape().method)
builtin, twice, native = region(len), region(region(original)), region(ctypes.CDLL(None).abs)
shape = Square()
NAMES = ("plain cached stacked dispatched generator coroutine async_generator Shape Shape.method "
         "shape.method shape.static shape.of_class shape.inside shape.remembered alias rebound "
         "counter partial bound builtin twice")
QUESTIONS = ["inspect.signature(it)", "inspect.getfullargspec(it)", "it.__name__", "it.__doc__",
             "it.__qualname__", "it.__module__", "it.__class__", "sorted(vars(it))", "repr(it)",
             "it.__defaults__", "it.__code__.co_argcount", "typing.get_type_hints(it)",
             "inspect.getsource(it)", "pickle.loads(pickle.dumps(it))", "copy.deepcopy(it)",
             "it == it, it in {it}", "[test(it) for test in KINDS]", "it(*range(9), wrong=1)"]
KINDS = [inspect.isfunction, inspect.ismethod, inspect.isclass, inspect.isgeneratorfunction,
         inspect.iscoroutinefunction, inspect.isasyncgenfunction]
USES = ["plain(1)", "plain(1, 5, 6, self=7, key=8, a=9)", "plain()",
        "cached(1), cached(1), cached.cache_info()", "cached.cache_clear(), cached.cache_info()",
        "stacked(1), stacked.calls", "dispatched(1), dispatched('')", "next(generator())",
        "asyncio.run(coroutine())", "isinstance(shape, Shape), Square.is_derived",
        "pickle.loads(pickle.dumps(Shape(3)))", "pickle.loads(pickle.dumps(rebound)) is rebound",
        "shape.method(), shape.doubled(), shape.method == shape.method",
        "shape.static(1), Shape.static(2)", "shape.of_class(1), Shape.of_class(2), shape.inside()",
        "setattr(shape, 'area', 5), shape.area, Shape.area.__doc__", "delattr(shape, 'area')",
        "shape.once is shape.once", "shape.remembered(1), Shape.remembered.cache_info()",
        "Abstract()", "alias(1), rebound(2), bound(3), builtin('four')",
        "weakref.WeakMethod(bound)() == bound, twice(1), native(-1), native.restype",
        "partial(2), partial.func is original, partial.args",
        "counter(), setattr(counter, 'calls', 5), counter(step=2), len(counter)",
        "pickle.loads(pickle.dumps(counter)).calls, isinstance(counter, Counter)"]
MODULES = asyncio, copy, pickle, typing, weakref  # for the questions


def show(expression, it=None):
    try:
        answer = repr(eval(expression, {**globals(), "it": it}))
    except Exception as error:
        answer = repr(error)
    print(expression, "->", re.sub("0x[0-9a-f]+", "", answer))


for use in USES:
    show(use)
for name in NAMES.split():
    print(name)
    for question in QUESTIONS:
        show(question, eval(name))
stage.stage_swap()
