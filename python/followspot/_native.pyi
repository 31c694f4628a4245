import enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

class Error(RuntimeError): ...

class RunRequest:
    def __init__(self, source: str, /) -> None: ...
    def add(self, name: str, text: str, /) -> None: ...

class Job:
    def __init__(self, request: RunRequest, wants_pictures: bool, wants_embeddings: bool, /) -> None: ...
    def poll(self) -> dict[str, Any] | str | None: ...
    def stop(self) -> None: ...

class TrackerMethod(enum.Enum):
    gated = 0
    skeleton = 1

class TrackerOptions:
    method: TrackerMethod

class Tracker:
    def __init__(self, options: TrackerOptions, width: int, height: int, /) -> None: ...
    def update(
        self,
        number: int,
        time: float,
        boxes: NDArray[np.float32],
        scores: NDArray[np.float32],
        keypoints: NDArray[np.float32] | None,
        embeddings: NDArray[np.float32] | None,
    ) -> dict[str, Any]: ...
    def restart(self) -> None: ...

def read_tracks(path: str, rate: float, stream: str | None) -> dict[str, Any]: ...
