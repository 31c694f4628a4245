"""Random changes to a batch of pictures, in imitation of the cameras that no data set here shows."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import coco
from .augment import chance, log_uniform


def blur(pictures: Tensor, coarsest: float) -> Tensor:
    """A soft lens or, where the two directions differ, motion."""
    sigmas = [log_uniform(1.2, coarsest) / 2.5] * 2
    if chance(0.3):
        sigmas[chance(0.3)] = 0.3
    taps = torch.arange(-3, 4, device=pictures.device)
    down, across = ((-(taps**2) / (2 * sigma**2)).softmax(0) for sigma in sigmas)
    kernel = (down[:, None] * across).expand(3, 1, -1, -1).contiguous()
    return functional.conv2d(functional.pad(pictures, (3,) * 4, "replicate"), kernel, groups=3)


def degrade(pictures: Tensor, harshness: float, coarsest: float = 3) -> Tensor:
    """From RGB bytes [N, 3, H, W] to a network's input.

    Most pictures are only a little off. Some become night, haze, glare, infrared or a negative.
    """
    x = pictures.contiguous() / 255

    def uniform(low: float, high: float, channels: int = 1) -> Tensor:
        return x.new_empty(len(x), channels, 1, 1).uniform_(low, high)

    def factor(low: float, high: float, channels: int = 1) -> Tensor:
        return uniform(math.log(low), math.log(high), channels).exp()

    def some(share: float) -> Tensor:
        return uniform(0, 1) < harshness * share

    negative, night = some(0.015), some(0.1)
    x = x.mean(1, keepdim=True).lerp(x, factor(0.55, 1.45) * ~(negative | some(0.08))).clamp(0, 1)
    x = (negative.float() - x).abs() ** factor(1, 2.2).where(night, factor(0.7, 1.4))

    gain = factor(0.2, 0.7) * factor(0.75, 1.33, 3)
    gain = gain.where(night, factor(1.2, 1.9).where(some(0.05), factor(0.75, 1.25)) * factor(0.9, 1.1, 3))
    unevenness = uniform(0, 0.7) * (night | some(0.1))
    light = (unevenness * x.new_empty(len(x), 1, 4, 4).normal_()).exp()
    black = uniform(0, 0.1).where(night, uniform(0, 0.35) * some(0.1))
    x = black + (1 - black) * gain * functional.interpolate(light, x.shape[2:], mode="bilinear") * x

    if count := np.random.binomial(len(x), 0.22 * harshness):
        # Going away from the blurred picture gives the halos of a camera that sharpens.
        x[:count] = blur(x[:count], coarsest).lerp(x[:count], (uniform(1.5, 3) * some(0.3))[:count])
    x = (x + torch.randn_like(x) * uniform(0.004, 0.024) * (night | some(0.2))).clamp(0, 1)
    constants = torch.from_numpy(np.stack([coco.MEAN, coco.DEVIATION]) / 255)
    mean, deviation = constants.to(x.device, non_blocking=True)[..., None, None]
    return ((x - mean) / deviation).contiguous(memory_format=torch.channels_last)
