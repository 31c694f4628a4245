"""COCO's keypoint conventions, and the label files that may lie beside photos."""

from pathlib import Path

import numpy as np

JOINTS = 17
MIRRORED_JOINTS = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]
JOINT_SIGMAS = np.array([26, 25, 25, 35, 35, 79, 79, 72, 72, 62, 62, 107, 107, 87, 87, 89, 89]) / 1000
MEAN = (123.675, 116.28, 103.53)
DEVIATION = (58.395, 57.12, 57.375)
PADDING = 114
CROP_MARGIN = 1.25


def photos_in(folder: Path) -> list[Path]:
    photos = sorted(p for p in folder.rglob("*") if p.suffix.lower() in (".jpg", ".jpeg", ".png", ".webp"))
    if not photos:
        raise SystemExit(f"{folder}: expected JPEG, PNG or WebP photos, found none")
    return photos


def read_people(photo: Path, width: float, height: float) -> tuple[np.ndarray, np.ndarray]:
    """Boxes (x1, y1, x2, y2) and joints (x, y, 1 if labelled) in pixels, from the photo's `.txt` if any.

    A row is Ultralytics' `0, box centre, box size, 17 x (x, y, visibility)`, in fractions of the photo.
    """
    labels = photo.with_suffix(".txt")
    numbers = labels.read_text().split() if labels.exists() else []
    rows = np.array(numbers, np.float32).reshape(-1, 5 + 3 * JOINTS)
    centre, size = rows[:, 1:3] * (width, height), rows[:, 3:5] * (width, height)
    joints = rows[:, 5:].reshape(-1, JOINTS, 3) * (width, height, 1)
    joints[..., 2] = joints[..., 2] > 0
    return np.c_[centre - size / 2, centre + size / 2].astype(np.float32), joints.astype(np.float32)
