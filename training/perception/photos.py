"""The training photos: which folders there are, how often each is drawn from, and their pixels and labels."""

import random
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np

from . import labels
from .boxes import iou
from .labels import OWN, PERSON, POSES, TEACHERS, Labels


@dataclass(frozen=True)
class Kind:
    share: float
    needs_teachers: bool = False  # Its own labels leave people out.
    rough: bool = False  # Its own boxes and joints are worse than the teachers'.
    scales: tuple[float, float] | None = None  # For wide shots, of which only a part is shown at a time.


KINDS = {
    "coco": Kind(0.18, needs_teachers=True),
    "coco-small": Kind(0.19, needs_teachers=True),
    "stanford": Kind(0.24, needs_teachers=True),
    "lsp": Kind(0.16, needs_teachers=True, rough=True),
    "falls": Kind(0.025, needs_teachers=True, rough=True),
    "things": Kind(0.03, needs_teachers=True),
    "rooms": Kind(0.05),
    "meeting": Kind(0.01, scales=(0.25, 1)),
    "football": Kind(0.04, scales=(0.33, 1.2)),
    "thermal": Kind(0.075, scales=(0.8, 2.5)),
}


def read_picture(path: Path) -> np.ndarray:
    picture = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise SystemExit(f"{path}: cannot be decoded as a picture")
    return picture


class Photo:
    """Read at first use, and then kept in memory."""

    def __init__(self, path: Path, kind: Kind) -> None:
        self.path, self.kind = path, kind
        self.pyramid: list[np.ndarray] = []

    def level(self, halvings: int) -> np.ndarray:
        if not self.pyramid:
            self.pyramid.append(read_picture(self.path))
        while len(self.pyramid) <= halvings:
            self.pyramid.append(cv2.resize(self.pyramid[-1], None, None, 0.5, 0.5, cv2.INTER_AREA))
        return self.pyramid[halvings]

    @property
    def size(self) -> np.ndarray:
        return np.array(self.level(0).shape[1::-1])

    @cached_property
    def labels(self) -> Labels:
        """Its own, and those of the teachers that add to them."""
        own, taught = (labels.read(self.path.with_suffix(suffix), *self.size) for suffix in (OWN, TEACHERS))
        same = iou(own.boxes[:, None], taught.boxes) * (taught.classes != labels.ANIMAL)
        if self.kind.rough:
            for box, joints, overlaps in zip(own.boxes, own.joints, same * (taught.classes == PERSON)):
                if overlaps.max(initial=0) > 0.5:
                    points = np.r_[
                        taught.boxes[overlaps.argmax()].reshape(2, 2), joints[joints[:, 2] > 0, :2]
                    ]
                    box[:] = *points.min(0), *points.max(0)
        return own.joined(taught.only(same.max(0, initial=0) < 0.45))

    @cached_property
    def poses(self) -> Labels:
        return labels.read(self.path.with_suffix(POSES), *self.size)

    def warp(self, new_from_photo: np.ndarray, size: tuple[int, int], outside: int) -> np.ndarray:
        """`new_from_photo` is 2x3, for coordinates in which a pixel's centre is at 0.5."""
        shrink = 1 / np.sqrt(abs(np.linalg.det(new_from_photo[:, :2])))
        halvings = int(np.clip(np.log2(shrink) + 0.3, 0, 3))
        linear = new_from_photo[:, :2] * 2**halvings
        matrix = np.c_[linear, new_from_photo[:, 2] + linear.sum(1) / 2 - 0.5]
        return cv2.warpAffine(self.level(halvings), matrix, size, borderValue=(outside,) * 3)


@cache
def photos_of(folder: Path) -> list[Photo]:
    kind = KINDS[folder.name]
    paths = labels.photos_in(folder)
    return [Photo(p, kind) for p in paths if not kind.needs_teachers or p.with_suffix(TEACHERS).exists()]


class Photos:
    """Draws from those folders of `kinds` that are in `root`."""

    def __init__(self, root: Path, kinds: Collection[str] = KINDS) -> None:
        self.root = root
        self.folders = {name: photos_of(root / name) for name in kinds if (root / name).is_dir()}
        self.folders = {name: photos for name, photos in self.folders.items() if photos}
        if not self.folders:
            raise SystemExit(f"{root}: expected labelled photos in one of the folders {', '.join(kinds)}")

    def load(self) -> None:
        """Reads them all now, so that processes which are forked later share the pixels."""
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda photo: photo.level(1), self.all()))

    def all(self) -> list[Photo]:
        return [photo for folder in self.folders.values() for photo in folder]

    def draw(self, *among: str) -> Photo:
        names = [name for name in among if name in self.folders] or list(self.folders)
        [name] = random.choices(names, [KINDS[name].share for name in names])
        return random.choice(self.folders[name])
