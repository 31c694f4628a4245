"""What comes out. Coordinates are pixels of the upright picture."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(kw_only=True, eq=False)
class People:
    """Arrays with a row for each person."""

    ids: NDArray[np.int64]
    """(n,), from 1. Detections from a file without ids have 0."""
    boxes: NDArray[np.float32]
    """(n, 4): left, top, width, height."""
    scores: NDArray[np.float32]
    keypoints: NDArray[np.float32]
    """(n, joints, 3): x, y, confidence. All zero for someone without a pose."""
    predicted: NDArray[np.bool_]
    """(n,): placed by the tracker, and not seen in the picture."""
    names: list[str]
    joint_names: list[str]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def xyxy(self) -> NDArray[np.float32]:
        """The boxes as left, top, right, bottom."""
        return np.hstack([self.boxes[:, :2], self.boxes[:, :2] + self.boxes[:, 2:]])


@dataclass(kw_only=True, eq=False)
class Frame(People):
    """The people who have an id in one picture."""

    number: int
    """From 0."""
    time: float
    """In seconds."""
    width: int
    height: int
    cut: bool
    """A new shot begins here."""
    utc: float | None = None
    """For a camera, seconds since 1970."""
    picture: NDArray[np.uint8] | None = None
    """(height, width, 3) in RGB, on request."""
    embeddings: NDArray[np.float32] | None = None
    """(n, size), on request: each person's latest, of unit length, or zeros before their first."""
    detections: NDArray[np.int64] | None = None
    """(n,), from a Tracker: the row of its input that each person is, or -1 for someone predicted."""


@dataclass(kw_only=True, eq=False)
class Tracks(People):
    """A track file, with a row for each person in each frame."""

    numbers: NDArray[np.int64]
    """(n,): the frame's number, from 0."""
    times: NDArray[np.float64]
    """(n,), in seconds."""
