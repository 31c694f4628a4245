"""Measures ONNX detectors and pose networks, teachers included, on one CPU thread."""

import argparse
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from . import coco

Scene = tuple[np.ndarray, np.ndarray, np.ndarray]  # picture, people's boxes, boxes to ignore
THRESHOLDS = np.linspace(0.5, 0.95, 10)
SURE_SCORE = 0.4
MOT17_DISTRACTORS = (2, 7, 8, 12)


class Model:
    """Takes OpenCV pictures, and keeps the processor time of each run."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.input = self.session.get_inputs()[0]
        # The teachers' conventions differ from ours, and only their names tell.
        self.takes_bgr = path.name.startswith("rtmdet")
        self.first_cell_centre = 0 if path.name.startswith("tinypose") else 2
        self.milliseconds: list[float] = []

    def __call__(self, picture: np.ndarray) -> np.ndarray:
        planes = ((picture[..., ::-1] - coco.MEAN) / coco.DEVIATION).astype(np.float32).transpose(2, 0, 1)
        batch = np.ascontiguousarray(planes[::-1] if self.takes_bgr else planes)[None]
        start = time.thread_time()
        output = self.session.run(None, {self.input.name: batch})[0][0]
        self.milliseconds.append(1000 * (time.thread_time() - start))
        return output


def iou(box: np.ndarray, others: np.ndarray) -> np.ndarray:
    shared = (np.minimum(box[2:4], others[:, 2:4]) - np.maximum(box[:2], others[:, :2])).clip(0).prod(1)
    return shared / ((box[2:4] - box[:2]).prod() + (others[:, 2:4] - others[:, :2]).prod(1) - shared + 1e-9)


def detect(model: Model, picture: np.ndarray, long_side: int) -> np.ndarray:
    """Rows of x1, y1, x2, y2, score, best first."""
    scale = long_side / max(picture.shape[:2])
    small = cv2.resize(picture, None, fx=scale, fy=scale)
    padding = ((0, -small.shape[0] % 32), (0, -small.shape[1] % 32), (0, 0))
    found = model(np.pad(small, padding, constant_values=coco.PADDING))
    found = found[found[:, 4] > 0.05]
    found, kept = found[np.argsort(-found[:, 4])], []
    while len(found):
        kept.append(found[0])
        found = found[1:][iou(found[0], found[1:]) < 0.6]
    return np.reshape(kept, (-1, 5)) / (scale, scale, scale, scale, 1)


def score_detector(model: Model, scenes: Iterable[Scene], long_side: int) -> dict[str, float]:
    """All-point AP over the IoUs of THRESHOLDS and at 0.5; precision and recall of the sure boxes at 0.5."""
    scores, hits, people = [], [], 0
    for picture, truth, ignored in scenes:
        people += len(truth)
        free = np.ones((len(THRESHOLDS), len(truth)), bool)
        for box in detect(model, picture, long_side):
            overlaps = free * iou(box, truth)
            hit = overlaps.max(1, initial=0) >= THRESHOLDS
            if hit.any():
                free[hit, overlaps[hit].argmax(1)] = False
            elif iou(box, ignored).max(initial=0) >= 0.5:
                continue
            scores.append(box[4])
            hits.append(hit)
    ranked = np.reshape(hits, (-1, len(THRESHOLDS)))[np.argsort(scores)[::-1]]
    precision = ranked.cumsum(0) / np.arange(1, len(ranked) + 1)[:, None]
    averages = (np.maximum.accumulate(precision[::-1])[::-1] * ranked).sum(0) / people
    sure = ranked[: np.sum(np.array(scores) >= SURE_SCORE), 0]
    return {
        "AP": averages.mean(),
        "AP50": averages[0],
        "precision": sure.mean(),
        "recall": sure.sum() / people,
    }


def video_scenes(sequence: Path, every: int = 5) -> Iterator[Scene]:
    rows = np.loadtxt(sequence / "gt/gt.txt", delimiter=",")
    boxes = np.c_[rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]]
    counted, ignored = rows[:, 6] != 0, rows[:, 6] == 0
    if sequence.name.startswith("MOT17"):
        counted, ignored = counted & (rows[:, 7] == 1), np.isin(rows[:, 7], MOT17_DISTRACTORS)
    video, frame = cv2.VideoCapture(str(sequence / "video.mp4")), 0
    while video.grab():
        frame += 1
        if frame % every == 0:
            now = rows[:, 0] == frame
            yield video.retrieve()[1], boxes[now & counted], boxes[now & ignored]


def labelled_photos(folder: Path) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    for photo in coco.photos_in(folder):
        if (picture := cv2.imread(str(photo))) is not None:
            yield picture, *coco.read_people(photo, picture.shape[1], picture.shape[0])


def photo_scenes(folder: Path) -> Iterator[Scene]:
    return ((picture, boxes, boxes[:0]) for picture, boxes, _ in labelled_photos(folder))


def close_ups(scenes: Iterable[Scene], margin: int = 15) -> Iterator[Scene]:
    """Scenes of one large person, cut down so that the person fills them."""
    for picture, boxes, _ in scenes:
        if len(boxes) == 1 and boxes[0, 3] - boxes[0, 1] > 200:
            x1, y1, x2, y2 = (boxes[0] + (-margin, -margin, margin, margin)).clip(0).astype(int)
            yield picture[y1:y2, x1:x2], boxes - (x1, y1, x1, y1), boxes[:0]


def peaks(heatmaps: np.ndarray) -> np.ndarray:
    """Each map's peak as x, y in cells, refined by a parabola through the logs of its neighbours."""
    logs = np.pad(np.log(heatmaps.clip(1e-6)), ((0, 0), (1, 1), (1, 1)), mode="reflect")
    joint = np.arange(len(heatmaps))
    y, x = np.divmod(heatmaps.reshape(len(joint), -1).argmax(1), heatmaps.shape[2])
    before = np.c_[logs[joint, y + 1, x], logs[joint, y, x + 1]]
    after = np.c_[logs[joint, y + 1, x + 2], logs[joint, y + 2, x + 1]]
    peak = logs[joint, y + 1, x + 1][:, None]
    return np.c_[x, y] + (after - before) / (2 * (2 * peak - before - after) + 1e-9)


def estimate_pose(model: Model, picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    """Rows of x, y, confidence."""
    size = np.array(model.input.shape[:1:-1])
    step = coco.CROP_MARGIN * ((box[2:4] - box[:2]) / size).max()
    corner = (box[:2] + box[2:4] - step * size) / 2
    photo_from_crop = np.c_[step * np.eye(2), corner + step / 2 - 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    heatmaps = model(cv2.warpAffine(picture, photo_from_crop, size.tolist(), flags=flags))
    in_crop = 4 * peaks(heatmaps) + model.first_cell_centre
    return np.c_[corner + step * in_crop, heatmaps.max((1, 2))]


def score_poser(model: Model, folder: Path) -> dict[str, float]:
    """The share of people, given their true boxes, whose OKS reaches THRESHOLDS on average, and 0.5."""
    similarities = []
    for picture, boxes, poses in labelled_photos(folder):
        for box, truth in zip(boxes, poses, strict=True):
            squared = np.square(estimate_pose(model, picture, box) - truth)[:, :2].sum(1)
            area = 0.53 * (box[2:] - box[:2]).prod()
            each = np.exp(-squared / (8 * area * coco.JOINT_SIGMAS**2))
            if truth[:, 2].any():
                similarities.append(np.average(each, weights=truth[:, 2]))
    recalls = (np.array(similarities)[:, None] >= THRESHOLDS).mean(0)
    return {"recall": recalls.mean(), "recall50": recalls[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("role", choices=["detector", "pose"])
    parser.add_argument("--models", type=Path, nargs="+", required=True, help="ONNX files")
    parser.add_argument(
        "--data",
        type=Path,
        nargs="+",
        required=True,
        help="labelled photos, or MOT sequences with a video.mp4",
    )
    parser.add_argument("--long-side", type=int, default=640, help="of the detector's input")
    parser.add_argument("--close-ups", action="store_true", help="detect only people who fill the frame")
    options = parser.parse_args()
    for folder in options.data:
        for path in options.models:
            model = Model(path)
            if options.role == "pose":
                figures = score_poser(model, folder)
            else:
                scenes = video_scenes(folder) if (folder / "video.mp4").exists() else photo_scenes(folder)
                scenes = close_ups(scenes) if options.close_ups else scenes
                figures = score_detector(model, scenes, options.long_side)
            figures["ms"] = float(np.median(model.milliseconds))
            print(f"{folder.name:16} {path.stem:22}", *(f" {k} {v:.3f}" for k, v in figures.items()))


if __name__ == "__main__":
    main()
