"""Detections in, tracks out."""

import math
import threading
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._options import StrPath, assign
from ._records import Frame

COCO_JOINTS = 17


class TrackerOptions(TypedDict, total=False):
    """The properties of gatedtrack and skeletontrack, with times in seconds."""

    weights: StrPath
    device: str
    max_age: float
    memory: float
    min_hits: int
    detection_threshold: float
    smoothing: float
    alpha: float
    match_threshold: float
    duplicate_threshold: float
    appearance_weight: float
    skeleton_weight: float
    sure_threshold: float


def as_array(name: str, values: ArrayLike, *shape: int | str) -> NDArray[np.float32]:
    """A str in the shape names a length that may be anything but 0."""
    array = np.asarray(values, np.float32, order="C")
    if array.ndim != len(shape) or not all(
        length > 0 if isinstance(wanted, str) else length == wanted
        for length, wanted in zip(array.shape, shape, strict=True)
    ):
        raise ValueError(f"{name} must have the shape ({', '.join(map(str, shape))}), not {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


class Tracker:
    """Gives ids to the people that a detector of your own finds in one video.

    `rate` is the video's frames a second, and `size` its width and height.
    """

    def __init__(
        self,
        rate: float = 30,
        *,
        size: tuple[int, int] = (0, 0),
        method: Literal["gated", "skeleton"] = "gated",
        **options: Unpack[TrackerOptions],
    ) -> None:
        if not 0 < rate < math.inf:
            raise ValueError(f"rate must be a positive number of frames a second, not {rate}")
        methods = _native.TrackerMethod.__members__
        if method not in methods:
            raise ValueError(f"method must be one of {', '.join(methods)}, not {method!r}")
        settings = _native.TrackerOptions()
        settings.method = methods[method]
        assign(settings, options, TrackerOptions.__annotations__)
        width, height = size
        self._tracker = _native.Tracker(settings, int(width), int(height))
        self._rate = rate
        self._lock = threading.Lock()  # guards the tracker, which runs without the GIL, and all below
        self._number = 0
        self._time = -1 / rate
        # The first arrays with any rows settle these lengths.
        self._joints: int | str = "joints"
        self._embedding_size: int | str = "size"

    def update(
        self,
        boxes: ArrayLike,
        scores: ArrayLike,
        *,
        keypoints: ArrayLike | None = None,
        embeddings: ArrayLike | None = None,
        time: float | None = None,
    ) -> Frame:
        """Takes the next frame's detections. Call it for every frame, also one without any.

        `boxes` are left, top, width and height. `keypoints` are (n, joints, 3), and begin with COCO's 17.
        `embeddings` are (n, size). `time` is in seconds, for frames that do not come at the rate.
        """
        boxes = np.asarray(boxes)
        if boxes.size == 0:  # detectors give nobody in many shapes
            boxes, keypoints, embeddings = np.empty((0, 4)), None, None
        boxes = as_array("boxes", boxes, "n" if boxes.size else 0, 4)
        count = len(boxes)
        scores = as_array("scores", scores, count)
        with self._lock:
            if keypoints is not None:
                keypoints = as_array("keypoints", keypoints, count, self._joints, 3)
                if keypoints.shape[1] < COCO_JOINTS:
                    raise ValueError(
                        f"keypoints must begin with COCO's 17 joints, but has {keypoints.shape[1]}"
                    )
            if embeddings is not None:
                embeddings = as_array("embeddings", embeddings, count, self._embedding_size)
            time = self._time + 1 / self._rate if time is None else float(time)
            fields = self._tracker.update(self._number, time, boxes, scores, keypoints, embeddings)
            self._number += 1
            self._time = time
            self._joints = self._joints if keypoints is None else keypoints.shape[1]
            self._embedding_size = self._embedding_size if embeddings is None else embeddings.shape[1]
        return Frame(**fields)

    def restart(self) -> None:
        """Ends all tracks, as after a cut. Ids go on counting."""
        with self._lock:
            self._tracker.restart()
