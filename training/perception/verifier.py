"""The verifier, which gives a second opinion on a detector's box, and its training on that detector's boxes."""

import random
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import coco
from .augment import chance
from .labels import ANIMAL, PERSON, UNSURE, Labels, coverage, iou
from .network import backbone, head
from .photos import Photos
from .runtime import Model, detect
from .scenes import Scenes
from .train import Batch, Task

SIDE, IMAGENET_SIDE = 80, 112
IMAGENET_ANIMALS = 398  # its first classes
WHOLE, PART, THING = range(3)
TURNS = 4
UNKNOWN = -100  # what cross_entropy passes over
POOL = 20000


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


def crop(picture: np.ndarray, box: np.ndarray) -> np.ndarray:
    """The box with a margin, stretched to a square."""
    centre, half = (box[:2] + box[2:4]) / 2, coco.CROP_MARGIN * (box[2:4] - box[:2]) / 2
    size = np.maximum(2 * half, SIDE).astype(int)
    step = 2 * half / size
    picture_from_crop = np.c_[np.diag(step), centre - half + step / 2 - 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = cv2.warpAffine(picture, picture_from_crop, size, flags=flags, borderValue=(coco.PADDING,) * 3)
    return cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def turn_of(joints: np.ndarray) -> int:
    """In quarter turns clockwise. Unknown without a torso, or if that is near a diagonal."""
    degrees = coco.lean(joints)
    if degrees is None:
        return UNKNOWN
    quarters = degrees / 90
    return round(quarters) % TURNS if abs(quarters - round(quarters)) < 0.4 else UNKNOWN


def judge(box: np.ndarray, truth: Labels) -> tuple[int, int] | None:
    """What the box holds and how it is turned, unless the labels leave that open."""
    people, unsure = truth.only(truth.classes == PERSON), truth.boxes[truth.classes == UNSURE]
    overlaps = iou(box[None], people.boxes)[0]
    if overlaps.max(initial=0) >= 0.5:
        return WHOLE, turn_of(people.joints[overlaps.argmax()])
    if overlaps.max(initial=0) > 0.42 or coverage(box[None], unsure).max(initial=0) > 0.3:
        return None
    touches = overlaps.max(initial=0) > 0.2 or coverage(box[None], people.boxes).max(initial=0) > 0.7
    return PART if touches else THING, UNKNOWN


class VerifierTask(Task):
    output = "logits"
    free_axes = (("input", 0, "boxes"), ("logits", 0, "boxes"))
    batch = 96
    learning_rate = 1e-3

    def __init__(self, photos: Photos, detectors: list[Path]) -> None:
        self.scenes, self.detectors = Scenes(photos), [Model(path) for path in detectors]
        self.network: Verifier = Verifier()
        self.pool: list[tuple[np.ndarray, int, int]] = []

    def exported(self) -> nn.Module:
        return VerifierWithAnimals(self.network)

    def inputs(self, count: int) -> Tensor:
        return functional.interpolate(super().inputs(count), (IMAGENET_SIDE,) * 2, mode="bilinear")

    def mine(self) -> int:
        """Adds the boxes of one picture to the pool, and counts them."""
        size = np.array(random.choice(((256, 256), (320, 224), (384, 288))))
        picture, truth = self.scenes.tile(size)
        boxes = detect(random.choice(self.detectors), picture, size[0], 0.15)
        # Sure boxes teach little.
        boxes = boxes[(boxes[:, 4] < 0.6) | (np.random.rand(len(boxes)) < 0.6), :4]
        boxes = np.r_[np.random.permutation(boxes)[:14], truth.boxes[truth.classes == ANIMAL][:3]]
        judged = [(box, judge(box, truth)) for box in boxes if (box[2:] - box[:2]).min() > 2]
        examples = [(crop(picture, box), *verdict) for box, verdict in judged if verdict]
        self.pool = self.pool[-POOL:] + examples
        return len(examples)

    def examples(self, count: int) -> Batch:
        """Finding a box costs more than learning from it, so each is shown about twice."""
        fresh = 0
        while fresh < count / 2 or len(self.pool) < count:
            fresh += self.mine()
        crops, targets = [], []
        for picture, kind, turn in random.sample(self.pool, count):
            mirrored, more = chance(0.5), random.randrange(TURNS) * chance(0.15)
            crops.append(np.rot90(picture[:, ::-1] if mirrored else picture, -more))
            targets.append(
                (kind, turn if turn == UNKNOWN else ((-turn if mirrored else turn) + more) % TURNS)
            )
        return np.stack(crops), np.array(targets)

    def loss(self, pictures: Tensor, targets: Tensor) -> Tensor:
        kinds, turns = self.network(pictures).float().split([3, TURNS], 1)
        errors = functional.cross_entropy(turns, targets[:, 1], reduction="sum") / len(targets)
        return functional.cross_entropy(kinds, targets[:, 0]) + 1.5 * errors
