"""The pose network, and its training: to draw the labelled joints on distorted crops."""

import random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import coco
from .augment import chance, compress, log_uniform, turn
from .cameras import degrade
from .crowds import lay, overlap
from .cutouts import posed, read_cutouts
from .network import Body, convolution, head, mobile_stages
from .photos import Photo, Photos
from .task import Batch, Task

KINDS = ("coco", "coco-small", "stanford", "lsp")
CROP, LARGE_CROP = np.array([96, 128]), np.array([144, 192])
LARGE_SHARE = 0.22  # of the steps
STRIDE = 4
SIGMA = 4.5  # of a peak, in the smaller crop's pixels
WIDTHS = (48, 64, 96)


class Poser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = Body(mobile_stages(first_stride=1), WIDTHS)
        self.tower = convolution(WIDTHS[0], WIDTHS[0])
        self.head = head(WIDTHS[0], coco.JOINTS, bias=-5)

    def logits(self, crops: Tensor) -> Tensor:
        features = self.tower(self.body(crops)[0])
        with torch.autocast(crops.device.type, enabled=False):
            return self.head(features.float())

    def forward(self, crops: Tensor) -> Tensor:
        return self.logits(crops).sigmoid()


def heatmaps(joints: Tensor, size: np.ndarray) -> Tensor:
    """From joints [N, 17, 3] in fractions of a crop of that size."""
    sigma = SIGMA * (size[0] / CROP[0]) ** 0.5
    centres = (torch.arange(STRIDE / 2, side, STRIDE, device=joints.device) for side in size.tolist())
    across, down = (
        (-((cells - joints[..., axis, None] * size[axis]) ** 2) / (2 * sigma**2)).exp()
        for axis, cells in enumerate(centres)
    )
    return joints[..., 2, None, None] * down[..., None] * across[..., None, :]


def cover(pictures: Tensor, share: float) -> Tensor:
    """Hides a patch of some, behind a piece of another picture."""
    middle, reach = torch.rand(2, 2, len(pictures), 1, device=pictures.device)
    rows, columns = (
        (torch.linspace(0, 1, side, device=pictures.device) - middle[axis]).abs() < 0.05 + 0.17 * reach[axis]
        for axis, side in enumerate(pictures.shape[2:])
    )
    hidden = (rows & (torch.rand_like(middle[0]) < share))[:, None, :, None] & columns[:, None, None]
    return pictures.roll(1, 0).flip(2).where(hidden, pictures)


class PoseTask(Task):
    output = "heatmaps"
    free_axes = (
        *(("input", axis, name) for axis, name in ((0, "people"), (2, "height"), (3, "width"))),
        *(("heatmaps", axis, name) for axis, name in ((0, "people"), (2, "rows"), (3, "columns"))),
    )
    batch, gpu_batch = 32, 320
    learning_rate, gpu_learning_rate = 2e-4, 1.8e-3

    def __init__(self, photos: Photos) -> None:
        super().__init__(photos)
        self.occluders = read_cutouts(photos.root / "cutouts") + read_cutouts(photos.root / "stamps")
        self.network: Poser = Poser()

    def draw_person(self) -> tuple[Photo, int]:
        """Those in a photo of several are drawn about as often as any other."""
        for _ in range(10000):
            photo = self.photos.draw()
            boxes = photo.poses.boxes
            if chance(len(boxes) / 3):
                index = random.randrange(len(boxes))
                if chance((boxes[index, 2:] - boxes[index, :2]).max() / 80):  # A blur teaches little.
                    return photo, index
        raise SystemExit(f"{self.photos.root}: no photo has poses yet; `label-poses` adds them")

    def example(self) -> tuple[np.ndarray, np.ndarray]:
        photo, index = self.draw_person()
        box, joints = photo.poses.boxes[index].copy(), photo.poses.joints[index]
        if chance(0.12) and joints[:13, 2].all() and joints[0, 1] < joints[11, 1]:  # a closer shot
            box[3] = random.uniform(joints[5:13, 1].mean(), box[3]) + 2
        # The product turns a crop to the nearest quarter, but now and then to the wrong one.
        tilt = (coco.lean(joints) or 0) / 90
        quarters = random.randrange(4) if chance(0.04) else round(tilt * chance(0.7) + random.gauss(0, 0.15))
        squash = log_uniform(0.65, 0.9) if chance(0.1) else log_uniform(0.88, 1.14)
        change = turn(random.uniform(-45, 45) * chance(0.45)) * (squash**-0.5, squash**0.5)
        change *= log_uniform(0.75, 1.3)
        matrix = change @ coco.crop_from_photo(box, quarters, LARGE_CROP)
        matrix[:, 2] += LARGE_CROP / 2 - change @ LARGE_CROP / 2 + np.random.normal(0, 6, 2)
        picture = photo.warp(matrix, tuple(LARGE_CROP), random.choice((0, coco.PADDING)))
        if self.occluders and chance(0.2):
            other = posed(random.choice(self.occluders), random.uniform(60, 165), random.uniform(-20, 20))
            shift = np.array([random.choice((-1, 1)) * random.uniform(30, 70), random.uniform(-30, 75)])
            behind, shown = overlap(
                picture, other, ((LARGE_CROP - other.shape[1::-1]) / 2 + shift).astype(int)
            )
            if behind.size:
                lay(behind, shown[..., :3], shown[..., 3])
        if chance(0.1):  # someone far away
            share = log_uniform(0.2, 0.6)
            small = cv2.resize(picture, None, None, share, share, cv2.INTER_AREA)
            picture = cv2.resize(compress(small) if chance(0.4) else small, tuple(LARGE_CROP))
        points = (joints[:, :2] @ matrix[:, :2].T + matrix[:, 2]) / LARGE_CROP
        return picture, np.c_[points, joints[:, 2]].astype(np.float32)

    def vary(self, pictures: Tensor, labels: Tensor) -> Batch:
        """On a GPU there is time to learn both sizes of crop. The larger come in half batches."""
        mirrored = labels[:, coco.MIRRORED_JOINTS].clone()
        mirrored[..., 0] = 1 - mirrored[..., 0]
        mirror = torch.rand(len(labels), 1, 1, device=labels.device) < 0.5
        pictures, joints = pictures.flip(3).where(mirror[..., None], pictures), mirrored.where(mirror, labels)
        if self.device.type != "cpu" and chance(LARGE_SHARE):
            size, pictures, joints = LARGE_CROP, pictures[::2], joints[::2]
        else:
            size = CROP
            pictures = functional.interpolate(pictures.float(), size[::-1].tolist(), mode="bilinear")
        return degrade(cover(pictures, 0.45 * self.harshness), 0.7 * self.harshness, 4), heatmaps(
            joints, size
        )

    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor:
        return 100 * functional.binary_cross_entropy_with_logits(self.network.logits(inputs), targets)
