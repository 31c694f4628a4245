"""Videos and cameras in, frames of people out."""

import atexit
import logging
import math
import os
from collections.abc import Generator, Mapping
from typing import Literal, TypedDict, Unpack

from . import _native
from ._options import StrPath, assign
from ._records import Frame

log = logging.getLogger("followspot")


class RunOptions(TypedDict, total=False):
    """The options of `followspot run`."""

    output: StrPath | None
    tracks: StrPath | None
    from_tracks: StrPath | None
    quality: Literal["fast", "balanced", "best"] | None
    tracker: Literal["gated", "skeleton"] | None
    lookahead: float | Literal["all"] | None
    roster: StrPath | None
    detector: StrPath | None
    pose: StrPath | None
    reid: StrPath | None
    model_dir: StrPath | None
    set: Mapping[str, object] | None
    encoder: str | None
    password_file: StrPath | None
    skip_finished: bool


def track(
    source: StrPath, *, picture: bool = False, embeddings: bool = False, **options: Unpack[RunOptions]
) -> Generator[Frame, None, None]:
    """Yields each frame of a video file or an rtsp:// camera, with its people.

    The work goes on in the background, a few frames ahead of the loop. Leaving the loop stops it, as Ctrl-C
    stops the command. A failure raises `Error`, after the frames that could be read.
    """
    request = _native.RunOptions(os.fspath(source))
    for name, value in (options.pop("set", None) or {}).items():
        request.add_setting(f"{name}={value}")
    if options.get("lookahead") == "all":
        options["lookahead"] = math.inf
    assign(request, options, RunOptions.__annotations__)

    job = _native.Job(request, picture, embeddings)
    atexit.register(job.stop)  # a generator may outlive the libraries that it runs on
    try:
        while True:
            try:
                item = job.poll()
            except StopIteration:
                return
            if isinstance(item, str):
                log.warning(item)
            elif item:
                yield Frame(**item)
    finally:
        job.stop()
        atexit.unregister(job.stop)
