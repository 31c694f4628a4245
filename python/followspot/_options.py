"""Passes keyword arguments on to the engine's options."""

import os
from collections.abc import Collection, Mapping

StrPath = str | os.PathLike[str]


def require_known(name: str, known: Collection[str]) -> None:
    if name not in known:
        raise TypeError(f"there is no option {name!r}; the options are {', '.join(known)}")


def assign(options: object, keywords: Mapping[str, object], known: Collection[str]) -> None:
    """None leaves an option at its default."""
    for name, value in keywords.items():
        require_known(name, known)
        if value is None:
            continue
        try:
            setattr(options, name, value)
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
