"""Makes the built-in detector, verifier, pose and re-identification networks. docs/training.md gives the steps."""

import argparse
import logging
import os
from pathlib import Path

import torch

from . import convert, labels, outfits, pose, teachers
from .cutouts import write_cutouts
from .detector_training import DetectorTask, TeacherTask
from .evaluate import evaluate
from .export import export, quantise
from .figures import write_figures
from .photos import Photos
from .pose_labels import label_poses
from .reid import ReidTask
from .restore import restore
from .retrieval import retrieve
from .runtime import Model
from .task import Task
from .train import train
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

    add = commands.add_parser("label-poses", help="add the teacher's joints to the photos").add_argument
    add("photos", type=existing, help="the folder of folders")
    add("--tinypose", type=existing, required=True, help="tinypose-256x192.onnx")

    add = commands.add_parser("cut", help="cut out and render the people who are pasted in").add_argument
    add("photos", type=existing, help="the folder of folders")

    add = commands.add_parser(
        "dress", help="crop and recolour people, and add the teacher's embeddings"
    ).add_argument
    add("photos", type=existing, help="the folder of folders")
    add("--teacher", type=existing, required=True, help="person-reidentification-retail-0277.xml")

    for role in ("teacher", "detector", "verifier", "pose", "reid"):
        command = commands.add_parser(role, help="train it; the same command resumes")
        command.set_defaults(start=[])
        add = command.add_argument
        add("photos", type=existing, help="the folder of folders")
        add("--out", type=Path, required=True, help="folder for the checkpoint and the ONNX files")
        add("--minutes", type=float, required=True, help="of training in all, earlier runs included")
        add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="(default: %(default)s)")
        add("--learning-rate", type=float, help="the default suits the device")
        add("--batch", type=int, help="examples a step; the default suits the device")
        add("--workers", type=int, default=os.cpu_count(), help="processes that make examples for a GPU")
        if role not in ("teacher", "reid"):
            add("--start", type=existing, nargs="+", help="exports to go on from; several are averaged")
        if role == "detector":
            add("--teacher", type=existing, help="the teacher's checkpoint")
        if role == "verifier":
            add("--detector", type=existing, required=True, help="the export whose boxes it learns to judge")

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
    add("--long-side", type=int, help="of the input, where it is free (default: 640, or 128 for poses)")

    add = commands.add_parser("retrieve", help="measure re-identification networks").add_argument
    add("queries", type=existing, help="crops whose names begin with the person's number, or a MOT sequence")
    add("gallery", type=existing, help="the same, from other views")
    add("--models", type=existing, nargs="+", required=True, help="ONNX files")
    add("--upper-half", action="store_true", help="show only that of each query")
    return parser.parse_args()


def make_network(task: Task, options: argparse.Namespace) -> None:
    stem = options.out / f"builtin-{options.command}"
    checkpoint, exact, small = stem.with_suffix(".pt"), Path(f"{stem}-float.onnx"), stem.with_suffix(".onnx")
    for start in options.start:
        if start.resolve() in (exact.resolve(), small.resolve()):
            raise SystemExit(f"{start} would be written over; choose another --out")
    options.out.mkdir(parents=True, exist_ok=True)
    task.move_to(options.device)
    if options.start and not checkpoint.exists():
        restore(task, options.start)
    if task.device.type != "cpu":
        task.batch, task.learning_rate = task.gpu_batch, task.gpu_learning_rate
    task.batch = options.batch or task.batch
    task.learning_rate = options.learning_rate or task.learning_rate
    train(task, 60 * options.minutes, checkpoint, options.workers)
    if isinstance(task, TeacherTask):
        print(f"Wrote {checkpoint}")
        return

    export(task, exact)
    logging.disable(logging.WARNING)  # The quantiser asks for a graph clean-up that export has done.
    quantise(exact, small, (task.exported_inputs() for _ in range(CALIBRATION_BATCHES)))
    print(f"Wrote {small}")


def main() -> None:
    options = parse_options()
    match options.command:
        case "convert":
            convert.convert(options.layout, options.source, options.target)
        case "label":
            teachers.label(labels.photos_in(options.folder), options.rtmdet)
        case "label-poses":
            label_poses(Photos(options.photos, pose.KINDS).all(), Model(options.tinypose))
        case "cut":
            write_cutouts(Photos(options.photos))
            write_figures(options.photos)
        case "dress":
            photos = Photos(options.photos, pose.KINDS).all()
            outfits.write_outfits(photos, options.teacher, options.photos / outfits.FILE)
        case "teacher":
            make_network(TeacherTask(Photos(options.photos)), options)
        case "detector":
            make_network(DetectorTask(Photos(options.photos), options.teacher), options)
        case "verifier":
            make_network(VerifierTask(Photos(options.photos), options.detector, options.device), options)
        case "pose":
            make_network(pose.PoseTask(Photos(options.photos, pose.KINDS)), options)
        case "reid":
            make_network(ReidTask(Photos(options.photos, pose.KINDS)), options)
        case "evaluate":
            evaluate(options.role, options.models, options.data, options.long_side)
        case "retrieve":
            retrieve(options.models, options.queries, options.gallery, options.upper_half)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit("Stopped. The same command goes on from where it was.") from None
