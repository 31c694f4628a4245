"""Random changes to batches of RGB pictures, [B, 3, H, W] from 0 to 255."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from . import coco
from .photos import pixel_centres


def uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high)


def log_uniform(low: float, high: float, *shape: int) -> Tensor:
    return uniform(math.log(low), math.log(high), *shape).exp()


def chance(probability: float, *shape: int) -> Tensor:
    return torch.rand(shape) < probability


def normalise(pictures: Tensor) -> Tensor:
    mean, deviation = torch.tensor([coco.MEAN, coco.DEVIATION])[..., None, None]
    return ((pictures - mean) / deviation).contiguous(memory_format=torch.channels_last)


def overlap(pictures: Tensor, probability: float) -> Tensor:
    """Pastes an upright oval from the middle of another picture to one side, like a passer-by."""
    count, _, height, width = pictures.shape
    grid = 2 * pixel_centres(width, height) / torch.tensor([width, height]) - 1
    side = torch.where(chance(0.5, count), 1, -1)
    centre = torch.stack([side * uniform(0.25, 0.9, count), uniform(-0.3, 0.8, count)], 1)
    radii = torch.stack([uniform(0.2, 0.45, count), uniform(0.3, 0.9, count)], 1)
    shifted = grid - centre[:, None, None]
    cover = (8 * (1 - (shifted / radii[:, None, None]).norm(dim=-1))).clamp(0, 1)
    others = functional.grid_sample(pictures.roll(1, 0), shifted, align_corners=False)
    return pictures.lerp(others, cover[:, None] * chance(probability, count, 1, 1, 1))


def degrade(pictures: Tensor, coarsest: float) -> Tensor:
    """Imitates a cheap camera: colours are off, and some pictures have up to `coarsest` times less detail."""
    each = (len(pictures), 1, 1, 1)
    shrink = coarsest ** -torch.rand((), device="cpu").item()
    small = functional.interpolate(pictures, scale_factor=shrink, mode="bilinear")
    blurred = functional.interpolate(small, pictures.shape[2:], mode="bilinear")
    pictures = blurred.where(chance(0.35, *each), pictures)
    saturation = log_uniform(0.5, 1.5, *each) * chance(0.93, *each)
    pictures = pictures.mean(1, keepdim=True).lerp(pictures, saturation)
    pictures = (pictures - 114) * log_uniform(0.65, 1.3, *each) + 114
    gain = log_uniform(0.65, 1.3, *each) * log_uniform(0.9, 1.1, len(pictures), 3, 1, 1)
    noise = torch.randn_like(pictures) * uniform(-6, 6, *each).relu()
    return noise.addcmul(pictures, gain).clamp(0, 255)
