"""The re-identification network: three stages of ResNet-18, whose norms are modulated by the pose.

It is a lighter form of `lib/perception/spapde.cpp`: the stem's norm is plain, and a stage's norms share
their hidden layer.
"""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import coco

BACKBONE = "resnet18.a1_in1k"
HIDDEN = 8  # channels between the heatmaps and the modulation
EMBEDDING = 128
WIDTH, HEIGHT = 48, 96  # of a crop
DARKEST = -2.3  # a little below black, once normalised
STRIDE = 4  # of the finest heatmaps


def heatmaps_of(joints: Tensor) -> Tensor:
    """From joints [N, 17, 3] in fractions of the crop."""

    def bells(axis: int, side: int) -> Tensor:
        cells = torch.arange(STRIDE / 2, side, STRIDE, device=joints.device)
        distances = (cells - joints[..., axis : axis + 1] * side) / (HEIGHT / 20)
        # The floor keeps denormal numbers, which are slow, out of the convolutions.
        return (-0.5 * distances * distances).clamp(min=-20).exp()

    return (bells(1, HEIGHT) * joints[..., 2:])[..., None] * bells(0, WIDTH)[..., None, :]


class Modulated(nn.Module):
    """A convolution and its SPAPDE (Doering and Gall, equations 8 and 9), which starts as the norm it replaces."""

    def __init__(self, convolution: nn.Conv2d, norm: nn.BatchNorm2d) -> None:
        super().__init__()
        channels = norm.num_features
        self.convolution, self.norm = convolution, nn.BatchNorm2d(channels).requires_grad_(False)
        self.gamma, self.beta = (nn.Conv2d(HIDDEN, channels, 3, padding=1) for _ in range(2))
        self.gamma.bias, self.beta.bias = norm.weight, norm.bias
        with torch.no_grad():
            # The norm undoes any scale, and one learning rate suits filters of one size.
            convolution.weight.mul_(0.05 / convolution.weight.std())
            self.gamma.weight.zero_()
            self.beta.weight.zero_()

    def forward(self, x: Tensor, pose: Tensor) -> Tensor:
        return self.gamma(pose) * self.norm(self.convolution(x)) + self.beta(pose)


class Block(nn.Module):
    def __init__(self, plain: Any) -> None:
        super().__init__()
        self.first, self.second = Modulated(plain.conv1, plain.bn1), Modulated(plain.conv2, plain.bn2)
        self.shortcut = plain.downsample or nn.Identity()

    def forward(self, x: Tensor, pose: Tensor) -> Tensor:
        return (self.second(self.first(x, pose).relu_(), pose) + self.shortcut(x)).relu_()


def pose_layer() -> nn.Module:
    layer: Any = nn.Conv2d(coco.JOINTS, HIDDEN, 3, padding=1)
    with torch.no_grad():
        layer.bias.fill_(0.05)  # alive everywhere, since heatmaps are mostly zero
        layer.weight.mul_(4)
    return layer


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        plain: Any = timm.create_model(BACKBONE, pretrained=True)
        self.stem = nn.Sequential(plain.conv1, plain.bn1, plain.act1, plain.maxpool)
        self.stages: Any = nn.ModuleList(
            nn.ModuleList(map(Block, stage)) for stage in (plain.layer1, plain.layer2, plain.layer3)
        )
        self.poses = nn.ModuleList(pose_layer() for _ in self.stages)

    def forward(self, crops: Tensor, heatmaps: list[Tensor]) -> Tensor:
        x = self.stem(crops)
        for stage, layer, maps in zip(self.stages, self.poses, heatmaps, strict=True):
            pose = layer(maps).relu_()
            for block in stage:
                x = block(x, pose)
        return x


class Spapde(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = Trunk()
        self.projection = nn.Linear(3 * 256, EMBEDDING)

    def forward(self, crops: Tensor, joints: Tensor) -> Tensor:
        heatmaps = [heatmaps_of(joints).contiguous(memory_format=torch.channels_last)]
        for _ in range(2):
            heatmaps.append(functional.avg_pool2d(heatmaps[-1], 2))
        # A logarithm spreads out the dark colours, which most coats have.
        features = self.body(1.5 * (1 - crops / DARKEST).log(), heatmaps)
        # Three bands are pooled apart: a red shirt is not red trousers.
        bands = functional.avg_pool2d(features, (2, 3))
        return self.projection(bands.flatten(1))
