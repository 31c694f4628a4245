"""Each family as its makers' code runs it. A result has a row for each person, like the probe's."""

import ast
import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import rtmlib
from torchvision import transforms
from ultralytics import YOLO

# From an RGB picture and its people's boxes.
Maker = Callable[[np.ndarray, np.ndarray], np.ndarray]

THRESHOLD = 0.3  # rtmlib has it fixed
DUPLICATE_IOU = 0.6  # ours
IMAGENET = transforms.Compose(
    [transforms.ToTensor(), transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])]
)


def bgr(picture: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(picture[..., ::-1])


def network(file: Path) -> Callable[[Any], np.ndarray]:
    session = onnxruntime.InferenceSession(file)
    return lambda crop: session.run(None, {session.get_inputs()[0].name: IMAGENET(crop)[None].numpy()})[0][0]


def rtmdet(file: Path, size: int) -> Maker:
    tool = rtmlib.RTMDet(str(file), (size, size), score_thr=THRESHOLD)
    return lambda picture, _: tool(bgr(picture)).reshape(-1, 4)


def yolox(file: Path, size: int, raw: bool) -> Maker:
    mode = "multiclass" if raw else "human"
    tool = rtmlib.YOLOX(str(file), (size, size), mode, nms_thr=DUPLICATE_IOU, score_thr=THRESHOLD)

    def people(picture: np.ndarray, _: np.ndarray) -> np.ndarray:
        found = tool(bgr(picture))
        return (found[0][found[1] == 0] if raw else found).reshape(-1, 4)

    return people


def ultralytics(file: Path, size: int) -> Maker:
    yolo = YOLO(file, task="pose")

    def people(picture: np.ndarray, _: np.ndarray) -> np.ndarray:
        result = yolo(bgr(picture), imgsz=size, conf=THRESHOLD, iou=DUPLICATE_IOU, verbose=False)[0]
        return np.hstack([result.boxes.data[:, :5], result.keypoints.data.flatten(1)])

    return people


def rtmpose(file: Path, width: int, height: int) -> Maker:
    tool = rtmlib.RTMPose(str(file), (width, height))
    # It passes the channels on as they come, and the network was trained on RGB.
    return lambda picture, boxes: np.dstack(tool(picture, list(boxes)))


def paddlex_processors() -> dict[str, Any]:
    """PaddleX's functions for keypoints, without the imports and decorators that need all of Paddle."""
    models = Path(importlib.util.find_spec("paddlex").origin).parent / "inference/models"
    names: dict[str, Any] = {"Number": float, "Kpts": list}
    exec("import cv2, math, numpy as np; from numpy import ndarray; from typing import *", names)  # noqa: S102
    wanted = {"rotate_point", "_get_3rd_point", "get_affine_transform"}
    for task in "object_detection", "keypoint_detection":
        for node in ast.parse((models / task / "processors.py").read_text()).body:
            is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
            if is_definition and (task == "keypoint_detection" or node.name in wanted):
                node.decorator_list = []
                exec(ast.unparse(node), names)  # noqa: S102
    return names


def tinypose(file: Path, width: int, height: int) -> Maker:
    paddle, run = paddlex_processors(), network(file)
    warp, decode = paddle["TopDownAffine"]((width, height)), paddle["KptPostProcess"]()

    def pose(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
        tall = 1.25 * max(box[3] - box[1], (box[2] - box[0]) * height / width)
        crop, centre, size = warp.apply(
            picture, (box[:2] + box[2:]) / 2, np.array([tall * width / height, tall])
        )
        return decode.apply(run(crop), centre, size)[0]["keypoints"]

    return lambda picture, boxes: np.array([pose(picture, box) for box in boxes])


def osnet(file: Path, width: int, height: int) -> Maker:
    """With the transforms that torchreid's FeatureExtractor composes."""
    run, resize = (
        network(file),
        transforms.Compose([transforms.ToPILImage(), transforms.Resize((height, width))]),
    )
    return lambda picture, boxes: np.array(
        [run(resize(picture[top:bottom, left:right])) for left, top, right, bottom in boxes.astype(int)]
    )
