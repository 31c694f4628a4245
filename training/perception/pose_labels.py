"""Completes the joints that photos are labelled with, and gives joints to people who have only a box."""

import cv2
import numpy as np
from tqdm import tqdm

from . import coco, labels
from .labels import PERSON, POSES
from .photos import Photo
from .runtime import Model, estimate_pose

TEACHER_CROP = np.array([192, 256])
SURE_JOINT = 0.85  # TinyPose's peak on a joint in plain sight
SMALLEST_PERSON = 56  # pixels along the longer side


def guess(teacher: Model, photo: Photo, box: np.ndarray, quarters: int, mirrored: bool) -> np.ndarray:
    matrix = coco.crop_from_photo(box, quarters, TEACHER_CROP)
    if mirrored:
        matrix[0] = (0, 0, TEACHER_CROP[0]) - matrix[0]
    found = estimate_pose(teacher, photo.warp(matrix, tuple(TEACHER_CROP), 0))
    points = np.c_[found[:, :2], np.ones(coco.JOINTS)] @ cv2.invertAffineTransform(matrix).T
    joints = np.c_[points, (found[:, 2] / SURE_JOINT).clip(0, 1)]
    return joints[coco.MIRRORED_JOINTS] if mirrored else joints


def complete(teacher: Model, photo: Photo, box: np.ndarray, own: np.ndarray) -> np.ndarray:
    known, length = own[:, 2] > 0, (box[2:] - box[:2]).max()
    if known.all() or (not known.any() and length < SMALLEST_PERSON):
        return own
    first = guess(teacher, photo, box, round((coco.lean(own) or 0) / 90), mirrored=False)
    if known.any():
        # Rough labels say which limb is which, and the teacher just where it is.
        near = np.linalg.norm(first[:, :2] - own[:, :2], axis=1) < 0.07 * length
        refined = photo.kind.rough & near & (first[:, 2] > 0.6)
        taught = np.c_[first[:, :2], np.maximum(first[:, 2], known)]
        return np.where((known & ~refined)[:, None], own, taught)

    # With no label to go by, a pose counts only if its mirror image gives the same.
    second = guess(teacher, photo, box, 0, mirrored=True)
    agreed = np.linalg.norm(first[:, :2] - second[:, :2], axis=1) < 0.06 * length
    surer = np.where(first[:, 2:] > second[:, 2:], first, second) * (1, 1, 0.6)
    joints = np.where(agreed[:, None], (first + second) / 2, surer)
    sure = np.maximum(first[:, 2], second[:, 2]) > 0.5
    return joints if sure.sum() >= 5 and agreed[sure].mean() > 0.7 else own


def label_poses(photos: list[Photo], teacher: Model) -> None:
    """Passes over photos that are already labelled, so a stopped run can go on."""
    for photo in tqdm([p for p in photos if not p.path.with_suffix(POSES).exists()], "Posing", mininterval=5):
        people = photo.labels.only(photo.labels.classes == PERSON)
        for box, joints in zip(people.boxes, people.joints, strict=True):
            joints[:] = complete(teacher, photo, box, joints)
        labels.write(photo.path.with_suffix(POSES), people.only(people.joints.any((1, 2))), *photo.size)
        photo.pyramid.clear()
