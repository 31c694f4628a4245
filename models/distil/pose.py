"""The pose network, and its lesson: to draw the labelled joints on distorted crops."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import coco
from .augment import chance, degrade, log_uniform, normalise, overlap, uniform
from .network import Body, convolution, head
from .people import People, frame
from .photos import Photos, pixel_centres
from .train import Lesson

CROP = (96, 128)
STRIDE = 4
SIGMA = 4.5  # of a peak, in crop pixels
WIDTHS = (48, 64, 96)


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


class PoseLesson(Lesson):
    output = "heatmaps"
    free_axes = (("input", 0, "people"), ("heatmaps", 0, "people"))

    def __init__(self, photos: Photos, people: People) -> None:
        super().__init__()
        self.photos, self.people = photos, people
        self.student: Poser = Poser()
        # A skeleton that the teacher was unsure of is seldom drawn.
        self.weights = photos.weights[people.photo].sqrt() * people.joints[..., 2].mean(1) + 1e-12

    def examples(self, count: int) -> tuple[Tensor, list[Tensor]]:
        drawn = self.weights.multinomial(count, replacement=True)
        photo, boxes, joints = (column[drawn] for column in self.people)
        centre, step = frame(boxes, CROP)
        centre = centre + step[:, None] * 5 * torch.randn(count, 2)
        step = (step * log_uniform(0.75, 1.3, count))[:, None, None]
        angle = uniform(-0.7, 0.7, count) * chance(0.5, count)
        mirrored = chance(0.5, count)
        sign, cos, sin = torch.where(mirrored, -1, 1), angle.cos(), angle.sin()
        turn = torch.stack([sign * cos, sign * sin, -sin, cos], 1).view(count, 2, 2)

        half = torch.tensor(CROP) / 2
        outside = coco.PADDING * chance(0.5, count, 1, 1, 1)
        crops = self.photos.warp(photo, centre, step * turn, pixel_centres(*CROP) - half, outside)

        joints = joints[:, coco.MIRRORED_JOINTS].where(mirrored[:, None, None], joints)
        points = (joints[..., :2] - centre[:, None]) @ turn.mT / step + half
        cells = STRIDE * pixel_centres(CROP[0] // STRIDE, CROP[1] // STRIDE)
        squared = (cells - points[:, :, None, None]).square().sum(-1)
        heatmaps = joints[..., 2, None, None] * torch.exp(-squared / (2 * SIGMA**2))
        return normalise(degrade(overlap(crops, 0.4), coarsest=4)), [heatmaps]

    def loss(self, pictures: Tensor, targets: list[Tensor]) -> Tensor:
        return 100 * functional.binary_cross_entropy_with_logits(self.student.logits(pictures), targets[0])
