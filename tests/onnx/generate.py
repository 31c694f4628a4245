"""Writes the tiny networks beside this file, whose outputs the tests in tests/lib know.

python tests/onnx/generate.py    # needs numpy and onnx
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

JOINTS = np.arange(17, dtype=np.float32)
CONFIDENCES = 0.9 - 0.02 * JOINTS
FLOAT = TensorProto.FLOAT


def save(
    name: str,
    shape: Sequence[int | str],
    nodes: Sequence[onnx.NodeProto],
    outputs: dict[str, int],
    constants: dict[str, np.ndarray],
    input_type: int = FLOAT,
    more_inputs: Sequence[onnx.ValueInfoProto] = (),
) -> None:
    graph = helper.make_graph(
        nodes,
        name,
        [helper.make_tensor_value_info("input", input_type, shape), *more_inputs],
        [helper.make_tensor_value_info(output, kind, None) for output, kind in outputs.items()],
        [numpy_helper.from_array(value, key) for key, value in constants.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(model, Path(__file__).with_name(f"{name}.onnx"))


def fixed(name: str, shape: Sequence[int | str], input_type: int = FLOAT, **outputs: np.ndarray) -> None:
    """A network that gives these outputs whatever it is shown."""
    nodes = [helper.make_node("Identity", [f"{key}_value"], [key]) for key in outputs]
    kinds = {key: helper.np_dtype_to_tensor_dtype(value.dtype) for key, value in outputs.items()}
    save(name, shape, nodes, kinds, {f"{key}_value": value for key, value in outputs.items()}, input_type)


def batch(rows: object) -> np.ndarray:
    return np.array([rows], dtype=np.float32)


def detectors() -> None:
    square = [1, 3, 64, 64]
    rows = [
        [30, 4, 40, 24, 0.5, 0],
        [4, 8, 14, 28, 0.9, 0],
        [5, 8, 15, 28, 0.8, 0],  # the one above again
        [44, 4, 54, 14, 0.95, 2],  # a car
        [20, 40, 30, 60, 0.9, 0],  # in the padding of a wide picture
        [16, 4, 26, 24, 0.05, 0],
        [16, np.nan, np.inf, 24, 0.9, 0],
    ]
    table = batch(rows)
    fixed("boxes-and-classes", square, dets=table)
    fixed(
        "boxes-and-labels",
        [1, 3, "height", "width"],
        labels=table[..., 5].astype(np.int64),
        dets=table[..., :5],
    )
    fixed("half", square, TensorProto.FLOAT16, dets=table)

    grid = np.zeros((64 + 16 + 4, 7))
    grid[2 * 8 + 1] = [0.5, 0.25, np.log(1), np.log(2), 0.9, 1, 0]  # stride 8: row 2, column 1
    grid[64 + 4 + 3] = [0, 0, np.log(0.5), np.log(1), 0.8, 0.5, 0]  # stride 16: row 1, column 3
    grid[80] = [1, 0.5, -1, -1, 0.9, 0, 1]  # stride 32: a bicycle
    fixed("yolox-grid", square, output=batch(grid))

    joints = list(np.stack([10 + JOINTS / 2, 20 + JOINTS, CONFIDENCES], axis=1).flat)
    cells = [[15, 30, 10, 20, 0.7, *joints], [14, 30, 10, 20, 0.9, *joints], [40, 30, 9, 9, 0.01, *joints]]
    fixed("ultralytics-cells", square, output0=batch(np.transpose(cells)))
    fixed("ultralytics-rows", square, output0=batch([[9, 20, 19, 40, 0.9, 0, *joints], [0] * 57]))


def pose_networks() -> None:
    # Each joint is where the crop is red.
    weights = np.outer(CONFIDENCES, np.float32([1, 0, 0]))[..., None, None]
    nodes = [
        helper.make_node("AveragePool", ["input"], ["cells"], kernel_shape=[4, 4], strides=[4, 4]),
        helper.make_node("Conv", ["cells", "weights"], ["heatmaps"]),
    ]
    save("heatmaps", ["people", 3, 64, 48], nodes, {"heatmaps": FLOAT}, {"weights": weights})

    def bump(length: int, centres: np.ndarray, height: float) -> np.ndarray:
        return batch(height * np.exp(-((np.arange(length) - centres[:, None]) ** 2) / 8))

    fixed("simcc", [1, 3, 20, 16], simcc_x=bump(32, 4.5 + JOINTS, 0.9), simcc_y=bump(40, 30 - JOINTS, 0.5))


def networks_with_extra_joints() -> None:
    """Each joint is where the crop is red, or in its middle. Their confidences fall by 0.004 each."""
    weights = np.outer(np.float32(0.9 - 0.004 * np.arange(26)), np.float32([1, 0, 0]))[..., None, None]
    nodes = [
        helper.make_node("AveragePool", ["input"], ["cells"], kernel_shape=[4, 4], strides=[4, 4]),
        helper.make_node("Conv", ["cells", "weights"], ["heatmaps"]),
    ]
    save("heatmaps-26", ["people", 3, 64, 48], nodes, {"heatmaps": FLOAT}, {"weights": weights})

    bumps = batch(np.outer(0.9 - 0.004 * np.arange(133), [0.1, 1, 0.5, 0.1]))
    fixed("simcc-133", [1, 3, 16, 16], simcc_x=bumps, simcc_y=bumps)


def embedder() -> None:
    """Its vector is the crop's mean colour."""
    nodes = [
        helper.make_node("GlobalAveragePool", ["input"], ["mean"]),
        helper.make_node("Flatten", ["mean"], ["vector"]),
    ]
    save("vector", ["people", 3, 32, 16], nodes, {"vector": FLOAT}, {})

    # This one adds the first joint.
    nodes += [
        helper.make_node("Gather", ["joints", "first"], ["nose"], axis=1),
        helper.make_node("Concat", ["vector", "nose"], ["both"], axis=1),
    ]
    joints = helper.make_tensor_value_info("joints", FLOAT, ["people", 17, 3])
    save(
        "spapde", ["people", 3, 32, 16], nodes, {"both": FLOAT}, {"first": np.array(0)}, more_inputs=[joints]
    )


if __name__ == "__main__":
    detectors()
    pose_networks()
    networks_with_extra_joints()
    embedder()
