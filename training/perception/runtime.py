"""Runs ONNX networks on one thread, as the product does."""

import time
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from . import coco
from .boxes import iou


class Model:
    """Takes RGB pictures, and keeps the processor time of each run."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.input = self.session.get_inputs()[0]
        self.takes_joints = len(self.session.get_inputs()) > 1
        # The teachers' conventions differ from ours, and only their names tell.
        self.takes_bgr = path.name.startswith("rtmdet")
        self.first_cell_centre = 0 if path.name.startswith("tinypose") else 2
        self.milliseconds: list[float] = []

    def __call__(self, picture: np.ndarray, joints: np.ndarray | None = None) -> np.ndarray:
        batch = coco.normalise(picture[None])
        feeds = {self.input.name: np.ascontiguousarray(batch[:, ::-1] if self.takes_bgr else batch)}
        if self.takes_joints:
            feeds["joints"] = np.array([joints], np.float32)
        start = time.thread_time()
        output = self.session.run(None, feeds)[0][0]
        self.milliseconds.append(1000 * (time.thread_time() - start))
        return output


def suppress(found: np.ndarray, threshold: float) -> np.ndarray:
    """Non-maximum suppression of the rows (x1, y1, x2, y2, score) that reach the threshold; best first."""
    found = found[found[:, 4] > threshold]
    found, kept = found[np.argsort(-found[:, 4])], []
    while len(found):
        kept.append(found[0])
        found = found[1:][iou(found[0], found[1:]) < 0.6]
    return np.reshape(kept, (-1, 5))


def detect(model: Model, picture: np.ndarray, long_side: int, threshold: float = 0.05) -> np.ndarray:
    scale = long_side / max(picture.shape[:2])
    how = cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=how)
    padding = ((0, -small.shape[0] % 32), (0, -small.shape[1] % 32), (0, 0))
    found = suppress(model(np.pad(small, padding, constant_values=coco.PADDING)), threshold)
    found[:, :4] = (found[:, :4] / scale).clip(0, picture.shape[1::-1] * 2)
    return found


def peaks(heatmaps: np.ndarray) -> np.ndarray:
    """Each map's peak as x, y in cells, refined by a parabola through the logs of its neighbours."""
    logs = np.pad(np.log(heatmaps.clip(1e-6)), ((0, 0), (1, 1), (1, 1)), mode="reflect")
    joint = np.arange(len(heatmaps))
    y, x = np.divmod(heatmaps.reshape(len(joint), -1).argmax(1), heatmaps.shape[2])
    before = np.c_[logs[joint, y + 1, x], logs[joint, y, x + 1]]
    after = np.c_[logs[joint, y + 1, x + 2], logs[joint, y + 2, x + 1]]
    peak = logs[joint, y + 1, x + 1][:, None]
    return np.c_[x, y] + (after - before) / (2 * (2 * peak - before - after) + 1e-9)


def estimate_pose(model: Model, crop: np.ndarray) -> np.ndarray:
    """Rows of x, y, confidence, in the crop's pixels."""
    heatmaps = model(crop)
    return np.c_[4 * peaks(heatmaps) + model.first_cell_centre, heatmaps.max((1, 2))]
