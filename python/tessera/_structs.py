"""Keyword arguments to the library's structs and back, by what the headers declare."""

import difflib
import functools
import operator
import os
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from tessera._arrays import checked, column_major, decoded
from tessera._native import ffi


@functools.cache
def enumerators(kind: str) -> dict[str, int]:
    """TESS_ALPHA_BLEND is "blend"."""
    values: dict[str, int] = ffi.typeof(kind).relements
    start = os.path.commonprefix(list(values)).rindex("_") + 1
    names = sorted((name for name in values if not name.endswith("_COUNT")), key=values.__getitem__)
    return {name[start:].lower(): values[name] for name in names}


def choice(name: str, value: object, kind: str) -> int:
    values = enumerators(kind)
    if not isinstance(value, str) or value not in values:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, values))}, not {value!r}")
    return values[value]


def integer(name: str, value: Any, least: int = 0, most: int = 2**31 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def width_and_height(size: Any) -> tuple[int, int]:
    width, height = checked("size", size, np.int32, (2,))
    return integer("the width", width, 1), integer("the height", height, 1)


def _suggestion(name: str, known: Collection[str]) -> str:
    if close := difflib.get_close_matches(name, known, 1):
        return f"did you mean {close[0]!r}?"
    return f"there are {', '.join(known)}"


def _converted(name: str, kind: Any, value: Any) -> Any:
    """Never a pointer, so nothing that is given here can lead C astray."""
    if isinstance(value, ffi.CData) and ffi.typeof(value) is kind and kind.kind == "struct":
        return value
    if kind.kind == "enum":
        return choice(name, value, kind.cname)
    if kind is ffi.typeof("bool"):
        return bool(checked(name, value, np.int8 if type(value) is int else bool, ()))
    if kind.cname in ("float", "double"):
        return float(checked(name, value, float, ()))
    if kind.kind == "primitive":
        return integer(name, value, 0, 2 ** (8 * ffi.sizeof(kind)) - 1)
    if kind is ffi.typeof("tess_mat4"):
        return [column_major(name, value).ravel().tolist()]
    if kind.cname.startswith("struct tess_vec"):
        return checked(name, value, float, (len(kind.fields),), 1).astype(float).tolist()
    if kind.kind == "array" and kind.item.cname == "float":
        return checked(name, value, float, (kind.length,), 1).astype(float).tolist()
    raise TypeError(f"{name} cannot be {value!r}")


def fill(struct: Any, fields: Mapping[str, Any], prefix: str = "") -> Any:
    """Sets the fields that are named, in a struct or through a pointer to one. A mapping sets those of an inner one."""
    kind = ffi.typeof(struct)
    members = dict((kind.item if kind.kind == "pointer" else kind).fields)
    for name, value in fields.items():
        if name not in members:
            raise TypeError(f"there is no option {prefix + name!r}; {_suggestion(name, members)}")
        member = members[name].type
        if isinstance(value, Mapping) and member.kind == "struct" and member.fields[0][0] != "slot":
            fill(getattr(struct, name), value, f"{prefix}{name}.")
        else:
            setattr(struct, name, _converted(prefix + name, member, value))
    return struct


def filled(kind: str, start: Any = None, /, **fields: Any) -> Any:
    """A pointer to a new struct, which is a copy of `start` or zeroed but for the fields."""
    return fill(ffi.new(f"{kind} *", start), fields)


def as_dict(struct: Any) -> dict[str, Any]:
    """The numbers and texts of a struct, and of those in it."""
    result: dict[str, Any] = {}
    for name, member in ffi.typeof(struct).fields:
        value = getattr(struct, name)
        if member.type.kind == "struct":
            result[name] = as_dict(value)
        elif member.type.kind in ("primitive", "enum"):
            result[name] = value
        elif member.type.item.cname == "char":
            result[name] = decoded(value)
    return result


def frame_options(start: Any, options: Mapping[str, Any]) -> Any:
    """A tess_frame_desc. `shadows` may be a boolean, and `background` a colour."""
    options = dict(options)
    if not isinstance(options.get("shadows", {}), Mapping):
        options["shadows"] = {"enabled": options["shadows"]}
    if not isinstance(options.get("background", ""), str):
        options.update(background="colour", background_colour=options["background"])
    return filled("tess_frame_desc", start, **options)
