"""Writes a student as ONNX: first in float, then in 8 bits."""

from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor

from .train import Lesson


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[Tensor]) -> None:
        self.feeds = ({"input": batch.contiguous().cpu().numpy()} for batch in batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.feeds, None)


def export(lesson: Lesson, path: Path) -> None:
    axes: dict[str, dict[int, str]] = {}
    for tensor, axis, name in lesson.free_axes:
        axes.setdefault(tensor, {})[axis] = name
    student, example = deepcopy(lesson.student).eval().cpu(), lesson.examples(1)[0].cpu()
    with torch.device("cpu"):
        torch.onnx.export(
            student,
            (example,),
            path,
            input_names=["input"],
            output_names=[lesson.output],
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )


def quantise(source: Path, target: Path, batches: Iterable[Tensor]) -> None:
    """Weights get 7 bits, because 8 overflow the 16-bit sums of processors that lack VNNI."""
    nodes = [node.name for node in onnx.load(source).graph.node]
    quantization.quantize_static(
        source,
        target,
        Calibration(batches),
        nodes_to_quantize=[name for name in nodes if name.startswith(("/body", "/coarsest", "/tower"))],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,
        extra_options={"CalibMovingAverage": True},
    )
