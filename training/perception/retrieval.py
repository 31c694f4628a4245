"""Measures re-identification: how well each query finds the same person in a gallery."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from . import coco, labels
from .boxes import coverage, iou
from .evaluate import video_frames
from .photos import read_picture
from .pose import CROP as POSE_CROP
from .reid import rows_for
from .runtime import Model, detect, estimate_pose

MODELS = Path(__file__).parents[2] / "models"
FRAMES_BETWEEN_CROPS = 15


class Crop(NamedTuple):
    person: int
    picture: np.ndarray
    joints: np.ndarray  # in fractions of the picture


def named_pictures(folder: Path) -> Iterator[tuple[int, np.ndarray]]:
    for path in labels.photos_in(folder):
        if not (number := re.match(r"\d+", path.name)):
            raise SystemExit(f"{path}: expected a name that begins with the person's number")
        yield int(number[0]), read_picture(path)


def detected_pictures(sequence: Path) -> Iterator[tuple[int, np.ndarray]]:
    """The detector's boxes that stand clear of each other, and plainly belong to one labelled person."""
    detector = Model(MODELS / "builtin-detector.onnx")
    for picture, rows in video_frames(sequence, FRAMES_BETWEEN_CROPS):
        boxes = detect(detector, picture, min(max(picture.shape) // 32 * 32, 640), 0.4)[:, :4]
        overlaps = iou(boxes[:, None], np.c_[rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]])
        clear = (coverage(boxes[:, None], boxes) >= 0.3).sum(1) == 1
        for box, row in zip(*linear_sum_assignment(-overlaps), strict=True):
            overlap = overlaps[box, row]
            if clear[box] and overlap > 0.35 and (overlaps[box] >= 0.7 * overlap).sum() == 1:
                left, top, right, bottom = boxes[box].round().astype(int)
                yield int(rows[row, 1]), picture[top:bottom, left:right].copy()


def crops_in(folder: Path, upper_half: bool) -> Iterator[Crop]:
    poser = Model(MODELS / "builtin-pose.onnx")
    for person, whole in (detected_pictures if (folder / "video.mp4").exists() else named_pictures)(folder):
        picture = whole[: len(whole) // 2] if upper_half else whole
        size = np.array(picture.shape[1::-1])
        matrix = coco.crop_from_photo(np.r_[0, 0, size], 0, POSE_CROP)
        joints = estimate_pose(
            poser, cv2.warpAffine(picture, matrix, tuple(POSE_CROP), borderValue=(coco.PADDING,) * 3)
        )
        joints[:, :2] = (joints[:, :2] - matrix[:, 2]) / matrix[0, 0] / size
        yield Crop(person, picture, joints)


def embed(model: Model, crop: Crop) -> np.ndarray:
    height, width = model.input.shape[2:]
    rows = rows_for(crop.picture.shape[0] / crop.picture.shape[1]) if model.takes_joints else height
    how = cv2.INTER_AREA if crop.picture.shape[1] > width else cv2.INTER_LINEAR
    picture = np.full((height, width, 3), coco.MEAN)
    picture[:rows] = cv2.resize(crop.picture, (width, rows), interpolation=how)
    embedding = model(picture, crop.joints * (1, rows / height, 1))
    return embedding / np.linalg.norm(embedding)


def retrieve(models: list[Path], query_folder: Path, gallery_folder: Path, upper_half: bool) -> None:
    gallery = list(crops_in(gallery_folder, upper_half=False))
    people = np.array([crop.person for crop in gallery])
    queries = [crop for crop in crops_in(query_folder, upper_half) if crop.person in people]
    if not queries:
        raise SystemExit(f"Nobody in {query_folder} is in {gallery_folder}")
    for path in models:
        model = Model(path)
        asked, known = (np.array([embed(model, crop) for crop in crops]) for crops in (queries, gallery))
        hits = people[np.argsort(-asked @ known.T)] == [[crop.person] for crop in queries]
        precisions = (hits * hits.cumsum(1) / np.arange(1, len(gallery) + 1)).sum(1) / hits.sum(1)
        figures = f"rank-1 {hits[:, 0].mean():.3f}  mAP {precisions.mean():.3f}"
        print(f"{path.stem:22} {figures}  ms {np.median(model.milliseconds):.2f}")
