"""Trains a built-in network and writes it as ONNX. Run the same command again to resume."""

import argparse
import logging
from pathlib import Path

import torch

from .detector import DetectorLesson, RtmDet
from .export import export, quantise
from .people import People, label
from .photos import Photos
from .pose import PoseLesson
from .teacher import Teacher
from .train import Lesson, save, train

BATCHES = {"detector": 40, "pose": 256}
CALIBRATION_BATCHES = 48


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m models.distil", description=__doc__)
    add = parser.add_argument
    add("role", choices=BATCHES)
    add("--photos", type=Path, nargs="+", required=True, help="folders, each drawn from equally often")
    add("--detector-teacher", type=Path, required=True, help="rtmdet-nano-person.onnx")
    add("--pose-teacher", type=Path, help="tinypose-256x192.onnx, for the pose network")
    add("--out", type=Path, required=True, help="folder for the checkpoint and the ONNX files")
    add("--minutes", type=float, required=True, help="of training in all, earlier runs included")
    add("--batch", type=int, help=f"examples a step (default: {BATCHES})")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="(default: %(default)s)")
    options = parser.parse_args()
    if options.role == "pose" and not options.pose_teacher:
        parser.error("the pose network needs --pose-teacher")
    for teacher in (options.detector_teacher, options.pose_teacher):
        if teacher and not teacher.is_file():
            parser.error(f"{teacher}: no such file")
    options.batch = options.batch or BATCHES[options.role]
    return options


def prepare(options: argparse.Namespace) -> Lesson:
    detector, photos = RtmDet(options.detector_teacher), Photos(options.photos)
    if options.role == "detector":
        return DetectorLesson(photos, detector)
    labels = options.out / f"people-in-{photos.fingerprint()}.pt"
    if not labels.exists():
        poser = Teacher(options.pose_teacher, ["heatmaps"])
        save(tuple(label(photos, detector, poser, options.batch)), labels)
    return PoseLesson(photos, People(*torch.load(labels, options.device)))


def main() -> None:
    options = parse_options()
    torch.set_default_device(options.device)
    options.out.mkdir(parents=True, exist_ok=True)
    stem = options.out / f"builtin-{options.role}"
    exact, small = Path(f"{stem}-float.onnx"), stem.with_suffix(".onnx")

    lesson = prepare(options)
    train(lesson, options.batch, 60 * options.minutes, stem.with_suffix(".pt"))
    export(lesson, exact)
    logging.disable(logging.WARNING)  # The quantiser asks for a graph clean-up that export has done.
    count = 1 if options.role == "detector" else 8
    quantise(exact, small, (lesson.examples(count)[0] for _ in range(CALIBRATION_BATCHES)))
    print(f"Wrote {small}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command resumes from the last checkpoint.") from None
