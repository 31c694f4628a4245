"""The pose network, and its training: to draw the labelled joints on distorted crops."""

import random

import cv2
import numpy as np
from torch import Tensor, nn
from torch.nn import functional

from . import coco
from .augment import chance, degrade, log_uniform, turn
from .cutouts import posed, read_cutouts
from .labels import PERSON
from .network import Body, convolution, head
from .photos import Photo, Photos
from .runtime import Model, estimate_pose
from .train import Batch, Task

CROP = np.array([96, 128])
STRIDE = 4
SIGMA = 4.5  # of a peak, in crop pixels
WIDTHS = (48, 64, 96)
SURE_JOINT = 0.85  # TinyPose's peak on a joint in plain sight


class Poser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = Body(WIDTHS, first_stride=1)
        self.tower = convolution(WIDTHS[0], WIDTHS[0])
        self.head = head(WIDTHS[0], coco.JOINTS, bias=-5)

    def logits(self, crops: Tensor) -> Tensor:
        return self.head(self.tower(self.body(crops)[0]))

    def forward(self, crops: Tensor) -> Tensor:
        return self.logits(crops).sigmoid()


def heatmaps(joints: np.ndarray) -> np.ndarray:
    across, down = (
        np.exp(-np.square(np.arange(STRIDE / 2, CROP[axis], STRIDE) - joints[:, axis, None]) / (2 * SIGMA**2))
        for axis in (0, 1)
    )
    return (joints[:, 2, None, None] * down[:, :, None] * across[:, None]).astype(np.float32)


def crop_from_photo(box: np.ndarray, quarters: int, size: np.ndarray) -> np.ndarray:
    """The product's crop: the box with a margin, turned back by so many quarters and widened to `size`."""
    linear = turn(-90 * quarters)
    linear /= coco.CROP_MARGIN * (np.abs(linear) @ (box[2:] - box[:2]) / size).max()
    return np.c_[linear, size / 2 - linear @ (box[:2] + box[2:]) / 2]


class PoseTask(Task):
    output = "heatmaps"
    free_axes = (("input", 0, "people"), ("heatmaps", 0, "people"))
    batch = 32
    learning_rate = 2e-4

    def __init__(self, photos: Photos, teacher: Model) -> None:
        self.photos, self.teacher = photos, teacher
        self.occluders = read_cutouts(photos.root / "cutouts") + read_cutouts(photos.root / "stamps")
        self.completed: dict[tuple[Photo, int], np.ndarray] = {}
        self.network: Poser = Poser()

    def joints_of(self, photo: Photo, index: int) -> np.ndarray:
        """Those that are labelled, and the teacher's for the rest, seen upright."""
        if (photo, index) not in self.completed:
            box, truth = photo.labels.boxes[index], photo.labels.joints[index]
            matrix = crop_from_photo(box, round((coco.lean(truth) or 0) / 90), 2 * CROP)
            guess = estimate_pose(self.teacher, photo.warp(matrix, tuple(2 * CROP), 0))
            points = np.c_[guess[:, :2], np.ones(coco.JOINTS)] @ cv2.invertAffineTransform(matrix).T
            guess = np.c_[points, (guess[:, 2] / SURE_JOINT).clip(0, 1)]
            self.completed[photo, index] = np.where(truth[:, 2:] > 0, truth, guess)
        return self.completed[photo, index]

    def draw_person(self) -> tuple[Photo, int]:
        """Someone with labelled joints. Those in a photo of several are drawn about as often as any other."""
        while True:
            photo = self.photos.draw("coco", "coco-small", "lsp")
            labelled = np.flatnonzero(photo.labels.joints[..., 2].any(1) & (photo.labels.classes == PERSON))
            if chance(len(labelled) / 4):
                return photo, random.choice(labelled)

    def example(self) -> tuple[np.ndarray, np.ndarray]:
        photo, index = self.draw_person()
        joints = self.joints_of(photo, index)
        # The product turns a crop to the nearest quarter, but now and then to the wrong one.
        tilt = (coco.lean(joints) or 0) / 90
        quarters = random.randrange(4) if chance(0.05) else round(tilt + random.gauss(0, 0.15))
        mirrored = chance(0.5)
        change = (
            turn(random.uniform(-35, 35) * chance(0.4)) * (-1 if mirrored else 1, 1) * log_uniform(0.8, 1.25)
        )
        matrix = change @ crop_from_photo(photo.labels.boxes[index], quarters, CROP)
        matrix[:, 2] += CROP / 2 - change @ CROP / 2 + np.random.normal(0, 4, 2)
        picture = photo.warp(matrix, tuple(CROP), random.choice((0, coco.PADDING)))
        if self.occluders and chance(0.25):
            other = posed(random.choice(self.occluders), random.uniform(40, 110), random.uniform(-20, 20))
            shift = np.array([random.choice((-1, 1)) * random.uniform(20, 48), random.uniform(-20, 50)])
            place = np.c_[np.eye(2), (CROP - other.shape[1::-1]) / 2 + shift]
            layer = cv2.warpAffine(other, place, tuple(CROP))
            picture = np.where(layer[..., 3:] > 127, layer[..., :3], picture)
        joints = joints[coco.MIRRORED_JOINTS] if mirrored else joints
        return degrade(picture, 4), heatmaps(
            np.c_[joints[:, :2] @ matrix[:, :2].T + matrix[:, 2], joints[:, 2]]
        )

    def examples(self, count: int) -> Batch:
        pictures, targets = zip(*(self.example() for _ in range(count)), strict=True)
        return np.stack(pictures), np.stack(targets)

    def loss(self, pictures: Tensor, targets: Tensor) -> Tensor:
        return 100 * functional.binary_cross_entropy_with_logits(
            self.network.logits(pictures).float(), targets
        )
