"""Label files: a `.txt` beside each photo, with a row for each box.

A row is Ultralytics' `class, box centre, box size`, then optionally `17 x (x, y, visibility)`, in fractions of
the photo. A data set's own labels are in `NAME.txt`, and model-labelled ones in `NAME.teachers.txt`.
`NAME.poses.txt` has the people whom the pose network learns from, with a confidence for each joint.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from .coco import JOINTS

PERSON, UNSURE, ANIMAL = range(3)  # Nothing is learnt from what lies in an unsure box.
OWN, TEACHERS, POSES = ".txt", ".teachers.txt", ".poses.txt"


class Labels(NamedTuple):
    classes: np.ndarray
    boxes: np.ndarray  # x1, y1, x2, y2 in pixels
    joints: np.ndarray  # x, y and confidence, which is 1 if labelled by hand

    @staticmethod
    def of_boxes(classes: np.ndarray | list[int], boxes: np.ndarray | list[list[float]]) -> "Labels":
        corners = np.array(boxes, np.float32).reshape(-1, 4)
        return Labels(np.array(classes, int), corners, np.zeros((len(corners), JOINTS, 3), np.float32))

    def only(self, chosen: np.ndarray) -> "Labels":
        return Labels(self.classes[chosen], self.boxes[chosen], self.joints[chosen])

    def joined(self, other: "Labels") -> "Labels":
        return Labels(*(np.concatenate(pair) for pair in zip(self, other, strict=True)))


def photos_in(folder: Path) -> list[Path]:
    photos = sorted(p for p in folder.rglob("*") if p.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp"))
    if not photos:
        raise SystemExit(f"{folder}: expected JPEG, PNG or WebP photos, found none")
    return photos


def read(path: Path, width: float, height: float) -> Labels:
    """A missing file labels nobody."""
    lines = [line.split() for line in path.read_text().splitlines() if line.strip()] if path.exists() else []
    rows = np.zeros((len(lines), 5 + 3 * JOINTS), np.float32)
    for row, numbers in zip(rows, lines, strict=True):
        if len(numbers) not in (5, len(row)):
            raise SystemExit(f"{path}: expected 5 or {len(row)} numbers in a row, found {len(numbers)}")
        row[: len(numbers)] = numbers
    centre, size = rows[:, 1:3] * (width, height), rows[:, 3:5] * (width, height)
    joints = rows[:, 5:].reshape(-1, JOINTS, 3) * (width, height, 1)
    joints[..., 2] = joints[..., 2].clip(0, 1)
    boxes = np.c_[centre - size / 2, centre + size / 2]
    return Labels(rows[:, 0].astype(int), boxes.astype(np.float32), joints.astype(np.float32))


def write(path: Path, labels: Labels, width: float, height: float) -> None:
    first, last = labels.boxes[:, :2] / (width, height), labels.boxes[:, 2:] / (width, height)
    columns = [labels.classes, (first + last) / 2, last - first]
    if labels.joints.any():
        columns.append((labels.joints / (width, height, 1)).reshape(len(first), -1))
    np.savetxt(path, np.column_stack(columns), "%.6g")
