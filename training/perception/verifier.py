"""The verifier, which gives a second opinion on a detector's box, and its training on that detector's boxes."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import batched_nms, roi_align

from . import coco
from .boxes import coverage, iou
from .detector import Detector
from .detector_training import DetectorTask
from .labels import ANIMAL, PERSON, UNSURE
from .network import backbone, head
from .photos import Photos
from .restore import restore
from .scenes import NOTHING, MosaicTask
from .task import Batch

SIDE, IMAGENET_SIDE = 80, 112
IMAGENET_ANIMALS = 398  # its first classes
WHOLE, PART, THING = range(3)
TURNS = 4
BOXES_PER_MOSAIC = 24


class Verifier(nn.Module):
    """Gives three logits for what is in the box, and four for where the head is: up, right, down or left."""

    def __init__(self) -> None:
        super().__init__()
        trunk = backbone()
        self.body = nn.Sequential(trunk.conv_stem, trunk.bn1, *trunk.blocks[:4])
        self.head = head(128, 3 + TURNS, bias=0)
        self.mix = nn.Sequential(nn.Conv2d(128, 128, 3, bias=False), nn.BatchNorm2d(128), nn.ReLU())

    def forward(self, crops: Tensor) -> Tensor:
        return self.head(self.mix(self.body(crops))).flatten(1)


class VerifierWithAnimals(Verifier):
    """Fine-tuning forgets animals, of which the photos have few. So the untouched backbone adds
    an eighth number: the log-odds of an animal.
    """

    def __init__(self, trained: nn.Module) -> None:
        super().__init__()
        self.load_state_dict(trained.state_dict())
        self.imagenet = backbone()

    def forward(self, crops: Tensor) -> Tensor:
        logits = super().forward(functional.interpolate(crops, (SIDE, SIDE), mode="bilinear"))
        classes = self.imagenet(crops)
        animal = classes[:, :IMAGENET_ANIMALS].logsumexp(1) - classes[:, IMAGENET_ANIMALS:].logsumexp(1)
        return torch.cat([logits, animal[:, None]], 1)


def crop(pictures: Tensor, mosaics: Tensor, boxes: Tensor) -> Tensor:
    """Each box with a margin, stretched to a square."""
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, coco.CROP_MARGIN * (boxes[:, 2:] - boxes[:, :2]) / 2
    regions = torch.cat([mosaics[:, None], centres - halves, centres + halves], 1)
    return roi_align(pictures.contiguous(), regions, (SIDE, SIDE), sampling_ratio=2, aligned=True)


def judge(boxes: Tensor, labels: Tensor) -> Tensor:
    """What each box holds and how it is turned, or NOTHING where the labels of its mosaic leave that open."""
    people, unsure, known = labels[..., 0] == PERSON, labels[..., 0] == UNSURE, labels[..., 1:5]
    overlap, nearest = (iou(boxes[:, None], known) * people).max(1)
    within = coverage(boxes[:, None], known)
    kinds = torch.where((overlap > 0.2) | ((within > 0.7) & people).any(1), PART, THING)
    kinds = kinds.masked_fill((overlap > 0.42) | ((within > 0.3) & unsure).any(1), NOTHING)
    turns = labels[..., 5].gather(1, nearest[:, None])[:, 0].long()
    whole = overlap >= 0.5
    return torch.stack([kinds.masked_fill(whole, WHOLE), turns.masked_fill(~whole, NOTHING)], 1)


class VerifierTask(MosaicTask):
    output = "logits"
    free_axes = (("input", 0, "boxes"), ("logits", 0, "boxes"))
    batch, gpu_batch = 4, 24
    learning_rate, gpu_learning_rate = 4e-4, 1.2e-3

    def __init__(self, photos: Photos, detector: Path, device: str) -> None:
        super().__init__(photos)
        finder = DetectorTask(photos, None)
        finder.move_to(device)
        restore(finder, [detector])
        self.guide: Detector = finder.network.eval()
        self.network: Verifier = Verifier()

    def exported(self) -> nn.Module:
        return VerifierWithAnimals(self.network)

    @torch.no_grad()
    def propose(self, pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Each box's mosaic, and the box: the detector's, right or wrong, and the animals."""
        with torch.autocast(self.device.type, torch.bfloat16):
            cells = self.guide.cells(pictures)
        scores, best = cells.logits.sigmoid().topk(400)
        mosaics, ranks = torch.where(scores > 0.15)
        boxes = cells.boxes[mosaics, best[mosaics, ranks]].clamp(0, pictures.shape[-1])
        kept = batched_nms(boxes, scores[mosaics, ranks], mosaics, 0.6)
        with_animals, rows = torch.where(labels[..., 0] == ANIMAL)
        return torch.cat([mosaics[kept], with_animals]), torch.cat(
            [boxes[kept], labels[with_animals, rows, 1:5]]
        )

    def vary(self, pictures: Tensor, labels: Tensor) -> Batch:
        pictures, labels = super().vary(pictures, labels)
        mosaics, boxes = self.propose(pictures, labels)
        targets = judge(boxes, labels[mosaics])
        # People whose turn is known teach the most, and boxes that the labels leave open nothing.
        weights = (targets[:, 0] != NOTHING) * (1 + 2 * (targets[:, 1] != NOTHING)) + 1e-9
        chosen = torch.multinomial(weights, BOXES_PER_MOSAIC * len(pictures), replacement=True)
        crops, targets = crop(pictures, mosaics[chosen], boxes[chosen]), targets[chosen]
        for more in range(1, TURNS):
            part = slice(more, None, 12)
            crops[part] = crops[part].rot90(-more, (2, 3))
            targets[part, 1] = targets[part, 1].where(
                targets[part, 1] == NOTHING, (targets[part, 1] + more) % TURNS
            )
        return crops.contiguous(memory_format=torch.channels_last), targets

    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor:
        outputs = self.network(inputs).float().split([3, TURNS], 1)
        kinds, turns = (
            functional.cross_entropy(logits, wanted, ignore_index=NOTHING, reduction="sum")
            for logits, wanted in zip(outputs, targets.unbind(1), strict=True)
        )
        return (kinds + 1.5 * turns) / len(targets)

    def exported_inputs(self) -> dict[str, Tensor]:
        return {"input": functional.interpolate(self.inputs()[:16], (IMAGENET_SIDE,) * 2, mode="bilinear")}
