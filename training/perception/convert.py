"""Turns public data sets, as they are published, into folders of photos with label files."""

import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np
from scipy.io import loadmat

from . import labels
from .coco import JOINTS
from .labels import PERSON, UNSURE, Labels, photos_in
from .photos import read_picture

COCO_FROM_LSP = [16, 14, 12, 11, 13, 15, 10, 8, 6, 5, 7, 9]  # LSP's last two are the neck and the crown.


class Entry(NamedTuple):
    name: str
    photo: Path
    labels: Labels
    test: bool = False
    size: tuple[int, int] | None = None  # if the photo has to be resized to fit its labels


def size_of(photo: Path) -> tuple[int, int]:
    height, width = read_picture(photo).shape[:2]
    return width, height


def read_yolo(photo: Path) -> Labels:
    beside = ["labels" if part == "images" else part for part in photo.with_suffix(".txt").parts]
    return labels.read(Path(*beside), *size_of(photo))


def read_voc(photo: Path) -> Labels:
    known = {"person": PERSON, "dontcare": UNSURE}
    classes, boxes = [], []
    for thing in ElementTree.parse(photo.parents[1] / "Annotations" / f"{photo.stem}.xml").iter("object"):
        if (name := thing.findtext("name", "").lower()) in known:
            classes.append(known[name])
            boxes.append([float(thing.findtext(f"bndbox/{k}", "")) for k in ("xmin", "ymin", "xmax", "ymax")])
    return Labels.of_boxes(classes, boxes)


def as_people(found: Labels) -> Labels:
    return found._replace(classes=np.full(len(found.classes), PERSON))


def football(folder: Path) -> Iterator[Entry]:
    """One copy of each frame. Three source videos are kept for testing."""
    for frame, photo in {p.name.split("_png")[0]: p for p in photos_in(folder)}.items():
        found = read_yolo(photo)
        test = frame.startswith(("08fd33", "121364", "40cd38"))
        yield Entry(frame, photo, as_people(found.only(found.classes > 0)), test)


def thermal(folder: Path) -> Iterator[Entry]:
    """Names begin with day or night and the altitude. Flights at 80 m are kept for testing."""
    for photo in photos_in(folder):
        yield Entry(photo.stem, photo, read_voc(photo), photo.stem.split("_")[1] == "80")


def meeting(folder: Path) -> Iterator[Entry]:
    for photo in photos_in(folder)[::10]:
        yield Entry(photo.stem, photo, read_voc(photo))


def falls(folder: Path) -> Iterator[Entry]:
    for photo in photos_in(folder):
        yield Entry(f"{photo.parent.name}-{photo.stem}", photo, as_people(read_yolo(photo)))


def lsp(folder: Path) -> Iterator[Entry]:
    """Either part of Leeds Sports Pose. It has no boxes, so each is drawn around the joints."""
    table = loadmat(folder / "joints.mat")["joints"]
    extended = table.shape[0] == 14
    people = table.transpose(2, 0, 1) if extended else table.T
    for photo, points in zip(photos_in(folder / "images"), people, strict=True):
        size = size_of(photo)
        known = (points[:, :2] > 0).all(1) & (points[:, :2] < size).all(1)
        known &= points[:, 2] == 1 if extended else True
        if known.sum() < 10:
            continue
        first, last = points[known, :2].min(0), points[known, :2].max(0)
        margin = 0.06 * (last - first).max()
        found = Labels.of_boxes([PERSON], np.r_[first - margin, last + margin].clip(0, size * 2))
        found.joints[0, COCO_FROM_LSP] = np.c_[points[:, :2], known][:12]
        yield Entry(f"{'extended' if extended else 'first'}-{photo.stem}", photo, found)


def whole_pixel_side(fractions: np.ndarray) -> int:
    """COCO's joints are whole pixels, which gives away the length of the side that they are fractions of."""
    sides = np.arange(640, 119, -1)
    places = sides[:, None] * fractions
    return int(sides[np.argmax(np.abs(places - places.round()).max(1) < 2e-3)])


def coco_squares(folder: Path) -> Iterator[Entry]:
    """Copies that were squashed to squares, anywhere in the folder, with labels in `labels/train2017`."""
    for photo in photos_in(folder):
        number = re.sub(r".*_", "", photo.stem)
        path = folder / "labels/train2017" / f"{number}.txt"
        joints = labels.read(path, 1, 1).joints.reshape(-1, 3)
        if joints[:, 2].sum() >= JOINTS / 3:
            sides = np.array([whole_pixel_side(joints[:, axis]) for axis in (0, 1)])
            width, height = (sides * 256 / np.sqrt(sides.prod())).round().astype(int).tolist()
            yield Entry(number, photo, labels.read(path, width, height), size=(width, height))


LAYOUTS: dict[str, Callable[[Path], Iterator[Entry]]] = {
    reader.__name__.replace("_", "-"): reader
    for reader in (football, thermal, meeting, falls, lsp, coco_squares)
}


def convert(layout: str, source: Path, target: Path) -> None:
    """Photos that are kept for testing go into `TARGET-test`."""
    for entry in LAYOUTS[layout](source):
        folder = Path(f"{target}-test") if entry.test else target
        folder.mkdir(parents=True, exist_ok=True)
        if entry.size:
            picture = cv2.resize(read_picture(entry.photo), entry.size, interpolation=cv2.INTER_CUBIC)
            cv2.imwrite(str(folder / f"{entry.name}.jpg"), picture[..., ::-1])
        else:
            shutil.copyfile(entry.photo, folder / f"{entry.name}{entry.photo.suffix}")
        labels.write(folder / f"{entry.name}.txt", entry.labels, *(entry.size or size_of(entry.photo)))
