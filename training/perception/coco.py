"""COCO's keypoint conventions, and the input that all the networks take."""

import numpy as np

from .augment import turn

JOINTS = 17
MIRRORED_JOINTS = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15]
JOINT_SIGMAS = np.array([26, 25, 25, 35, 35, 79, 79, 72, 72, 62, 62, 107, 107, 87, 87, 89, 89]) / 1000
MEAN = np.array([123.675, 116.28, 103.53], np.float32)
DEVIATION = np.array([58.395, 57.12, 57.375], np.float32)
PADDING = 114
CROP_MARGIN = 1.25


def normalise(pictures: np.ndarray) -> np.ndarray:
    """From RGB bytes [N, H, W, 3] to a network's input [N, 3, H, W], which stays channels-last in memory."""
    return ((pictures - MEAN) / DEVIATION).astype(np.float32, copy=False).transpose(0, 3, 1, 2)


def crop_from_photo(box: np.ndarray, quarters: int, size: np.ndarray) -> np.ndarray:
    """The product's crop: the box with a margin, turned back by so many quarters and widened to `size`."""
    linear = turn(-90 * quarters)
    linear /= CROP_MARGIN * (np.abs(linear) @ (box[2:] - box[:2]) / size).max()
    return np.c_[linear, size / 2 - linear @ (box[:2] + box[2:]) / 2]


def lean(joints: np.ndarray) -> float | None:
    """Of the line from the hips to the shoulders, in degrees clockwise from upright, if those are labelled."""
    x, y = joints[5:7, :2].mean(0) - joints[11:13, :2].mean(0)
    return float(np.degrees(np.arctan2(x, -y))) if joints[[5, 6, 11, 12], 2].all() else None
