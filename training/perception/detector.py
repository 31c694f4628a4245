"""The person detector, and its training: RTMDet's dynamic assignment and losses, on mosaics."""

import random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import box_iou, generalized_box_iou_loss

from .labels import PERSON, UNSURE
from .network import Body, Residual, convolution, head
from .photos import Photos
from .scenes import Scenes
from .train import Batch, Task

STRIDES = (8, 16, 32, 64)
WIDTHS = (64, 96, 128, 96)
SIDES = (320, 320, 320, 448, 448, 576)  # Small canvases show the most people for their cost.
OVERHANG = 4  # How far a cell may lie outside its box, in pixels. The narrowest people have none inside.
CANDIDATES = 13


class Detector(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = Body(WIDTHS[:3], first_stride=2)
        self.coarsest = nn.Sequential(convolution(WIDTHS[2], WIDTHS[3], stride=2), Residual(WIDTHS[3]))
        self.towers = nn.ModuleList(convolution(width, 64) for width in WIDTHS)
        self.heads = nn.ModuleList(head(64, 5, bias=0) for _ in WIDTHS)

    def cells(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each cell's box [B, N, 4], logit [B, N, 1], and corner and stride [B, N, 3]."""
        maps = self.body(pictures)
        maps.append(self.coarsest(maps[-1]))
        levels = []
        for features, tower, last, stride in zip(maps, self.towers, self.heads, STRIDES, strict=True):
            features = tower(features)
            with torch.autocast(pictures.device.type, enabled=False):
                raw = last(features.float())
            reach = 2 * stride * functional.softplus(raw[:, 1:]) - OVERHANG
            ones = torch.ones_like(raw[:, :1])
            corners = stride * (torch.cat([ones.cumsum(3), ones.cumsum(2)], 1) - 1)
            boxes = torch.cat([corners - reach[:, :2], corners + reach[:, 2:]], 1)
            levels.append((boxes, raw[:, :1] - 3, torch.cat([corners, stride * ones], 1)))
        boxes, logits, places = (
            torch.cat([x.flatten(2) for x in xs], 2).transpose(1, 2) for xs in zip(*levels)
        )
        return boxes, logits, places

    def forward(self, pictures: Tensor) -> Tensor:
        boxes, logits, _ = self.cells(pictures)
        return torch.cat([boxes, logits.sigmoid()], 2).view(1, -1, 5)


def inside(points: Tensor, boxes: Tensor, margin: float) -> Tensor:
    """[points, boxes]"""
    return ((points[:, None] >= boxes[:, :2] - margin) & (points[:, None] <= boxes[:, 2:] + margin)).all(-1)


def quality_focal_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return entropy * (logits.sigmoid() - wanted).square()


@torch.no_grad()
def assign(boxes: Tensor, logits: Tensor, places: Tensor, people: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The cells that answer for someone, whom, and their IoU. Well-fitted people get more cells."""
    within = inside(places[:, :2], people, OVERHANG)
    [cells] = within.any(1).nonzero(as_tuple=True)
    if not len(cells):
        return cells, cells, logits[:0]
    overlaps = box_iou(boxes[cells], people).nan_to_num().clamp(0, 1)
    centres = (people[:, :2] + people[:, 2:]) / 2
    distance = torch.cdist(places[cells, :2], centres) / places[cells, 2:]
    cost = quality_focal_loss(logits[cells, None].expand_as(overlaps), overlaps)
    cost += 10 ** (distance - 3).clamp(max=6) - 3 * (overlaps + 1e-4).log() + 1e8 * ~within[cells]
    count = min(CANDIDATES, len(cells))
    quota = overlaps.topk(count, 0).values.sum(0).floor().clamp(min=1)
    chosen = (cost <= cost.topk(count, 0, largest=False).values.gather(0, quota.long()[None] - 1)) & (
        cost < 1e8
    )
    [rows] = chosen.any(1).nonzero(as_tuple=True)
    whom = cost.where(chosen, torch.inf)[rows].argmin(1)
    return cells[rows], whom, overlaps[rows, whom]


class DetectorTask(Task):
    output = "dets"
    free_axes = (("input", 2, "height"), ("input", 3, "width"), ("dets", 1, "cells"))
    batch = 8
    learning_rate = 1.6e-4

    def __init__(self, photos: Photos) -> None:
        self.scenes = Scenes(photos)
        self.network: Detector = Detector()

    def examples(self, count: int) -> Batch:
        """As many pixels as `count` of the smallest canvases have."""
        side = random.choice(SIDES)
        mosaics = [
            self.scenes.mosaic(side) for _ in range(int(np.ceil(count * (SIDES[0] / side) ** 2 - 0.1)))
        ]
        rows = [
            np.c_[np.full(len(found.boxes), i), found.classes, found.boxes]
            for i, (_, found) in enumerate(mosaics)
        ]
        return np.stack([picture for picture, _ in mosaics]), np.concatenate(rows).astype(np.float32)

    def loss(self, pictures: Tensor, targets: Tensor) -> Tensor:
        all_boxes, all_logits, all_places = self.network.cells(pictures)
        total, weight = pictures.new_zeros(()), pictures.new_ones(())
        with torch.autocast(pictures.device.type, enabled=False):
            for i, (boxes, logits, places) in enumerate(zip(all_boxes, all_logits[..., 0], all_places)):
                people, unsure = (
                    targets[(targets[:, 0] == i) & (targets[:, 1] == c), 2:] for c in (PERSON, UNSURE)
                )
                cells, whom, quality = assign(boxes, logits, places, people)
                wanted = torch.zeros_like(logits).index_put((cells,), quality)
                counts = (box_iou(boxes.detach(), unsure) < 0.35).all(1)
                counts[cells] = True
                misfit = generalized_box_iou_loss(boxes[cells], people[whom])
                # A crowd counts for more than a lone person, but not in proportion.
                share = (8 / max(len(people), 8)) ** 0.5
                errors = (quality_focal_loss(logits, wanted) * counts).sum()
                total = total + share * (errors + 2 * (quality.clamp(min=0.2) * misfit).sum())
                weight = weight + share * quality.sum()
        return total / weight
