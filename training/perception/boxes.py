"""Overlaps of boxes (x1, y1, x2, y2) in tensors, pair by pair, with broadcasting."""

import torch
from torch import Tensor


def area(boxes: Tensor) -> Tensor:
    sides = (boxes[..., 2:] - boxes[..., :2]).clamp(min=0)
    return sides[..., 0] * sides[..., 1]


def shared_area(a: Tensor, b: Tensor) -> Tensor:
    return area(torch.cat([a[..., :2].maximum(b[..., :2]), a[..., 2:].minimum(b[..., 2:])], -1))


def iou(a: Tensor, b: Tensor) -> Tensor:
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared + 1e-3)


def coverage(a: Tensor, b: Tensor) -> Tensor:
    """The share of `a` that lies in `b`."""
    return shared_area(a, b) / (area(a) + 1e-3)


def giou_loss(a: Tensor, b: Tensor) -> Tensor:
    """Rezatofighi et al., 2019."""
    shared = shared_area(a, b)
    union = area(a) + area(b) - shared + 1e-3
    hull = area(torch.cat([a[..., :2].minimum(b[..., :2]), a[..., 2:].maximum(b[..., 2:])], -1)) + 1e-3
    return 2 - shared / union - union / hull
