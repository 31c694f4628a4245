"""Makes the built-in detector, verifier and pose network. docs/training.md gives the steps."""

import argparse
import logging
from pathlib import Path

import torch

from . import convert, labels, teachers
from .cutouts import write_cutouts
from .detector import DetectorTask
from .evaluate import evaluate
from .export import export, quantise
from .photos import Photos
from .pose import PoseTask
from .restore import restore
from .runtime import Model
from .train import Task, train
from .verifier import VerifierTask

CALIBRATION_BATCHES = 64


def existing(name: str) -> Path:
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.perception", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    add = commands.add_parser("convert", help="turn a published data set into labelled photos").add_argument
    add("layout", choices=convert.LAYOUTS)
    add("source", type=existing)
    add("target", type=Path)

    add = commands.add_parser("label", help="add the teachers' labels to a folder of photos").add_argument
    add("folder", type=existing)
    add("--rtmdet", type=existing, required=True, help="rtmdet-nano-person.onnx")

    add = commands.add_parser("cut", help="cut out the people who are pasted into crowds").add_argument
    add("photos", type=existing, help="the folder of folders")

    for role in ("detector", "verifier", "pose"):
        add = commands.add_parser(role, help="train it; the same command resumes").add_argument
        add("photos", type=existing, help="the folder of folders")
        add(
            "--start",
            type=existing,
            nargs="+",
            default=[],
            help="exports to go on from; several are averaged",
        )
        add("--learning-rate", type=float, help="the default suits going on from an export")
        add("--out", type=Path, required=True, help="folder for the checkpoint and the ONNX files")
        add("--minutes", type=float, required=True, help="of training in all, earlier runs included")
        add("--batch", type=int, help="examples a step; the default suits a processor")
        add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="(default: %(default)s)")
        if role == "verifier":
            add("--detectors", type=existing, nargs="+", required=True, help="whose boxes it learns to judge")
        if role == "pose":
            add("--teacher", type=existing, required=True, help="tinypose-256x192.onnx")

    add = commands.add_parser("evaluate", help="measure networks by themselves").add_argument
    add("role", choices=["detector", "pose"])
    add("--models", type=existing, nargs="+", required=True, help="ONNX files")
    add(
        "--data",
        type=existing,
        nargs="+",
        required=True,
        help="labelled photos, or MOT sequences with a video.mp4",
    )
    add("--long-side", type=int, default=640, help="of the detector's input")
    return parser.parse_args()


def make_network(task: Task, options: argparse.Namespace) -> None:
    stem = options.out / f"builtin-{options.command}"
    checkpoint, exact, small = stem.with_suffix(".pt"), Path(f"{stem}-float.onnx"), stem.with_suffix(".onnx")
    for start in options.start:
        if start.resolve() in (exact.resolve(), small.resolve()):
            raise SystemExit(f"{start} would be written over; choose another --out")
    options.out.mkdir(parents=True, exist_ok=True)
    if options.start and not checkpoint.exists():
        restore(task, options.start)
    task.batch = options.batch or task.batch
    task.learning_rate = options.learning_rate or task.learning_rate
    train(task, options.device, 60 * options.minutes, checkpoint)

    export(task, exact)
    logging.disable(logging.WARNING)  # The quantiser asks for a graph clean-up that export has done.
    count = 1 if isinstance(task, DetectorTask) else 8
    quantise(exact, small, (task.inputs(count) for _ in range(CALIBRATION_BATCHES)))
    print(f"Wrote {small}")


def main() -> None:
    options = parse_options()
    match options.command:
        case "convert":
            convert.convert(options.layout, options.source, options.target)
        case "label":
            teachers.label(labels.photos_in(options.folder), options.rtmdet)
        case "cut":
            write_cutouts(Photos(options.photos))
        case "detector":
            make_network(DetectorTask(Photos(options.photos)), options)
        case "verifier":
            make_network(VerifierTask(Photos(options.photos), options.detectors), options)
        case "pose":
            make_network(PoseTask(Photos(options.photos), Model(options.teacher)), options)
        case "evaluate":
            evaluate(options.role, options.models, options.data, options.long_side)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command goes on from where it was.") from None
