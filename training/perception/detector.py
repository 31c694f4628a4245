"""The person detector, and its large twin, which is too slow to ship but teaches it."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .network import Body, Residual, convolution, detr_stages, head, mobile_stages

STRIDES = (8, 16, 32, 64)
WIDTHS, TEACHER_WIDTHS = (64, 96, 128, 96), (128, 192, 256, 192)
OVERHANG = 4  # How far a cell may lie outside its box, in pixels. The narrowest people have none inside.


class Cells(NamedTuple):
    boxes: Tensor  # [B, N, 4]
    logits: Tensor  # [B, N]
    places: Tensor  # [N, 3]: corner and stride
    maps: list[Tensor]  # of the pyramid, finest first


class Detector(nn.Module):
    def __init__(self, body: Body, widths: Sequence[int]) -> None:
        super().__init__()
        self.body = body
        self.coarsest = nn.Sequential(convolution(widths[2], widths[3], stride=2), Residual(widths[3]))
        self.towers = nn.ModuleList(convolution(width, widths[0]) for width in widths)
        self.heads = nn.ModuleList(head(widths[0], 5, bias=0) for _ in widths)
        # Only for training: from its own maps, it guesses the teacher's.
        self.imitators = nn.ModuleList(nn.Linear(a, b) for a, b in zip(widths[:3], TEACHER_WIDTHS))

    @staticmethod
    def small() -> "Detector":
        return Detector(Body(mobile_stages(first_stride=2), WIDTHS[:3]), WIDTHS)

    @staticmethod
    def teacher() -> "Detector":
        return Detector(Body(detr_stages(), TEACHER_WIDTHS[:3]), TEACHER_WIDTHS)

    def cells(self, pictures: Tensor) -> Cells:
        maps = self.body(pictures)
        levels, all_maps = [], [*maps, self.coarsest(maps[-1])]
        for features, tower, last, stride in zip(all_maps, self.towers, self.heads, STRIDES, strict=True):
            features = tower(features)
            with torch.autocast(pictures.device.type, enabled=False):
                raw = last(features.float())
            reach = 2 * stride * functional.softplus(raw[:, 1:]) - OVERHANG
            ones = torch.ones_like(raw[:1, :1])
            corners = stride * (torch.cat([ones.cumsum(3), ones.cumsum(2)], 1) - 1)
            boxes = torch.cat([corners - reach[:, :2], corners + reach[:, 2:]], 1)
            levels.append((boxes, raw[:, :1] - 3, torch.cat([corners, stride * ones], 1)))
        boxes, logits, places = (
            torch.cat([x.flatten(2) for x in xs], 2).transpose(1, 2) for xs in zip(*levels)
        )
        return Cells(boxes, logits[..., 0], places[0], maps)

    def forward(self, pictures: Tensor) -> Tensor:
        cells = self.cells(pictures)
        return torch.cat([cells.boxes, cells.logits.sigmoid()[..., None]], 2).view(1, -1, 5)
