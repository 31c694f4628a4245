"""Compares each decoder with its makers' code on the same ONNX file. docs/models.md says how to run it.

Pictures and boxes are first fitted so that both sides hand the network the same pixels. Then any difference
is a decoder's, and one beyond the tolerance fails. Trained networks also get the pictures as they come.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")

import cv2
import makers
import numpy as np
import stand_ins

ROOT = Path(__file__).resolve().parents[2]
Sample = tuple[np.ndarray, np.ndarray]  # an RGB picture, and its people's corners


@dataclass
class Case:
    name: str
    manifest: dict
    maker: makers.Maker
    tolerance: float  # for the 95th percentile, in the input's pixels or as a cosine distance
    trained: bool = True

    @property
    def size(self) -> np.ndarray:
        return np.array([self.manifest["input"]["width"], self.manifest["input"]["height"]])

    @property
    def gives_joints(self) -> bool:
        return self.manifest["family"] in ("heatmaps", "simcc")

    @property
    def gives_vectors(self) -> bool:
        return self.manifest["family"] == "vector"


def probe(manifest: dict, picture: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        print(json.dumps(manifest), file=file, flush=True)
        arguments = [file.name, picture.shape[1], picture.shape[0], makers.THRESHOLD, *boxes.flat]
        command = [ROOT / "build/tests/reference_probe", *map(str, arguments)]
        output = subprocess.run(command, input=picture.tobytes(), stdout=subprocess.PIPE, check=True).stdout
    return np.array([line.split() for line in output.splitlines()], dtype=float)


def fitted(case: Case, picture: np.ndarray, boxes: np.ndarray) -> Sample:
    """The sample with no resampling left to do but halving doubled pixels, which all filters do alike."""
    if not (case.gives_joints or case.gives_vectors):
        scale = case.size[0] / max(picture.shape)
        small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return small.repeat(2, axis=0).repeat(2, axis=1), boxes[:0]
    box = boxes[np.argmax(boxes[:, 3] - boxes[:, 1])]
    half = case.size / (2.5 if case.gives_joints else 2)
    scale = 2 * half[1] / (box[3] - box[1])
    scaled = np.pad(cv2.resize(picture, None, fx=scale, fy=scale), [(256, 256), (256, 256), (0, 0)])
    centre = np.round((box[:2] + box[2:]) / 2 * scale) + 256
    return scaled, np.hstack([centre - half, centre + half])[None]


def differences(case: Case, picture: np.ndarray, boxes: np.ndarray) -> tuple[list[float], list[float], int]:
    """Of places and of scores, and the number of people whom only one side has."""
    ours, theirs = probe(case.manifest, picture, boxes), case.maker(picture, boxes)
    if case.gives_vectors:
        return list(1 - (ours[:, 5:] * theirs).sum(1) / np.linalg.norm(theirs, axis=1)), [], 0
    if case.gives_joints:
        joints = ours[:, 5:].reshape(-1, 17, 3)
        pixel = 1.25 * ((boxes[:, 2:] - boxes[:, :2]) / case.size).max(1)[:, None, None]
        # They put the first cell at the crop's corner, and we where the manifest says.
        apart = np.abs((joints - theirs)[..., :2] / pixel - case.manifest.get("peak_offset", 0.5)).max(2)
        seen = theirs[..., 2] > makers.THRESHOLD
        return list(apart[seen]), list(np.abs(joints[..., 2] - theirs[..., 2].clip(0, 1))[seen]), 0

    pixel, corner = max(picture.shape) / case.size[0], np.array(picture.shape[1::-1])
    theirs[:, :4] = theirs[:, :4].clip(0, np.tile(corner, 2))
    theirs = theirs[(theirs[:, 2:4] - theirs[:, :2]).min(1) >= pixel]
    places, scores = [], []
    spare = list(ours)
    for row in theirs:
        spare.sort(key=lambda other: np.abs(other[:4] - row[:4]).sum())
        apart = np.abs(spare[0][:4] - row[:4]).max() if spare else np.inf
        if apart > 0.2 * (row[3] - row[1]):
            continue
        nearest = spare.pop(0)
        if len(row) > 4:  # Ultralytics moves joints that are outside the picture to its edge
            joints, its = nearest[5:].reshape(17, 3), row[5:].reshape(17, 3)
            apart = max(apart, np.abs(joints[:, :2].clip(0, corner) - its[:, :2]).max())
            scores += [abs(nearest[4] - row[4]), np.abs(joints[:, 2] - its[:, 2]).max()]
        places.append(apart / pixel)
    return places, scores, len(ours) + len(theirs) - 2 * len(places)


def report(case: Case, pixels: str, samples: list[Sample]) -> bool:
    results = [differences(case, *sample) for sample in samples]
    places, scores = (np.concatenate([result[i] for result in results]) for i in (0, 1))
    lone = sum(result[2] for result in results)
    median, high = np.percentile(places, [50, 95])
    score = f"{scores.max():.3f}" if len(scores) else ""
    print(
        f"| {case.name} | {pixels} | {len(places)} | {lone} | {median:.4f} | {high:.4f} | {score} |",
        flush=True,
    )
    return high <= case.tolerance and lone <= 0.05 * len(places)


def manifest_of(name: str, file: Path) -> dict:
    """The catalogue's, with raw scores and a square input, as the makers have them."""
    manifest = json.loads((ROOT / "models" / f"{name}.json").read_text())
    manifest["input"].pop("multiple", None)
    return manifest | {"file": str(file), "score_gain": 1}


def cases_in(models: Path, scratch: Path, samples: list[Sample]) -> list[Case]:
    def case(
        name: str,
        maker: Callable[..., makers.Maker],
        tolerance: float,
        *arguments: object,
        file: Path | None = None,
    ) -> Case:
        file = file or models / f"{name}.onnx"
        manifest = manifest_of(name, file)
        return Case(f"`{manifest['family']}`: {file.stem}", manifest, maker(file, *arguments), tolerance)

    simcc = scratch / "tinypose-as-simcc.onnx"
    stand_ins.simcc_from_heatmaps(models / "tinypose-256x192.onnx", simcc)
    cases = [
        case("rtmdet-nano-person", makers.rtmdet, 0.01, 512),
        case("yolox-nano", makers.yolox, 0.01, 416, True),
        case("tinypose-128x96", makers.tinypose, 1, 96, 128),
        case("rtmpose-s", makers.rtmpose, 0.26, 192, 256, file=simcc),
        case("osnet-x0_25", makers.osnet, 1e-4, 128, 256),
    ]
    from_the_hub = [
        ("yolox-tiny", makers.yolox, 0.01, 416, False),
        ("yolox-m", makers.yolox, 0.01, 640, False),
        ("rtmpose-s", makers.rtmpose, 0.26, 192, 256),
        ("rtmpose-m", makers.rtmpose, 0.26, 192, 256),
    ]
    cases += [case(*entry) for entry in from_the_hub if (models / f"{entry[0]}.onnx").exists()]

    layout = {"width": 320, "height": 320, "colour": "rgb", "deviation": [255] * 3, "padding": 114}
    for name, nms in ("yolo11n-pose", False), ("yolo11n-pose-nms", True):
        file = scratch / f"{name}.onnx"
        stand_ins.random_yolo_pose(
            file, 320, np.array([cv2.resize(s[0], (320, 320)) for s in samples[:8]]), nms
        )
        manifest = {"family": "ultralytics-pose", "file": str(file), "input": layout}
        cases.append(
            Case(f"`ultralytics-pose`: {name}", manifest, makers.ultralytics(file, 320), 0.05, False)
        )
    return cases


def read_coco(labels: Path, images: Path, count: int) -> list[Sample]:
    coco, samples = json.loads(labels.read_text()), []
    for image in coco["images"]:
        people = [each for each in coco["annotations"] if each["image_id"] == image["id"]]
        boxes = np.array([each["bbox"] for each in people if each["num_keypoints"] >= 8]).reshape(-1, 4)
        if len(boxes):
            corners = np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]]).round()
            samples.append((cv2.imread(images / image["file_name"], cv2.IMREAD_COLOR_RGB), corners))
        if len(samples) == count:
            break
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder with the catalogue's third-party ONNX files")
    parser.add_argument("labels", type=Path, help="COCO's person_keypoints_val2017.json")
    parser.add_argument("images", type=Path, help="COCO's val2017")
    parser.add_argument("--count", type=int, default=15, help="pictures to use")
    arguments = parser.parse_args()
    samples, failed = read_coco(arguments.labels, arguments.images, arguments.count), []
    with tempfile.TemporaryDirectory() as scratch:
        cases = cases_in(arguments.models.resolve(), Path(scratch), samples)
        print(
            "| Family and file | Pixels | Compared | On one side | Median | 95% | Scores |\n"
            + "| --- " * 7
            + "|"
        )
        for case in cases:
            if not report(case, "same", [fitted(case, *sample) for sample in samples]):
                failed.append(case.name)
            if case.trained:
                report(case, "as they come", samples)
    print(f"These disagree: {', '.join(failed)}" if failed else "All agree.")
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
