"""The person detector, and its lesson: to match RTMDet cell by cell on mosaics of photos."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import coco
from .augment import chance, degrade, log_uniform, normalise, overlap, uniform
from .network import Body, Residual, convolution, head
from .photos import Photos, pixel_centres
from .teacher import Teacher
from .train import Lesson

STRIDES = (8, 16, 32, 64)
WIDTHS = (64, 96, 128, 96)
CANVAS = 640
SMALLEST_TILE = 64
GIANT = 300  # RTMDet sees people longer than this, in pixels, as several parts.


class Level(NamedTuple):
    """What a detector says at one stride. Each tensor is [B, C, H, W]."""

    logits: Tensor
    reach: Tensor  # pixels from the cell's corner to the box's left, top, right and bottom
    features: Tensor

    def rows(self, stride: int) -> Tensor:
        """[B, H * W, 5] of x1, y1, x2, y2, score."""
        ones = torch.ones_like(self.logits)
        corners = stride * (torch.cat([ones.cumsum(3), ones.cumsum(2)], 1) - 1)
        columns = [corners - self.reach[:, :2], corners + self.reach[:, 2:], self.logits.sigmoid()]
        return torch.cat(columns, 1).flatten(2).transpose(1, 2)


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = Body(WIDTHS[:3], first_stride=2)
        self.coarsest = nn.Sequential(convolution(WIDTHS[2], WIDTHS[3], stride=2), Residual(WIDTHS[3]))
        self.towers = nn.ModuleList(convolution(width, 64) for width in WIDTHS)
        self.heads = nn.ModuleList(head(64, 5, bias=0) for _ in WIDTHS)

    def levels(self, pictures: Tensor) -> list[Level]:
        maps = self.body(pictures)
        maps.append(self.coarsest(maps[-1]))
        levels = []
        for features, tower, last, stride in zip(maps, self.towers, self.heads, STRIDES, strict=True):
            raw = last(tower(features)).float()
            levels.append(Level(raw[:, :1] - 3, 2 * stride * functional.softplus(raw[:, 1:]), features))
        return levels

    def forward(self, pictures: Tensor) -> Tensor:
        levels = zip(self.levels(pictures), STRIDES, strict=True)
        return torch.cat([level.rows(stride) for level, stride in levels], 1).view(1, -1, 5)


class RtmDet:
    """The teacher, cut before it decodes its three levels."""

    TENSORS = (
        *("y", "y.4", "onnx::Conv_1085"),
        *("y.8", "y.12", "onnx::Conv_1093"),
        *("y.16", "y.20", "onnx::Conv_1101"),
    )

    def __init__(self, path: Path) -> None:
        self.graph = Teacher(path, self.TENSORS)

    def levels(self, pictures: Tensor, shrink: int = 1) -> list[Level]:
        found = self.graph(normalise(functional.avg_pool2d(pictures, shrink)).flip(1))
        return [Level(found[i], shrink * found[i + 1].relu(), found[i + 2]) for i in (0, 3, 6)]

    def targets(self, pictures: Tensor) -> list[Level]:
        """The student's four levels. The coarse two come from a half-size picture, where giants are whole."""
        full, half = self.levels(pictures), self.levels(pictures, shrink=2)
        rows = half[2].rows(STRIDES[3])
        giants = (rows[..., 4] > 0.4) & ((rows[..., 2:4] - rows[..., :2]).amax(-1) > GIANT)
        fine = []
        for level, stride in zip(full[:2], STRIDES[:2], strict=True):
            # Within a giant's box, a small person has to show at half size too, or is a part of the giant.
            at = torch.arange(0, CANVAS, stride)
            in_x, in_y = ((rows[..., i, None] < at) & (at < rows[..., i + 2, None]) for i in (0, 1))
            within = ((in_y & giants[..., None]).float().mT @ in_x.float())[:, None] > 0
            witness = functional.interpolate(half[0].logits, len(at))
            fine.append(level._replace(logits=level.logits.minimum(witness).where(within, level.logits)))
        return fine + half[1:]


def mosaics(photos: Photos, count: int) -> Tensor:
    """Grids of photos, from a hundred small ones to a single one that overflows the canvas."""
    across = CANVAS // SMALLEST_TILE + 1
    tiles = (count, across * across)
    tile = log_uniform(SMALLEST_TILE, 1.2 * CANVAS, count, 1, 1) * log_uniform(1, 1.3, count, 1, 2)
    photo = photos.weights.multinomial(count * across * across, replacement=True).view(tiles)
    size = photos.sizes[photo]
    step = (size / tile).prod(-1, keepdim=True).sqrt() * log_uniform(0.65, 1.3, *tiles, 1)
    centre = size / 2 + (size - step * tile) * uniform(-0.5, 0.5, *tiles, 2)
    mirror = functional.pad(torch.where(chance(0.5, *tiles, 1), -1, 1), (0, 1), value=1)
    span = step * tile * mirror * log_uniform(0.88, 1.13, *tiles, 2)

    shift = uniform(0, 1, count, 1, 2) * (-CANVAS % tile)
    place = (pixel_centres(CANVAS, CANVAS) + shift[:, None]) / tile[:, None]
    column, row = place.long().unbind(-1)
    which = torch.arange(count)[:, None, None], row * across + column
    points = centre[which] + (place.frac() - 0.5) * span[which]
    return photos.sample(photo[which], points, step[..., 0][which], coco.PADDING)


def giou_loss(a: Tensor, b: Tensor) -> Tensor:
    """For boxes given as their reach from one point."""

    def area(reach: Tensor) -> Tensor:
        return (reach[:, :1] + reach[:, 2:3]) * (reach[:, 1:2] + reach[:, 3:]) + 1e-3

    shared = area(a.minimum(b))
    union = area(a) + area(b) - shared
    return 2 - shared / union - union / area(a.maximum(b))


class DetectorLesson(Lesson):
    output = "dets"
    free_axes = (("input", 2, "height"), ("input", 3, "width"), ("dets", 1, "cells"))

    def __init__(self, photos: Photos, teacher: RtmDet) -> None:
        super().__init__()
        self.photos, self.teacher = photos, teacher
        self.student: Detector = Detector()
        self.hints = nn.ModuleList(nn.Conv2d(width, 64, 1) for width in WIDTHS)

    def examples(self, count: int) -> tuple[Tensor, list[Tensor]]:
        pictures = overlap(mosaics(self.photos, count), 0.2)
        targets = [tensor for level in self.teacher.targets(pictures) for tensor in level]
        return normalise(degrade(pictures, coarsest=2)), targets

    def loss(self, pictures: Tensor, targets: list[Tensor]) -> Tensor:
        errors, people, hints = torch.zeros(len(pictures)), torch.ones(len(pictures)), torch.zeros(())
        for i, said in enumerate(self.student.levels(pictures)):
            wanted = Level(*targets[3 * i : 3 * i + 3])
            score = wanted.logits.sigmoid()
            ours, least = (
                functional.binary_cross_entropy_with_logits(level.logits, score, reduction="none")
                for level in (said, wanted)
            )
            errors += (ours - least + 2 * score**2 * giou_loss(said.reach, wanted.reach)).sum((1, 2, 3))
            people += (score**2).sum((1, 2, 3))
            standardised = functional.batch_norm(wanted.features, None, None, training=True)
            hints += functional.mse_loss(self.hints[i](said.features), standardised) / len(STRIDES)
        # A crowd counts for more than a lone person, but not in proportion.
        return (errors / people.sqrt()).sum() / people.sqrt().sum() + 0.25 * hints
