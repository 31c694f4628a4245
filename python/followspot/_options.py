"""Passes keyword arguments on to the engine's options."""

import os
from collections.abc import Collection, Mapping

StrPath = str | os.PathLike[str]


def assign(options: object, keywords: Mapping[str, object], known: Collection[str]) -> None:
    """None leaves an option at its default."""
    for name, value in keywords.items():
        if name not in known:
            raise TypeError(f"there is no option {name!r}; the options are {', '.join(known)}")
        if value is None:
            continue
        try:
            setattr(options, name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
