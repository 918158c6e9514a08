"""Arrays that keep the names of their nodes through NumPy's operations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .names import Names, positions_of

Axes: TypeAlias = tuple[Names | None, ...]


class NamedArray(np.ndarray[Any, Any]):
    """An array with names along some axes. `numpy.asarray` drops them.

    An operation between two of them first puts the second in the order of the first. So does
    indexing with a mask.
    """

    axes: Axes
    #: False if the names come from an edge list, and so in no meaningful order.
    is_ordered: bool

    def __array_finalize__(self, source: Any) -> None:
        # NumPy does not say how a view was made, so names are kept only by the methods below.
        self.axes, self.is_ordered = (None,) * self.ndim, True

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        given_out = options.get("out", ())
        if given_out:
            options["out"] = tuple(map(_plain, given_out))
        is_elementwise = method == "__call__" and ufunc.signature is None
        frame = next((one for one in inputs if hasattr(type(one), "iloc")), None)
        if is_elementwise and frame is not None and not given_out:
            return ufunc(*_aligned([_labelled_like(frame, self), *inputs])[1][1:], **options)
        if is_elementwise:
            where = options.get("where", True)
            axes, (*arrays, where) = _aligned([*given_out, *inputs, where])
            result = ufunc(*arrays[len(given_out) :], **options | {"where": where})
        elif ufunc is np.matmul and method == "__call__" and not given_out:
            return _product(*inputs, **options)
        else:
            if "where" in options:
                options["where"] = _plain(options["where"])
            result = getattr(ufunc, method)(*map(_plain, inputs), **options)
            axes = _reduced(inputs[0], options.get("axis", 0), result) if method == "reduce" else ()
        if given_out:
            return given_out[0] if len(given_out) == 1 else given_out
        return with_names(result, axes, _are_ordered(inputs))

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return apply(function, args, kwargs)

    def __getitem__(self, key: Any) -> Any:
        key = _with_masks_in_order(key, self.axes)
        return with_names(np.asarray(self)[_plain(key)], _indexed(self.axes, key), self.is_ordered)

    def __setitem__(self, key: Any, value: Any) -> None:
        key = _with_masks_in_order(key, self.axes)
        if isinstance(_as_array(value), NamedArray):
            value = _aligned([self[key], value])[1][1]
        np.asarray(self)[_plain(key)] = value

    @property
    def mT(self) -> Any:
        return np.swapaxes(self, -1, -2)

    def transpose(self, *axes: Any) -> Any:
        order = axes[0] if len(axes) == 1 and not isinstance(axes[0], int) else axes or None
        return np.transpose(self, order)

    @property
    def T(self) -> Any:
        return self.transpose()

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other) if out is None else np.dot(self, other, out)

    def sort(self, *arguments: Any, **options: Any) -> None:
        np.asarray(self).sort(*arguments, **options)
        self.axes = (None,) * self.ndim

    def __reduce__(self) -> tuple[Any, ...]:
        return with_names, (np.asarray(self), self.axes, self.is_ordered)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return self.__reduce__()

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _keeping_names(name: str) -> Callable[..., Any]:
    def method(self: NamedArray, *arguments: Any, **options: Any) -> Any:
        result = getattr(np.asarray(self), name)(*arguments, **options)
        return with_names(result, self.axes, self.is_ordered)

    return method


def _as_method(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **options: function(*arguments, **options)


for _name in "astype", "copy", "round", "__copy__", "__deepcopy__":
    setattr(NamedArray, _name, _keeping_names(_name))
for _name in "repeat", "squeeze", "swapaxes", "take":
    setattr(NamedArray, _name, _as_method(getattr(np, _name)))


def with_names(array: Any, axes: Axes, is_ordered: bool = True) -> Any:
    """A view that has the names, or the array itself if there are none or they do not fit."""
    if not any(axes) or not isinstance(array, np.ndarray) or array.ndim != len(axes):
        return array
    named = array.view(NamedArray)
    named.axes = tuple(
        names if names and len(names) == size else None
        for names, size in zip(axes, array.shape, strict=True)
    )
    named.is_ordered = is_ordered
    return named


def axes_of(value: Any) -> Axes:
    return value.axes if isinstance(value, NamedArray) else (None,) * np.ndim(value)


def _as_array(value: Any) -> Any:
    """A Graph takes part as its matrix."""
    return value._matrix() if hasattr(type(value), "_matrix") else value


def _plain(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_plain, value))
    value = _as_array(value)
    return np.asarray(value) if isinstance(value, NamedArray) else value


def _are_ordered(values: Sequence[Any]) -> bool:
    """The first array with names decides their order."""
    return next((one.is_ordered for one in values if isinstance(one, NamedArray)), True)


def _in_order(array: NDArray[Any], axis: int, names: Names | None, wanted: Names | None) -> Any:
    if not names or not wanted or names == wanted or len(names) != len(wanted):
        return array
    return array.take(positions_of(wanted, names, "one array", "the other"), axis)


def _aligned(values: Sequence[Any]) -> tuple[Axes, list[Any]]:
    """The names of their broadcast result, and the values as plain arrays in that order."""
    from_last: dict[int, Names | None] = {}
    arrays = []
    for value in map(_as_array, values):
        array = _plain(value)
        for back, names in enumerate(
            reversed(axes_of(value) if isinstance(value, np.ndarray) else ())
        ):
            if names and len(names) > 1 and not from_last.get(back):
                from_last[back] = names
            array = _in_order(array, -1 - back, names, from_last.setdefault(back, None))
        arrays.append(array)
    return tuple(from_last[back] for back in sorted(from_last, reverse=True)), arrays


def _labelled_like(frame: Any, named: NamedArray) -> Any:
    """An array in the shape of a pandas object, with those of its labels that `named` has."""
    known = [set(names) for names in named.axes if names]
    axes = tuple(tuple(labels) if set(labels) in known else None for labels in frame.axes)
    return with_names(np.broadcast_to(False, frame.shape), axes)


def _with_masks_in_order(key: Any, axes: Axes) -> Any:
    keys, axis = list(key) if isinstance(key, tuple) else [key], 0
    for place, one in enumerate(keys):
        if one is Ellipsis:
            axis += len(axes) - len(keys) + 1
        elif isinstance(one, NamedArray) and one.dtype == bool:
            for inner, (names, wanted) in enumerate(zip(one.axes, axes[axis:], strict=False)):
                keys[place] = _in_order(np.asarray(keys[place]), inner, names, wanted)
            axis += one.ndim
        elif one is not None:
            axis += 1
    return tuple(keys) if isinstance(key, tuple) else keys[0]


def _reduced(value: Any, axis: Any, result: Any) -> Axes:
    axes = axes_of(value)
    if axis is None or not axes:
        return ()
    gone = set(np.atleast_1d(axis) % len(axes))
    if np.ndim(result) == len(axes):
        return tuple(None if i in gone else names for i, names in enumerate(axes))
    return tuple(names for i, names in enumerate(axes) if i not in gone)


def _indexed(axes: Axes, key: Any) -> Axes:
    keys = list(key) if isinstance(key, tuple) else [key]
    if keys and keys[0] is Ellipsis:
        keys[:1] = [slice(None)] * (len(axes) - len(keys) + 1)
    lists = [
        np.asarray(one)
        for one in keys
        if not isinstance(one, (slice, int, np.integer)) and one is not None
    ]
    is_mesh = len(lists) == 2 and lists[0].shape[1:] == (1,) and lists[1].shape[:-1] == (1,)
    if not is_mesh and (len(lists) > 1 or any(one.ndim != 1 for one in lists)):
        return ()
    left, result = list(axes), list[Names | None]()
    for one in keys:
        names = None if one is None else left.pop(0)
        if names and isinstance(one, slice):
            names = names[one]
        elif names and not isinstance(one, (int, np.integer)):
            names = tuple(names[i] for i in np.arange(len(names))[np.ravel(_plain(one))])
            names = names if len(set(names)) == len(names) else None
        if not isinstance(one, (int, np.integer)):
            result.append(names)
    return (*result, *left)


def _product(left: Any, right: Any, **options: Any) -> Any:
    left, right = _as_array(left), _as_array(right)
    first, second = axes_of(left), axes_of(right)
    if not (1 <= len(first) <= 2 and 1 <= len(second) <= 2):
        return np.matmul(_plain(left), _plain(right), **options)
    ordered = _in_order(_plain(right), 0, second[0], first[-1])
    if len(second) == 2 and second[1] and set(second[1]) == set(first[-1] or ()):
        ordered, second = _in_order(ordered, 1, second[1], first[-1]), (None, first[-1])
    result = np.matmul(_plain(left), ordered, **options)
    return with_names(result, (*first[:-1], *second[1:]), _are_ordered([left, right]))


_ELEMENTWISE = {"where", "clip", "isclose", "allclose", "array_equal"}
_SAME_SHAPE = {
    "around", "round", "round_", "copy", "astype", "nan_to_num", "real", "triu", "tril",
    "zeros_like", "ones_like", "empty_like", "full_like", "matrix_power", "digitize",
}  # fmt: skip
_ALONG_AXIS = {
    "sum", "mean", "std", "var", "median", "max", "amax", "min", "amin", "any", "all", "ptp",
    "count_nonzero", "nansum", "nanmean", "nanstd", "nanvar", "nanmedian", "average",
}  # fmt: skip


# These only pick or move entries.
_MOVING = {
    "take", "delete", "split", "array_split", "vsplit", "hsplit", "repeat", "roll", "flip",
    "flipud", "fliplr", "squeeze", "expand_dims", "swapaxes", "moveaxis", "matrix_transpose",
}  # fmt: skip


def _moved(result: Any, positions: list[tuple[Names, Any]], is_ordered: bool) -> Any:
    """Name a result by what the same call made of each entry's position along each named axis."""
    if isinstance(result, list):
        return [
            _moved(part, [(names, found[i]) for names, found in positions], is_ordered)
            for i, part in enumerate(result)
        ]
    axes: list[Names | None] = [None] * np.ndim(result)
    for (names, found), axis in product(positions, range(len(axes))):
        rows = np.moveaxis(found, axis, -1).reshape(-1, found.shape[axis] or 1)
        if len(rows) and len(set(rows[0])) == len(rows[0]) > 1 and (rows == rows[0]).all():
            axes[axis] = tuple(names[i] for i in rows[0])
    return with_names(result, tuple(axes), is_ordered)


def _axes_after(name: str, args: Sequence[Any], kwargs: Any, result: Any) -> Axes:
    axes = axes_of(args[0]) if args and isinstance(args[0], NamedArray) else ()
    second = args[1] if len(args) > 1 else None
    if not axes or name in _SAME_SHAPE:
        return axes
    if name in _ALONG_AXIS:
        return _reduced(args[0], kwargs.get("axis", second), result)
    if name in ("quantile", "percentile", "nanquantile") and np.isscalar(second):
        return _reduced(args[0], kwargs.get("axis", args[2] if len(args) > 2 else None), result)
    if name in ("transpose", "inv", "pinv"):
        order = kwargs.get("axes", second) if name == "transpose" else None
        return axes[::-1] if order is None else tuple(axes[i] for i in np.atleast_1d(order))
    if name in ("cov", "corrcoef"):
        return (axes[0 if kwargs.get("rowvar", True) else -1],) * 2
    if name in ("diag", "diagonal") and len(set(axes)) == 1:
        return axes[:1] * np.ndim(result)
    return ()


def apply(function: Any, args: Sequence[Any], kwargs: Any) -> Any:
    """Call one of NumPy's functions. Its result has names wherever they surely still hold."""
    name, args = function.__name__, list(map(_as_array, args))
    options = {key: _plain(value) for key, value in kwargs.items()}
    if name == "dot" and len(args) == 2 and all(np.ndim(one) in (1, 2) for one in args):
        return _product(*args)
    if name in ("concatenate", "vstack", "stack") and isinstance(args[0], (list, tuple)):
        axes, arrays = _aligned(args[0])
        result = function(arrays, *args[1:], **options)
        is_on_top = not kwargs.get("axis", args[1] if len(args) > 1 else 0)
        axes = (None,) * (result.ndim - len(axes)) + axes
        if is_on_top and not axes[0]:
            return with_names(result, axes, _are_ordered(args[0]))
    if name == "dstack" and all(np.ndim(one) == 2 for one in args[0]):
        axes, arrays = _aligned(args[0])
        return with_names(function(arrays), (*axes, None), _are_ordered(args[0]))
    if name in _MOVING and args and isinstance(args[0], NamedArray) and "out" not in options:
        source, rest = args[0], _plain(args[1:])
        grids = np.indices(source.shape, np.int32, sparse=True)
        positions = [
            (names, function(np.broadcast_to(grid, source.shape), *rest, **options))
            for names, grid in zip(source.axes, grids, strict=True)
            if names
        ]
        return _moved(function(_plain(source), *rest, **options), positions, source.is_ordered)
    if name in _ELEMENTWISE:
        axes, arrays = _aligned(args)
        return with_names(function(*arrays, **options), axes, _are_ordered(args))
    result = function(*map(_plain, args), **options)
    return with_names(result, _axes_after(name, args, kwargs, result), _are_ordered(args))
