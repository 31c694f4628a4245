"""Writes a network as ONNX: first in float, then in 8 bits."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import Tensor

from .task import Task


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, batches: Iterable[dict[str, Tensor]]) -> None:
        self.feeds = (
            {name: part.contiguous().cpu().numpy() for name, part in batch.items()} for batch in batches
        )

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self.feeds, None)


def export(task: Task, path: Path) -> None:
    axes: dict[str, dict[int, str]] = {}
    for tensor, axis, name in task.free_axes:
        axes.setdefault(tensor, {})[axis] = name
    network, example = task.exported().eval().cpu(), task.exported_inputs()
    torch.onnx.export(
        network,
        tuple(part[:1].cpu() for part in example.values()),
        path,
        input_names=list(example),
        output_names=[task.output],
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )


def quantise(source: Path, target: Path, batches: Iterable[dict[str, Tensor]]) -> None:
    """Weights get 7 bits, because 8 overflow the 16-bit sums of processors that lack VNNI."""
    nodes = [node.name for node in onnx.load(source).graph.node]
    quantization.quantize_static(
        source,
        target,
        Calibration(batches),
        nodes_to_quantize=[
            name for name in nodes if name.startswith(("/body", "/coarsest", "/tower", "/mix", "/imagenet"))
        ],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,
        extra_options={"CalibMovingAverage": True},
    )
