"""The body that the networks share: a backbone under a feature pyramid."""

from collections.abc import Sequence
from typing import Any

import timm
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
DETR = "facebook/detr-resnet-50"
Stages = list[tuple[nn.Module, int]]  # the parts of a backbone, each with the width of its output


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


class Depthwise(nn.Conv2d):
    """Stays in 32 bits, because oneDNN has no quick way to its gradients in 16."""

    def forward(self, x: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cpu"):  # Casts would keep export from folding the batch norm in.
            return super().forward(x)
        with torch.autocast("cpu", enabled=False):
            return super().forward(x.float()).to(x.dtype)


def backbone() -> Any:
    network = timm.create_model(BACKBONE, pretrained=True)
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            layer.__class__ = Depthwise
    return network


def mobile_stages(first_stride: int) -> Stages:
    """They end at 4, 8 and 16 times `first_stride`."""
    trunk = backbone()
    trunk.conv_stem.stride = (first_stride, first_stride)
    first = nn.Sequential(trunk.conv_stem, trunk.bn1, *trunk.blocks[:2])
    return [(first, 64), (trunk.blocks[2], 96), (trunk.blocks[3], 128)]


def detr_stages() -> Stages:
    """DETR's ResNet-50, with its batch norms and first layers frozen as they were in DETR's own training."""
    trunk: Any = timm.layers.freeze_batch_norm_2d(timm.create_model("resnet50", num_classes=0))
    prefix, stored = (
        "model.backbone.conv_encoder.model.",
        load_file(hf_hub_download(DETR, "model.safetensors")),
    )
    trunk.load_state_dict({name: stored[prefix + name] for name in trunk.state_dict()})
    frozen = nn.Sequential(trunk.conv1, trunk.bn1, trunk.act1, trunk.maxpool, trunk.layer1)
    first = nn.Sequential(frozen.requires_grad_(False), trunk.layer2)
    return [(first, 512), (trunk.layer3, 1024), (trunk.layer4, 2048)]


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(convolution(width, width), convolution(width, width))

    def forward(self, x: Tensor) -> Tensor:
        return x + self.branch(x)


class Body(nn.Module):
    """Gives a map for each of three stages, finest first."""

    def __init__(self, stages: Stages, widths: Sequence[int]) -> None:
        super().__init__()
        self.stages = nn.ModuleList(stage for stage, _ in stages)
        self.across = nn.ModuleList(convolution(a, b, 1) for (_, a), b in zip(stages, widths, strict=True))
        self.down = nn.ModuleList(convolution(widths[level + 1], widths[level], 1) for level in (0, 1))
        self.mix = nn.ModuleList(Residual(width) for width in widths)

    def forward(self, x: Tensor) -> list[Tensor]:
        maps = []
        for stage, across in zip(self.stages, self.across, strict=True):
            x = stage(x)
            maps.append(across(x))
        maps[2] = self.mix[2](maps[2])
        for level in (1, 0):
            context = functional.interpolate(self.down[level](maps[level + 1]), scale_factor=2.0)
            maps[level] = self.mix[level](maps[level] + context)
        return maps


def head(inputs: int, outputs: int, bias: float) -> nn.Conv2d:
    """A last layer, which starts out saying little more than `bias`."""
    layer = nn.Conv2d(inputs, outputs, 1)
    nn.init.normal_(layer.weight, std=0.01)
    layer.bias = nn.Parameter(layer.weight.new_full([outputs], bias))
    return layer
