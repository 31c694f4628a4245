"""ONNX files for the families whose trained weights are not at hand."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from ultralytics import YOLO
from ultralytics.utils import ROOT


def simcc_from_heatmaps(source: Path, target: Path) -> None:
    """Gives a heatmap network RTMPose's outputs: each map's outline along an axis, in half pixels."""
    model = onnx.load(source)
    graph = model.graph
    heatmaps = graph.output.pop().name
    graph.initializer.append(numpy_helper.from_array(np.float32([1, 1, 8]), "bins_to_a_cell"))
    for name, other_axis in ("simcc_x", 2), ("simcc_y", 3):
        graph.node.extend(
            [
                helper.make_node("ReduceMax", [heatmaps], [f"{name}_cells"], axes=[other_axis], keepdims=0),
                helper.make_node(
                    "Resize",
                    [f"{name}_cells", "", "bins_to_a_cell"],
                    [name],
                    mode="linear",
                    coordinate_transformation_mode="asymmetric",
                ),
            ]
        )
        graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
    onnx.save(model, target)


def random_yolo_pose(target: Path, size: int, pictures: np.ndarray, nms: bool) -> None:
    """Exports YOLO11n-pose with random weights that respond to `pictures`: [count, size, size, RGB]."""
    torch.manual_seed(1)
    layout = target.with_name("yolo11n-pose.yaml")
    layout.write_text((ROOT / "cfg/models/11/yolo11-pose.yaml").read_text().replace("nc: 80", "nc: 1"))
    yolo = YOLO(layout)
    head = yolo.model.model[-1]
    for layer in yolo.model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0  # without real statistics, the signal dies out
    with torch.no_grad():
        yolo.model.train()(torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255)
        for boxes, scores in zip(head.cv2, head.cv3, strict=True):
            boxes[-1].weight *= 4
            boxes[-1].bias -= torch.arange(64) % 16 / 2  # small boxes, which seldom overlap
            scores[-1].weight *= 4
            scores[-1].bias.fill_(-4)
    yolo.model.pt_path = str(target.with_suffix(".pt"))
    yolo.export(format="onnx", imgsz=size, nms=nms or None, simplify=False, conf=0.25, iou=0.6, verbose=False)
