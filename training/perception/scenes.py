"""Makes the pictures that the detector learns from: mosaics of photos, each seen from another angle."""

import random
from abc import ABC
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from . import coco
from .augment import chance, compress, draw_wires, grey, log_uniform, thermal_palette, turn
from .boxes import area
from .cameras import degrade
from .crowds import Crowds
from .labels import ANIMAL, PERSON, UNSURE, Labels
from .photos import Photo, Photos
from .task import Batch, Task

FACE, FOREARMS, WRISTS = slice(0, 5), slice(7, 11), (9, 10)
SMALLEST_PERSON = 9  # pixels along the longer side
SIDE = 512
MOST_BOXES = 256
NOTHING = -1  # the class of a row of padding, and the turn of someone without a torso


def moved(found: Labels, new_from_old: np.ndarray, size: np.ndarray) -> Labels:
    """The labels in another picture. A lone hand is nobody, and any other scrap of a person is unsure."""
    linear, shift = new_from_old[:, :2], new_from_old[:, 2]
    centre = (found.boxes[:, :2] + found.boxes[:, 2:]) / 2 @ linear.T + shift
    half = (found.boxes[:, 2:] - found.boxes[:, :2]) / 2
    # A body is nearer to an oval than to its box, which would grow too much when turned.
    half = (half**2.3 @ np.abs(linear.T) ** 2.3) ** (1 / 2.3)
    whole = np.c_[centre - half, centre + half]
    boxes = whole.clip(0, np.r_[size, size])
    points = found.joints[..., :2] @ linear.T + shift
    in_view = (found.joints[..., 2] > 0) & ((points >= 0) & (points < size)).all(-1)

    seen = area(boxes) / (area(whole) + 1e-9)
    lone_arm = (seen < 0.5) & in_view.any(1) & (in_view.sum(1) == in_view[:, FOREARMS].sum(1))
    scrap = (seen < 0.3) & (in_view[:, FACE].sum(1) < 3) & (in_view.sum(1) < 4)
    extent = boxes[:, 2:] - boxes[:, :2]
    unsure = (found.classes == PERSON) & (scrap | (extent.max(1) < SMALLEST_PERSON) | (extent.min(1) < 2.5))
    result = Labels(np.where(unsure, UNSURE, found.classes), boxes, np.dstack([points, in_view]))
    return result.only((seen > 0) & ~lone_arm)


def aim(photo: Photo, size: np.ndarray) -> tuple[np.ndarray, float]:
    """The point of the photo to put in the middle, and the scale."""
    classes, boxes, joints = photo.labels
    one = random.randrange(len(boxes)) if len(boxes) else None
    filling = float(np.sqrt(size.prod() / photo.size.prod()))
    scale = log_uniform(*photo.kind.scales) if photo.kind.scales else filling * log_uniform(0.8, 1.5)
    centre = np.random.uniform(0, 1, 2) * photo.size
    if one is not None and (photo.kind.scales or chance(0.5)):
        centre = (boxes[one, :2] + boxes[one, 2:]) / 2 + np.random.uniform(-0.35, 0.35, 2) * size / scale
    animals = boxes[classes == ANIMAL]
    if not photo.kind.scales and chance(0.5 if len(animals) else 0.2):
        scale = min(scale * log_uniform(1.3, 3), 4.5)
        if len(animals):
            centre = random.choice(animals).reshape(2, 2).mean(0)
        elif one is not None and joints[one, joint := random.choice((0, 0, *WRISTS)), 2]:
            # A close-up of a face or a hand.
            length = (boxes[one, 2:] - boxes[one, :2]).max()
            return joints[one, joint, :2], min(size.max() / length * log_uniform(1.8, 4), 5)
    reach = np.minimum(size / scale, photo.size) / 2
    return centre.clip(reach, photo.size - reach), scale


def view(photo: Photo, size: np.ndarray) -> tuple[np.ndarray, Labels]:
    centre, scale = aim(photo, size)
    degrees = random.uniform(-12, 12) if chance(0.25) else 0
    if chance(0.13):
        degrees += random.choice((90, 180, 270, random.uniform(0, 360)))
    squash = log_uniform(0.6, 0.9) if chance(0.1) else log_uniform(0.87, 1.15)
    linear = turn(degrees) * scale * (random.choice((-1, 1)) / squash**0.5, squash**0.5)
    new_from_photo = np.c_[linear, size / 2 - linear @ centre]
    picture = photo.warp(new_from_photo, tuple(size), random.choice((0, coco.PADDING)))
    return picture, moved(photo.labels, new_from_photo, size)


def split(x: int, y: int, width: int, height: int, largest: float) -> Iterator[tuple[int, int, int, int]]:
    if max(width, height) <= largest:
        yield x, y, width, height
        return
    first = int(max(width, height) * random.uniform(0.38, 0.62))
    if width > height or (width == height and chance(0.5)):
        yield from split(x, y, first, height, largest)
        yield from split(x + first, y, width - first, height, largest)
    else:
        yield from split(x, y, width, first, largest)
        yield from split(x, y + first, width, height - first, largest)


def turn_of(joints: np.ndarray) -> int:
    """In quarter turns clockwise. Unknown without a torso, or if that is near a diagonal."""
    degrees = coco.lean(joints)
    if degrees is None or abs(degrees / 90 - round(degrees / 90)) > 0.4:
        return NOTHING
    return round(degrees / 90) % 4


class MosaicTask(Task, ABC):
    """A mosaic's labels are rows of class, x1, y1, x2, y2 and turn."""

    def __init__(self, photos: Photos) -> None:
        super().__init__(photos)
        self.crowds = Crowds(photos.root)

    def tile(self, size: np.ndarray) -> tuple[np.ndarray, Labels]:
        if self.crowds.people and chance(0.11):
            picture, found = self.crowds.crowd(*view(self.photos.draw("rooms", "things", "thermal"), size))
        else:
            photo = self.photos.draw()
            picture, found = view(photo, size)
            if photo.path.parent.name == "thermal":
                picture = thermal_palette(picture)
            elif self.crowds.people and chance(0.1):
                found = self.crowds.intrude(picture, found)
            elif chance(0.02):
                picture = thermal_palette(255 - grey(picture) if chance(0.6) else grey(picture))
        if chance(0.03):
            draw_wires(picture)
        return compress(picture) if chance(0.12) else picture, found

    def example(self) -> tuple[np.ndarray, np.ndarray]:
        canvas, parts = np.empty((SIDE, SIDE, 3), np.uint8), []
        for x, y, width, height in split(0, 0, SIDE, SIDE, log_uniform(0.4, 1.12) * SIDE):
            canvas[y : y + height, x : x + width], found = self.tile(np.array([width, height]))
            turns = [turn_of(joints) if joints[5, 2] else NOTHING for joints in found.joints]
            parts.append(np.column_stack([found.classes, found.boxes + (x, y, x, y), turns]))
        rows = np.concatenate(parts).astype(np.float32)
        if len(rows) > MOST_BOXES:  # Whoever was left out would be learnt as background.
            return self.example()
        return canvas, np.pad(rows, ((0, MOST_BOXES - len(rows)), (0, 0)), constant_values=NOTHING)

    def vary(self, pictures: Tensor, labels: Tensor) -> Batch:
        if chance(0.5):
            kind, x1, y1, x2, y2, turns = labels.unbind(-1)
            turns = turns.where(turns == NOTHING, -turns % 4)
            pictures, labels = pictures.flip(3), torch.stack([kind, SIDE - x2, y1, SIDE - x1, y2, turns], -1)
        return degrade(pictures, self.harshness), labels
