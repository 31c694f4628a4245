"""Runs a teacher's ONNX graph in PyTorch, so that it shares the GPU with its student."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor
from torch.nn import functional


def resize(x: Tensor, _: None, scales: Tensor | None, sizes: Tensor | None = None, **how: Any) -> Tensor:
    if scales is not None:
        return functional.interpolate(x, scale_factor=scales.tolist()[2:])
    assert sizes is not None and how["coordinate_transformation_mode"] == b"align_corners"
    return functional.interpolate(x, sizes.tolist()[2:], mode="bilinear", align_corners=True)


# Only as much of each operator as RTMDet and TinyPose use. Inputs are positional, attributes named.
OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": torch.add,
    "Concat": lambda *xs, axis: torch.cat(xs, axis),
    "Conv": lambda x, w, b=None, *, strides, pads, group, **_: torch.conv2d(
        x, w, b, strides, pads[:2], 1, group
    ),
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    "HardSigmoid": lambda x, alpha: (alpha * x + 0.5).clamp(0, 1),
    "MaxPool": lambda x, kernel_shape, strides, pads, **_: torch.max_pool2d(
        x, kernel_shape, strides, pads[:2]
    ),
    "Mul": torch.mul,
    "Relu": torch.relu,
    "Reshape": lambda x, shape, **_: x.reshape(shape.tolist()),
    "Resize": resize,
    "Shape": lambda x: torch.tensor(x.shape, device="cpu"),
    "Sigmoid": torch.sigmoid,
    "Slice": lambda x, start, end, _: x[start:end],
    "Split": lambda x, sizes, axis: x.split(sizes.tolist(), axis),
    "Transpose": lambda x, perm: x.permute(perm),
}


class Teacher:
    """The part of an ONNX graph that computes the named tensors."""

    def __init__(self, path: Path, outputs: Sequence[str]) -> None:
        graph = onnx.load(path).graph
        if missing := set(outputs) - {name for node in graph.node for name in node.output}:
            raise SystemExit(f"{path}: not the expected teacher, for it lacks the tensors {sorted(missing)}")
        self.input, self.outputs = graph.input[0].name, outputs
        device = torch.get_default_device()
        self.precision = torch.float16 if device.type == "cuda" else torch.float32
        # Shapes and scales stay on the CPU, where reading them does not wait for the GPU.
        weights = {name for node in graph.node if node.op_type == "Conv" for name in node.input}
        self.constants: dict[str, Tensor | None] = {"": None}
        for stored in graph.initializer:
            value = torch.tensor(onnx.numpy_helper.to_array(stored), device="cpu")
            self.constants[stored.name] = (
                value.to(device, self.precision) if stored.name in weights else value
            )

        self.steps: list[tuple[onnx.NodeProto, dict[str, Any], set[str]]] = []
        needed = set(outputs)
        for node in reversed(graph.node):
            if needed.intersection(node.output):
                attributes = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
                last_uses = set(node.input) - needed
                self.steps.insert(0, (node, attributes, last_uses))
                needed |= last_uses

    @torch.no_grad()
    def __call__(self, batch: Tensor) -> list[Tensor]:
        values: dict[str, Any] = self.constants | {self.input: batch.to(self.precision)}
        for node, attributes, last_uses in self.steps:
            result = OPERATORS[node.op_type](*(values[name] for name in node.input), **attributes)
            values.update(zip(node.output, result if isinstance(result, tuple) else [result], strict=True))
            for name in last_uses:
                del values[name]
        return [values[name].float() for name in self.outputs]
