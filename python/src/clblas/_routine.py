"""The description of a routine, from which its C prototypes and its checks of type and shape follow."""

import re
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from functools import lru_cache
from math import prod
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ._library import NO_SCRATCH, PRECISIONS, Precision, library

Shape = tuple[int, ...]

_OWN_TYPES = {"index": np.dtype("uint32"), "int": np.dtype("int32"), "single": np.dtype("float32")}
_FLAGS = ("order", "side", "uplo", "trans", "diag", "extreme", "job")
_QUEUES_AND_EVENTS = (c_uint, c_char_p, c_uint, c_char_p, POINTER(c_void_p))


class _Conversions(dict[int, object]):
    """Converting some twenty arguments is most of ctypes' time, and the same numbers keep coming back."""

    LIMIT = 4096

    def __init__(self, c_type: Any) -> None:
        self.convert = c_type.from_param

    def __missing__(self, number: int) -> object:
        if len(self) >= self.LIMIT:
            self.clear()
        converted = self[number] = self.convert(number)
        return converted


_CONVERTERS: dict[Any, Any] = {
    **{
        it: SimpleNamespace(from_param=_Conversions(it).__getitem__, c_type=it)
        for it in (c_int, c_uint, c_size_t, c_void_p)
    },
    POINTER(c_void_p): SimpleNamespace(from_param=byref, c_type=POINTER(c_void_p)),
}


class Operand(NamedTuple):
    name: str
    axes: tuple[str, ...]
    tags: frozenset[str]

    @property
    def is_stack(self) -> bool:
        return not self.tags.isdisjoint(("strided", "listed", "each"))

    def dtype(self, precision: Precision) -> np.dtype[Any]:
        own = [_OWN_TYPES[tag] for tag in self.tags if tag in _OWN_TYPES]
        return own[0] if own else precision.real_dtype if "real" in self.tags else precision.dtype


class Function(NamedTuple):
    pointer: Any
    precision: Precision
    scratch: tuple[int, ...]


class Routine:
    """A family of C functions.

    `functions` names them without "clblas", with the precisions in brackets: "[SD]dot [CZ]dotu".
    `parameters` are theirs, before the queues:

        order side uplo trans diag extreme job    a flag
        first                                     a cl_uint
        scalar, real, scalars                     a number, one that is never complex, and a host array of numbers
        scratch                                   a scratch buffer, which half precision does not take
        x[n], a[m,n], out[]                       a vector, a matrix or one element, with the names of its axes
        x[*]                                      n elements in any shape, which all such operands share
        ap[p]:tight                               an array with no increment
        a[m,n]:strided, a[m,n]:listed             a stack of them, with a stride or with a host array of offsets
        info[]:each                               one element for each item of the stack, side by side
        out[]:real, :index, :int, :single         an array that is never complex, or of cl_uint, cl_int or cl_float
        any other word                            a size

    `writes` names the operands that change. A call gives the operands in the order of `parameters`.
    """

    def __init__(self, name: str, functions: str, parameters: str, writes: str) -> None:
        self.name = name
        self.words = parameters.split()
        self.operands = [
            Operand(operand, tuple(axes.split(",")) if axes else (), frozenset(tags.split(":")))
            for operand, axes, tags in re.findall(r"(\w+)\[(.*?)\]:?(\S*)", parameters)
        ]
        self.names = [operand.name for operand in self.operands]
        self.shapeless = [operand.name for operand in self.operands if operand.axes == ("*",)]
        self.outputs = writes.split()
        self.first_output = self.names.index(self.outputs[0])
        self.functions = {
            PRECISIONS[letter.upper()].dtype: self._bind(f"clblas{before}{letter}{after}", letter.upper())
            for before, letters, after in re.findall(r"(\w*)\[(\w+)\](\w+)", functions)
            for letter in letters
        }
        self.resolve = lru_cache(maxsize=256)(self._resolve)
        self.result_type = lru_cache(self._result_type)

    def _bind(self, symbol: str, letter: str) -> Function:
        precision = PRECISIONS[letter]
        words = [word for word in self.words if word != "scratch" or letter != "H"]
        has_half_scalars = letter == "H" and not {"scalar", "real", "scalars"}.isdisjoint(words)
        pointer = library[symbol + "FloatScalars" if has_half_scalars and not symbol.startswith("clblasHS") else symbol]
        types = [*(part for word in words for part in _c_types(word, precision)), *_QUEUES_AND_EVENTS]
        pointer.argtypes = [_CONVERTERS.get(c_type, c_type) for c_type in types]
        return Function(pointer, precision, (NO_SCRATCH,) if "scratch" in words else ())

    def _resolve(self, *forms: Any) -> tuple[Function, Shape, bool]:
        """For each operand's type and shape in turn: the function, the sizes, and whether any operand is empty."""
        shapes = forms[1::2]
        return self._function(forms[::2]), self._sizes(shapes), any(0 in shape for shape in shapes)

    def promoted(self, dtypes: list[np.dtype[Any]]) -> list[np.dtype[Any]]:
        """The operands' types, once inputs of integers have taken that of the others. Alone, they take float64."""
        alike = [i for i, it in enumerate(self.operands) if it.tags.isdisjoint(("real", *_OWN_TYPES))]
        common = next((dtypes[i] for i in alike if dtypes[i] in self.functions), np.dtype(np.float64))
        return [
            common if i in alike and dtype.kind in "biu" and self.names[i] not in self.outputs else dtype
            for i, dtype in enumerate(dtypes)
        ]

    def _result_type(self, dtype: np.dtype[Any]) -> np.dtype[Any]:
        """That of `out`, the first operand, for an x of this type."""
        return self.operands[0].dtype(self.function_for("x", dtype).precision)

    def function_for(self, name: str, dtype: np.dtype[Any]) -> Function:
        if dtype not in self.functions:
            raise TypeError(f"{self.name}: {name} is {dtype}, but must be one of {', '.join(map(str, self.functions))}")
        return self.functions[dtype]

    def _function(self, dtypes: tuple[np.dtype[Any], ...]) -> Function:
        first = 1 if self.names[0] == "out" else 0
        function = self.function_for(self.names[first], dtypes[first])
        for operand, dtype in zip(self.operands, dtypes, strict=True):
            if dtype != (wanted := operand.dtype(function.precision)):
                because = f"when {self.names[first]} is {dtypes[first]}"
                raise TypeError(f"{self.name}: {operand.name} is {dtype}, but must be {wanted} {because}")
        return function

    def _sizes(self, shapes: tuple[Shape, ...]) -> Shape:
        """The size parameters that the operands' axes give. An empty axis counts as the one zero that stands for it."""
        lengths: dict[str, int] = {}
        for operand, shape in zip(self.operands, shapes, strict=True):
            if operand.is_stack:
                shape = shape[max(len(shape) - len(operand.axes), 0) :]
            if operand.axes == ("*",):
                if shape != shapes[self.names.index(self.shapeless[0])]:
                    raise ValueError(f"{self.name}: the shapes must be the same, but are {self._described(shapes)}")
                lengths["n"] = prod(shape)
                continue
            fits = len(shape) == len(operand.axes)
            for axis, length in zip(operand.axes, shape, strict=False):
                fits = fits and lengths.setdefault(axis, int(axis if axis.isdigit() else length)) == length
            if not fits:
                wanted = ", ".join(f"{name} ({', '.join(axes)})" for name, axes, *_ in self.operands)
                raise ValueError(f"{self.name}: the shapes must be {wanted}, but are {self._described(shapes)}")
        return tuple([lengths[word] or 1 for word in self.words if word in lengths])

    def _described(self, shapes: tuple[Shape, ...]) -> str:
        return ", ".join(f"{name} {shape}" for name, shape in zip(self.names, shapes, strict=True))


def _c_types(word: str, precision: Precision) -> tuple[Any, ...]:
    if "[" not in word:
        others = {"scalar": precision.scalar_type, "real": precision.real_type, "scalars": c_char_p}
        return (c_int if word in _FLAGS else {**others, "scratch": c_void_p, "first": c_uint}.get(word, c_size_t),)
    offset = c_char_p if ":listed" in word else c_size_t
    step = () if "[]" in word or ":tight" in word else (c_size_t if "," in word else c_int,)
    return c_void_p, offset, *step, *(c_size_t,) * (":strided" in word)
