"""Videos and cameras in, frames of people out."""

import atexit
import logging
import os
from collections.abc import Generator, Mapping, Sequence
from typing import Literal, TypedDict, Unpack

from . import _native
from ._options import StrPath, require_known
from ._records import Frame

log = logging.getLogger("followspot")


Who = int | str | Sequence[int | str]


class RunOptions(TypedDict, total=False):
    """The options of `followspot run`. Times are in seconds, or texts such as "1:30"."""

    output: StrPath | None
    tracks: StrPath | Sequence[StrPath] | None
    tracks_format: str | None
    from_tracks: StrPath | None
    start: float | str | None
    end: float | str | None
    rate: float | str | None
    quality: Literal["fast", "balanced", "best"] | None
    tracker: Literal["gated", "skeleton"] | None
    lookahead: float | Literal["all"] | None
    together: bool
    roster: StrPath | None
    detector: StrPath | None
    pose: StrPath | None
    reid: StrPath | None
    model_dir: StrPath | None
    zones: StrPath | None
    events: StrPath | None
    webhook: StrPath | None
    mqtt: str | None
    serve: int | str | None
    token_file: StrPath | None
    hide: Literal["faces", "bodies"] | None
    except_: Who | None
    follow: Who | None
    aspect: str | None
    no_draw: bool
    alpha: bool
    sdr: bool
    encoder: str | None
    segment: float | str | None
    keep: str | None
    password_file: StrPath | None
    certificate: StrPath | None
    set: Mapping[str, object] | None
    skip_finished: bool


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return os.fsdecode(value) if isinstance(value, os.PathLike | bytes) else str(value)


def _texts(name: str, value: object) -> list[str]:
    """What the command line would give for a keyword, once for each time that it would name the option."""
    if value is None:
        return []
    if isinstance(value, Mapping):
        return [f"{key}={_text(each)}" for key, each in value.items()]
    texts = [_text(each) for each in (value if isinstance(value, list | tuple) else [value])]
    return texts if name in ("tracks", "set") else [",".join(texts)]


def track(
    source: StrPath, *, picture: bool = False, embeddings: bool = False, **options: Unpack[RunOptions]
) -> Generator[Frame, None, None]:
    """Yields each frame of a video, a photo or a camera, with its people.

    The work goes on in the background, a few frames ahead of the loop. Leaving the loop stops it, as Ctrl-C
    stops the command. A failure raises `Error`, after the frames that could be read.
    """
    request = _native.RunRequest(os.fspath(source))
    for name, value in options.items():
        require_known(name, RunOptions.__annotations__)
        for text in _texts(name, value):
            request.add(name.rstrip("_").replace("_", "-"), text)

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
