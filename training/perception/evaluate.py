"""Measures one ONNX detector or pose network by itself, on one thread. Teachers can be measured too."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from . import coco, labels
from .boxes import area, iou
from .labels import OWN, PERSON, UNSURE, Labels
from .photos import Kind, Photo
from .runtime import Model, detect, estimate_pose

Scene = tuple[np.ndarray, Labels]
THRESHOLDS = np.linspace(0.5, 0.95, 10)
MOT17_DISTRACTORS = (2, 7, 8, 12)


def video_frames(sequence: Path, every: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Of a MOT sequence, each with its rows of the ground truth."""
    rows = np.loadtxt(sequence / "gt/gt.txt", delimiter=",")
    video, frame = cv2.VideoCapture(str(sequence / "video.mp4")), 0
    while video.grab():
        frame += 1
        if frame % every == 0:
            yield video.retrieve()[1][..., ::-1], rows[rows[:, 0] == frame]


def video_scenes(sequence: Path) -> Iterator[Scene]:
    for picture, rows in video_frames(sequence, every=10):
        counted, ignored = rows[:, 6] != 0, rows[:, 6] == 0
        if sequence.name.startswith("MOT17"):
            counted, ignored = counted & (rows[:, 7] == 1), np.isin(rows[:, 7], MOT17_DISTRACTORS)
        boxes = np.c_[rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]
        yield picture, Labels.of_boxes(np.where(counted, PERSON, UNSURE), boxes).only(counted | ignored)


def labelled_photos(folder: Path) -> Iterator[tuple[Photo, Labels]]:
    for path in labels.photos_in(folder):
        photo = Photo(path, Kind(share=0))
        yield photo, labels.read(path.with_suffix(OWN), *photo.size)


def scenes_in(folder: Path) -> Iterator[Scene]:
    if (folder / "video.mp4").exists():
        return video_scenes(folder)
    return ((photo.level(0), truth) for photo, truth in labelled_photos(folder))


def matches(found: np.ndarray, truth: Labels) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each box that counts, with whether it takes a person at each IoU of THRESHOLDS. The best come first."""
    people, ignored = (truth.boxes[truth.classes == wanted] for wanted in (PERSON, UNSURE))
    free = np.ones((len(THRESHOLDS), len(people)), bool)
    for box in found:
        overlaps = free * iou(box, people)
        hit = overlaps.max(1, initial=0) >= THRESHOLDS
        if hit.any():
            free[hit, overlaps[hit].argmax(1)] = False
        if hit.any() or iou(box, ignored).max(initial=0) < 0.5:
            yield box, hit


def score_detector(model: Model, scenes: Iterable[Scene], long_side: int) -> dict[str, float]:
    """All-point AP over the IoUs of THRESHOLDS and at 0.5, and the best F1 with the score that gives it."""
    scored, people = [], 0
    for picture, truth in scenes:
        people += (truth.classes == PERSON).sum()
        scored += [np.r_[box[4], hit] for box, hit in matches(detect(model, picture, long_side), truth)]
    table = np.array(sorted(scored, key=lambda row: -row[0])).reshape(-1, 1 + len(THRESHOLDS))
    scores, ranked, given = table[:, 0], table[:, 1:], np.arange(1, len(table) + 1)
    if not people or not len(table):
        return {"boxes over 0.4": (scores > 0.4).sum()}
    averages = (np.maximum.accumulate((ranked.cumsum(0) / given[:, None])[::-1])[::-1] * ranked).sum(
        0
    ) / people
    f1 = 2 * ranked[:, 0].cumsum() / (given + people)
    return {"AP": averages.mean(), "AP50": averages[0], "F1": f1.max(), "at": scores[f1.argmax()]}


def score_poser(model: Model, folder: Path, long_side: int) -> dict[str, float]:
    """The share of people, given their true boxes, whose OKS reaches THRESHOLDS on average, and 0.5."""
    height = model.input.shape[2] if isinstance(model.input.shape[2], int) else long_side
    size, similarities = np.array([height * 3 // 4, height]), []
    for photo, truth in labelled_photos(folder):
        for box, joints in zip(truth.boxes, truth.joints, strict=True):
            if not joints[:, 2].any():
                continue
            matrix = coco.crop_from_photo(box, 0, size)
            found = estimate_pose(model, photo.warp(matrix, tuple(size), 0))
            squared = np.square((found[:, :2] - matrix[:, 2]) / matrix[0, 0] - joints[:, :2]).sum(1)
            each = np.exp(-squared / (8 * 0.53 * area(box) * coco.JOINT_SIGMAS**2))
            similarities.append(np.average(each, weights=joints[:, 2]))
    recalls = (np.array(similarities)[:, None] >= THRESHOLDS).mean(0)
    return {"recall": recalls.mean(), "recall50": recalls[0]}


def evaluate(role: str, models: list[Path], data: list[Path], long_side: int | None) -> None:
    for folder in data:
        for path in models:
            model = Model(path)
            if role == "pose":
                figures = score_poser(model, folder, long_side or 128)
            else:
                figures = score_detector(model, scenes_in(folder), long_side or 640)
            figures["ms"] = float(np.median(model.milliseconds))
            print(f"{folder.name:16} {path.stem:22}", *(f" {k} {v:.3f}" for k, v in figures.items()))
