"""Trains a detector on mosaics: RTMDet's dynamic assignment and losses, and distillation from a teacher."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from .boxes import giou_loss, iou
from .detector import OVERHANG, Cells, Detector
from .labels import PERSON, UNSURE
from .photos import Photos
from .scenes import MosaicTask
from .train import trained_weights

CANDIDATES = 13  # cells for each person
CROWD = 20  # people in a mosaic


def quality_focal_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    return entropy * (logits.sigmoid() - wanted).square()


@torch.no_grad()
def assign(cells: Cells, mosaics: Tensor, people: Tensor) -> tuple[Tensor, Tensor]:
    """Each person's candidates, as indices into all the batch's cells, and which of them answer for them.

    Well-fitted people get more cells.
    """
    corners, strides, people = cells.places[:, :2], cells.places[:, 2], people[:, None]
    within = ((corners >= people[..., :2] - OVERHANG) & (corners <= people[..., 2:] + OVERHANG)).all(-1)
    overlaps = iou(cells.boxes[mosaics], people) * within
    distance = (corners - (people[..., :2] + people[..., 2:]) / 2).norm(dim=-1) / strides
    cost = quality_focal_loss(cells.logits[mosaics], overlaps)
    cost += 10 ** (distance - 3).clamp(max=6) - 3 * (overlaps + 1e-4).log()
    cost, candidates = cost.where(within, torch.inf).topk(CANDIDATES, largest=False)
    quota = overlaps.topk(CANDIDATES).values.sum(1, keepdim=True).floor().clamp(min=1)
    cost = cost.where(torch.arange(CANDIDATES, device=cost.device) < quota, torch.inf)

    # A cell that several want goes to the one whom it fits best.
    candidates += mosaics[:, None] * len(corners)
    least = cost.new_full([cells.logits.numel()], torch.inf)
    least.scatter_reduce_(0, candidates.flatten(), cost.flatten(), "amin")
    return candidates, (cost == least[candidates]) & cost.isfinite()


def label_loss(cells: Cells, guide: Cells, labels: Tensor) -> Tensor:
    """The cells are assigned by what the `guide` makes of them."""
    is_person = labels[..., 0] == PERSON
    (mosaics, rows), (unsure_mosaics, unsure_rows) = (
        torch.where(is_person),
        torch.where(labels[..., 0] == UNSURE),
    )
    people = labels[mosaics, rows, 1:5]
    candidates, chosen = assign(guide, mosaics, people)
    boxes = cells.boxes.flatten(0, 1)[candidates]
    quality = iou(boxes.detach(), people[:, None]) * chosen
    wanted = quality.new_zeros(cells.logits.shape)
    wanted.view(-1).scatter_reduce_(0, candidates.flatten(), quality.flatten(), "amax")

    doubts = iou(cells.boxes.detach()[unsure_mosaics], labels[unsure_mosaics, unsure_rows, None, 1:5]) > 0.35
    counts = (torch.zeros_like(wanted).index_add(0, unsure_mosaics, doubts.float()) == 0) | (wanted > 0)
    # A crowd counts for more than a lone person, but not in proportion.
    shares = (CROWD / is_person.sum(1, keepdim=True).clamp(min=CROWD)).sqrt()
    errors = (shares * counts * quality_focal_loss(cells.logits, wanted)).sum()
    misfit = (shares[mosaics] * chosen * quality.clamp(min=0.2) * giou_loss(boxes, people[:, None])).sum()
    return (errors + 2 * misfit) / (1 + (shares[mosaics] * quality).sum())


def answer_loss(cells: Cells, teacher: Cells) -> Tensor:
    """For differing from the teacher in any cell, also where the labels are unsure or silent."""
    scores = teacher.logits.sigmoid()
    weights = scores * (scores > 0.2)
    misfit = (weights * giou_loss(cells.boxes, teacher.boxes)).sum()
    return (2 * quality_focal_loss(cells.logits, scores).sum() + 2 * misfit) / (1 + weights.sum())


class DetectorTask(MosaicTask):
    output = "dets"
    free_axes = (("input", 2, "height"), ("input", 3, "width"), ("dets", 1, "cells"))
    batch, gpu_batch = 3, 32
    learning_rate, gpu_learning_rate = 1.6e-4, 1.2e-3

    def __init__(self, photos: Photos, teacher: Path | None) -> None:
        super().__init__(photos)
        self.network: Detector = Detector.small()
        self.guide: Detector | None = Detector.teacher().eval() if teacher else None
        if self.guide and teacher:
            self.guide.load_state_dict(trained_weights(teacher))

    def exported_inputs(self) -> dict[str, Tensor]:
        return {"input": self.inputs()[:1]}

    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor:
        cells = self.network.cells(inputs)
        if not self.guide:
            return label_loss(cells, cells, targets)
        with torch.no_grad():
            taught = self.guide.cells(inputs)
        loss = label_loss(cells, taught, targets) + answer_loss(cells, taught)
        for imitator, own, wanted in zip(self.network.imitators, cells.maps, taught.maps, strict=True):
            wanted = functional.batch_norm(wanted, None, None, training=True).permute(0, 2, 3, 1)
            loss = loss + 0.5 * functional.mse_loss(imitator(own.permute(0, 2, 3, 1)), wanted)
        return loss


class TeacherTask(DetectorTask):
    gpu_batch = 16
    gpu_learning_rate = 1e-3

    def __init__(self, photos: Photos) -> None:
        super().__init__(photos, None)
        self.network = Detector.teacher()

    def pace(self, parameter: str) -> float:
        """The backbone has seen all of COCO, and is to remember it."""
        return 0.04 if parameter.startswith("body.stages") else 1
