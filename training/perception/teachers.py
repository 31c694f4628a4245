"""Labels photos with what two larger detectors agree on. Where they do not, the box is marked unsure."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm
from transformers import DetrForObjectDetection

from . import coco, labels
from .boxes import coverage, iou
from .labels import ANIMAL, PERSON, TEACHERS, UNSURE, Labels
from .network import DETR
from .photos import read_picture
from .runtime import Model, detect, suppress

DETR_PIXELS = 448 * 336
DETR_PERSON, DETR_ANIMALS = 1, [*range(16, 26), 88]  # COCO's numbers: bird to giraffe, and teddy bear


class Detr:
    def __init__(self) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.network: torch.nn.Module = DetrForObjectDetection.from_pretrained(DETR)
        self.network.eval().to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.network.get_submodule("model").bfloat16()  # The box head needs more digits than this has.

    @torch.inference_mode()
    def __call__(self, picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The people and the animals, as rows of x1, y1, x2, y2, score."""
        size = np.array(picture.shape[1::-1])
        # Few distinct sizes, since the convolution library plans afresh for each.
        scaled = (32 * (size * np.sqrt(DETR_PIXELS / size.prod()) / 32).round()).astype(int)
        how = cv2.INTER_AREA if scaled[0] < size[0] else cv2.INTER_CUBIC
        batch = torch.from_numpy(coco.normalise(cv2.resize(picture, scaled, interpolation=how)[None]))
        part = self.network.get_submodule
        queries = part("model")(batch.to(self.device, torch.bfloat16)).last_hidden_state[0].float()
        scores = part("class_labels_classifier")(queries).softmax(1).cpu().numpy()
        centre, extent = np.hsplit(part("bbox_predictor")(queries).sigmoid().cpu().numpy(), 2)
        boxes = np.c_[centre - extent / 2, centre + extent / 2].clip(0, 1) * np.r_[size, size]
        people, animals = scores[:, DETR_PERSON], scores[:, DETR_ANIMALS].sum(1)
        return suppress(np.c_[boxes, people], 0.3), suppress(np.c_[boxes, animals], 0.8)


def agree(people: np.ndarray, animals: np.ndarray, second: np.ndarray) -> Labels:
    """From DETR's people and animals, and the people of the `second` teacher, RTMDet."""
    support = (second[:, 4] * (iou(people[:, None], second) > 0.5)).max(1, initial=0)
    sure = (people[:, 4] > 0.98) | ((people[:, 4] > 0.8) & (support > 0.3))
    # RTMDet takes animals, and parts of large people, for people.
    explained = coverage(second[:, None], np.r_[people[sure], animals]).max(1, initial=0) > 0.7
    doubtful = np.r_[people[~sure], second[~explained & (second[:, 4] > 0.35)]]
    groups = {PERSON: people[sure], UNSURE: doubtful, ANIMAL: animals}
    classes = [name for name, boxes in groups.items() for _ in boxes]
    return Labels.of_boxes(classes, np.concatenate(list(groups.values()))[:, :4])


def label(photos: Sequence[Path], rtmdet: Path) -> None:
    """Passes over photos that are already labelled, so a stopped run can go on."""
    first, second = Detr(), Model(rtmdet)
    for photo in tqdm(
        [p for p in photos if not p.with_suffix(TEACHERS).exists()], "Labelling", mininterval=5
    ):
        picture = read_picture(photo)
        people, animals = first(picture)
        found = agree(people, animals, detect(second, picture, 384, 0.2))
        labels.write(photo.with_suffix(TEACHERS), found, picture.shape[1], picture.shape[0])
