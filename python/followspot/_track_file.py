"""Track files in, arrays out."""

import os

from . import _native
from ._options import StrPath
from ._records import Tracks


def read_tracks(path: StrPath, *, rate: float = 30, stream: str | None = None) -> Tracks:
    """Reads a .csv, .jsonl, .txt or .json file.

    `rate` is the frames a second of a file without times. `stream` chooses one camera from a file of several.
    """
    return Tracks(**_native.read_tracks(os.fspath(path), rate, stream))
