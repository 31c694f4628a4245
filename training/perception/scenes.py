"""Makes the pictures that the detector learns from: mosaics of photos, each seen by a different camera."""

import random
from collections.abc import Iterator

import numpy as np

from . import coco
from .augment import chance, degrade, log_uniform, thermal_palette, turn
from .cutouts import Crowds
from .labels import ANIMAL, PERSON, UNSURE, Labels, areas
from .photos import Photo, Photos

FACE, FOREARMS, WRISTS = slice(0, 5), slice(7, 11), (9, 10)
SMALLEST_PERSON = 9  # pixels along the longer side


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

    seen = areas(boxes) / (areas(whole) + 1e-9)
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
    if not photo.kind.scales and chance(0.2):
        animals = boxes[classes == ANIMAL]
        scale = min(scale * log_uniform(1.3, 3), 4)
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


class Scenes:
    def __init__(self, photos: Photos) -> None:
        self.photos, self.crowds = photos, Crowds(photos.root)

    def tile(self, size: np.ndarray) -> tuple[np.ndarray, Labels]:
        if self.crowds.people and chance(0.12):
            picture, found = self.crowds.paste(*view(self.photos.draw("rooms", "things", "thermal"), size))
        else:
            photo = self.photos.draw()
            picture, found = view(photo, size)
            if photo.path.parent.name == "thermal":
                picture = thermal_palette(picture)
        return degrade(picture), found

    def mosaic(self, side: int) -> tuple[np.ndarray, Labels]:
        canvas, everyone = np.empty((side, side, 3), np.uint8), Labels.of_boxes([], [])
        for x, y, width, height in split(0, 0, side, side, log_uniform(0.5, 1.5) * side):
            canvas[y : y + height, x : x + width], found = self.tile(np.array([width, height]))
            placed = found._replace(boxes=found.boxes + (x, y, x, y), joints=found.joints + (x, y, 0))
            everyone = everyone.joined(placed)
        return canvas, everyone
