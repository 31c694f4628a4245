"""Overlaps of boxes (x1, y1, x2, y2) in arrays or tensors, pair by pair, with broadcasting."""

from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

Boxes = TypeVar("Boxes", np.ndarray, Tensor)


def area_between(first: Boxes, last: Boxes) -> Boxes:
    sides = (last - first).clip(0)
    return sides[..., 0] * sides[..., 1]


def area(boxes: Boxes) -> Boxes:
    return area_between(boxes[..., :2], boxes[..., 2:4])


def shared_area(a: Boxes, b: Boxes) -> Boxes:
    return area_between(a[..., :2].clip(b[..., :2], None), a[..., 2:4].clip(None, b[..., 2:4]))


def iou(a: Boxes, b: Boxes) -> Boxes:
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared + 1e-3)


def coverage(a: Boxes, b: Boxes) -> Boxes:
    """The share of `a` that lies in `b`."""
    return shared_area(a, b) / (area(a) + 1e-3)


def giou_loss(a: Tensor, b: Tensor) -> Tensor:
    """Rezatofighi et al., 2019."""
    shared = shared_area(a, b)
    union = area(a) + area(b) - shared + 1e-3
    hull = area_between(torch.minimum(a[..., :2], b[..., :2]), torch.maximum(a[..., 2:], b[..., 2:])) + 1e-3
    return 2 - shared / union - union / hull
