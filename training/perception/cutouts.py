"""People and things with a transparent background."""

import random
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from . import labels
from .augment import turn
from .boxes import coverage
from .photos import Photo, Photos

LIMBS = ((5, 7), (7, 9), (6, 8), (8, 10), (11, 13), (13, 15), (12, 14), (14, 16))
TORSO = [5, 6, 12, 11]
CUTOUT_SIDE = 144


def cut_out(photo: Photo, box: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """GrabCut, told by the skeleton what is surely the person and what is surely not."""
    scale = CUTOUT_SIDE / (box[2:] - box[:2]).max()
    corner = 8 - scale * box[:2]
    width, height = (scale * (box[2:] - box[:2]) + 16).astype(int)
    picture = photo.warp(np.c_[scale * np.eye(2), corner], (width, height), 114)
    points = (scale * joints[:, :2] + corner).round().astype(np.int32)
    head = points[:5][joints[:5, 2] > 0].mean(0).astype(int)
    mask = np.full((height, width), cv2.GC_BGD, np.uint8)
    for value, thickness in ((cv2.GC_PR_BGD, 32), (cv2.GC_PR_FGD, 12), (cv2.GC_FGD, 3)):
        cv2.fillConvexPoly(mask, points[TORSO], value)
        cv2.polylines(mask, [points[TORSO]], True, value, thickness)
        cv2.polylines(mask, [points[list(limb)] for limb in LIMBS], False, value, thickness)
        cv2.line(mask, head, points[5:7].mean(0).astype(int), value, thickness + 6)
    cv2.grabCut(picture, mask, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    return np.dstack([picture[..., ::-1], 255 * (mask & 1)])


def write_cutouts(photos: Photos) -> None:
    """Of everyone who is large, whole and alone."""
    folder = photos.root / "cutouts"
    folder.mkdir(exist_ok=True)
    for photo in tqdm(photos.all(), "Cutting out", mininterval=5):
        if not photo.path.with_suffix(labels.OWN).exists() or photo.kind.scales:
            continue
        _, boxes, poses = photo.labels
        alone = (coverage(boxes[:, None], boxes) > 0.15).sum(1) == 1
        for i in np.flatnonzero(alone & (boxes[:, 3] - boxes[:, 1] > 70)):
            if poses[i, 5:, 2].all() and poses[i, :5, 2].any():
                cv2.imwrite(str(folder / f"{photo.path.stem}-{i}.png"), cut_out(photo, boxes[i], poses[i]))


def read_cutouts(folder: Path) -> list[np.ndarray]:
    paths = labels.photos_in(folder) if folder.is_dir() else []
    pictures = (np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)) for path in paths)
    return [cv2.cvtColor(picture, cv2.COLOR_BGRA2RGBA) for picture in pictures]


def posed(cutout: np.ndarray, length: float, degrees: float) -> np.ndarray:
    """Scaled, turned, perhaps mirrored, and trimmed to what is opaque."""
    size = np.maximum(np.array(cutout.shape[1::-1]) * length / max(cutout.shape[:2]), 3).astype(int)
    small = cv2.resize(cutout, size, interpolation=cv2.INTER_AREA)
    linear = turn(degrees) * (random.choice((-1, 1)), 1)
    extent = np.ceil(np.abs(linear) @ size).astype(int)
    turned = cv2.warpAffine(small, np.c_[linear, (extent - 1 - linear @ (size - 1)) / 2], extent)
    x, y, width, height = cv2.boundingRect((turned[..., 3] > 80).astype(np.uint8))
    return turned[y : y + max(height, 1), x : x + max(width, 1)]
