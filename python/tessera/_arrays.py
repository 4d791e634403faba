"""Checks the arrays that users bring, and shows them to C."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tessera._native import ffi

Array = NDArray[Any]
Shape = tuple[int | None, ...]  # None is any length.
Path = str | os.PathLike[str]

_ACCEPTED = {"f": ("fiu", "numbers"), "u": ("iu", "integers"), "i": ("iu", "integers"), "b": ("b", "booleans")}


def checked(name: str, value: ArrayLike, dtype: DTypeLike, shape: Shape, shared_axes: int = 0) -> Array:
    """`value` without a copy, if it has that shape and dtype's kind. Its first `shared_axes` may be left out."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is no array: {error}") from None
    kinds, words = _ACCEPTED[np.dtype(dtype).kind]
    if array.dtype.kind not in kinds and array.size > 0:
        raise TypeError(f"{name} must hold {words}, not {array.dtype}")
    if array.shape == shape:
        return array
    missing = len(shape) - array.ndim
    if 0 <= missing <= shared_axes and all(
        wanted in (None, found) for wanted, found in zip(shape[missing:], array.shape, strict=True)
    ):
        return np.broadcast_to(array, [length or 0 for length in shape]) if missing else array
    expected = str(shape).replace("None", "any")
    raise ValueError(f"{name} must have the shape {expected}, not {array.shape}")


def packed(name: str, value: ArrayLike, dtype: DTypeLike, shape: Shape, shared_axes: int = 0) -> Array:
    """A tight copy, which no other thread can change while C reads it."""
    array = checked(name, value, dtype, shape, shared_axes)
    if np.dtype(dtype).kind in "iu" and array.size > 0 and not np.can_cast(array.dtype, dtype):
        limits = np.iinfo(np.dtype(dtype))
        if array.min() < limits.min or array.max() > limits.max:
            raise ValueError(f"{name} must lie from {limits.min} to {limits.max}")
    with np.errstate(over="ignore"):  # C names the item that has become infinite.
        return np.array(array, dtype, order="C")


def matrices(name: str, value: ArrayLike, leading: Shape = (), shared_axes: int = 0) -> Array:
    """Transforms as numpy has them, with the translation in the last column, without a copy."""
    array = checked(name, value, np.float32, (*leading, 4, 4), shared_axes)
    # One row of them shows a transposed layout, and looking at all would cost as much as drawing.
    some = array[(0,) * (array.ndim - 3)] if array.size > 0 else array
    if (np.abs(some[..., 3, :] - (0, 0, 0, 1)) > 1e-4).any():
        raise ValueError(f"the last row of {name} must be 0, 0, 0, 1, with the translation in the last column")
    return array


def column_major(name: str, value: ArrayLike, leading: Shape = (), shared_axes: int = 0) -> Array:
    """The same as tess_mat4 has them."""
    return packed(name, matrices(name, value, leading, shared_axes).swapaxes(-1, -2), np.float32, (*leading, 4, 4))


def from_matrix(matrix: Any) -> Array:
    return np.array(list(matrix.m), np.float32).reshape(4, 4).T


def from_vector(vector: Any) -> Array:
    return np.array((vector.x, vector.y, vector.z), np.float32)


def from_box(box: Any, transform: Array | None = None) -> Array:
    """Its least and its greatest corner, or those of the box around it after a transform."""
    corners: Array = np.stack((from_vector(box.min), from_vector(box.max)))
    if transform is not None:
        corners = np.sort(corners[:, None] * transform[:3, :3], axis=0).sum(axis=2) + transform[:3, 3]
    return corners


def pointer(kind: str, array: Array | None) -> Any:
    """The caller keeps the array for as long as C may read it."""
    return ffi.NULL if array is None else ffi.from_buffer(f"{kind}[]", array)


def field(structs: Any, name: str, dtype: DTypeLike) -> Array:
    """One field of each struct of a C array, as rows of `dtype` that can be written."""
    item = ffi.typeof(structs).item
    member = dict(item.fields)[name]
    rows = np.frombuffer(ffi.buffer(structs), np.uint8).reshape(len(structs), ffi.sizeof(item))
    return rows[:, member.offset : member.offset + ffi.sizeof(member.type)].view(dtype)


def repeated(kind: str, items: list[Any], times: int) -> Any:
    """A C array that has the items so many times over."""
    return ffi.from_buffer(f"{kind}[]", bytearray(ffi.buffer(ffi.new(f"{kind}[]", items))) * times)


def encoded(text: Path) -> bytes:
    result = os.fsencode(text)
    if b"\0" in result:
        raise ValueError(f"{text!r} has a null character")
    return result


def decoded(text: Any) -> str:
    return os.fsdecode(ffi.string(text)) if text else ""


def pose_arrays(
    prefix: str,
    leading: tuple[int, ...],
    transforms: ArrayLike | None,
    positions: ArrayLike | None,
    rotations: ArrayLike | None,
    quaternions: ArrayLike | None,
) -> dict[str, Array]:
    """The members of a tess_pose_arrays, from any of the forms in which poses come."""
    if transforms is not None:
        if positions is not None or rotations is not None or quaternions is not None:
            raise ValueError(f"give {prefix}transforms or {prefix}positions, not both")
        whole = matrices(f"{prefix}transforms", transforms, leading, 1)
        return {"positions": whole[..., :3, 3], "rotations": whole[..., :3, :3]}
    if rotations is not None and quaternions is not None:
        raise ValueError(f"give {prefix}rotations or {prefix}quaternions, not both")
    if positions is None and (rotations is not None or quaternions is not None):
        raise ValueError(f"{prefix}positions must come with the rotations")
    given = (("positions", positions, (3,)), ("rotations", rotations, (3, 3)), ("quaternions", quaternions, (4,)))
    return {
        name: checked(prefix + name, value, np.float32, leading + item, 1)
        for name, value, item in given
        if value is not None
    }


def show_poses(struct: Any, arrays: dict[str, Array]) -> None:
    """Points a tess_pose_arrays at arrays of rows and items. `arrays` keeps whatever had to be converted."""
    for name, array in arrays.items():
        if array.dtype != np.float64 and array.dtype != np.float32:
            array = arrays[name] = array.astype(np.float64)
        numbers = getattr(struct, name)
        numbers.first = ffi.cast("void *", array.__array_interface__["data"][0])
        numbers.are_doubles = array.itemsize == 8
        numbers.strides = array.strides
