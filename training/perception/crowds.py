"""Pastes people into a picture: crowds, views from above, and someone in any position before others."""

import random
from pathlib import Path

import cv2
import numpy as np

from .augment import chance, grey, log_uniform, thermal_palette
from .cutouts import posed, read_cutouts
from .labels import PERSON, UNSURE, Labels


def from_above(cutout: np.ndarray, steepness: float) -> np.ndarray:
    """The body is shortened, the legs most, and narrows towards the feet. `steepness` is from 0 to 1."""
    height, width = cutout.shape[:2]
    taper, bottom = 0.2 * steepness * width, height * (1 - 0.45 * steepness)
    before = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    after = np.array([[0, 0], [width, 0], [width - taper, bottom], [taper, bottom]], np.float32)
    return cv2.warpPerspective(cutout, cv2.getPerspectiveTransform(before, after), (width, int(bottom) + 1))


def overlap(picture: np.ndarray, cutout: np.ndarray, corner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The part of the picture that a cutout at `corner` covers, and the part of the cutout that is shown."""
    x1, y1, x2, y2 = np.r_[corner, corner + cutout.shape[1::-1]].clip(0, picture.shape[1::-1] * 2)
    left, top = np.maximum(-corner, 0)
    return picture[y1:y2, x1:x2], cutout[top : top + y2 - y1, left : left + x2 - x1]


def lay(picture: np.ndarray, colours: np.ndarray, alpha: np.ndarray) -> None:
    weights = alpha.astype(np.float32) / 255
    picture[:] = cv2.blendLinear(np.ascontiguousarray(colours), picture, weights, 1 - weights)


def paste(
    picture: np.ndarray, before: Labels, cutouts: list[tuple[np.ndarray, np.ndarray, bool]], shadow: float
) -> Labels:
    """Each cutout comes with its centre, and whether it is a person. The first lies at the back."""
    owner = np.full(picture.shape[:2], -1, np.int16)
    boxes, pixels = np.zeros((len(cutouts), 4)), np.zeros(len(cutouts))
    shadow_offset = np.random.normal(0, 0.3, 2)
    for i, (cutout, centre, is_person) in enumerate(cutouts):
        size = np.array(cutout.shape[1::-1])
        corner = (centre - size / 2).astype(int)
        ground, cast = overlap(picture, cutout, corner + (shadow_offset * size.max()).astype(int))
        if shadow and ground.size:
            lay(ground, np.zeros_like(ground), shadow * cv2.blur(cast[..., 3], (5, 5)))
        behind, shown = overlap(picture, cutout, corner)
        if min(behind.shape[:2]) < 2:
            continue
        lay(behind, shown[..., :3], shown[..., 3])
        overlap(owner, cutout, corner)[0][shown[..., 3] > 76] = i
        if is_person:
            boxes[i] = np.r_[corner, corner + size].clip(0, picture.shape[1::-1] * 2)
            pixels[i] = np.count_nonzero(cutout[..., 3] > 76)

    seen = np.bincount(owner[owner >= 0], minlength=len(cutouts)) / np.maximum(pixels, 1)
    for i, (x1, y1, x2, y2) in enumerate(before.boxes.astype(int)):
        if (owner[y1 : y2 + 1, x1 : x2 + 1] >= 0).sum() > 0.45 * (x2 - x1) * (y2 - y1):
            before.classes[i] = UNSURE
    return before.joined(Labels.of_boxes(np.where(seen > 0.35, PERSON, UNSURE), boxes).only(pixels > 0))


def places(size: tuple[int, ...], length: float) -> np.ndarray:
    """For a crowd of people of that length, from the back to the front."""
    count = 1 + int(min(24, size[0] * size[1] / length**2 * log_uniform(0.15, 1.5)))
    points = np.random.uniform(0, 1, (count, 2)) * size
    for i in range(1, count):
        if chance(0.45):  # People walk in groups.
            points[i] = points[i - 1] + length * np.random.normal(0, (0.4, 0.25))
    return points[points[:, 1].argsort()]


class Crowds:
    """Things are pasted too, or the seam around a cutout would be enough to tell a person by."""

    def __init__(self, root: Path) -> None:
        folders = ("cutouts", "stamps", "figures", "props")
        self.people, self.things, self.figures, self.props = (read_cutouts(root / name) for name in folders)

    def crowd(self, picture: np.ndarray, before: Labels) -> tuple[np.ndarray, Labels]:
        overhead, warm = bool(self.figures) and chance(0.45), chance(0.15)
        length = log_uniform(24 if overhead else 16, max(25, min(140, 0.7 * len(picture))))
        steepness = random.random() * chance(0.6)
        spread = 180 if overhead and chance(0.6) else 6 + 15 * steepness
        # People are brighter than the ground to a thermal camera, and mere silhouettes against the light.
        gain, black = (0.3, random.uniform(130, 178)) if warm else (0.25 if chance(0.12) else 1, 0)
        if chance(0.4):  # a bare floor
            picture = cv2.addWeighted(picture, 0.3, picture, 0, random.uniform(20, 170))
        if warm:
            picture = cv2.convertScaleAbs(
                grey(picture), None, random.uniform(0.2, 0.5), random.uniform(0, 60)
            )

        cutouts = []
        for place in places(picture.shape[1::-1], length):
            things = self.props if overhead and chance(0.6) else self.things
            if not (is_person := not things or chance(0.8)):
                cutout = random.choice(things)
            elif overhead:
                cutout = random.choice(self.figures)
            else:
                cutout = from_above(random.choice(self.people), steepness)
            cutout = posed(cutout, length * log_uniform(0.8, 1.25), random.uniform(-spread, spread))
            colours = grey(cutout[..., :3]) if warm else cutout[..., :3]
            cutout[..., :3] = cv2.convertScaleAbs(colours, None, gain * log_uniform(0.65, 1.1), black)
            cutouts.append((cutout, place, is_person))
        found = paste(picture, before, cutouts, shadow=0 if warm or chance(0.5) else random.uniform(0.1, 0.6))
        return thermal_palette(cv2.GaussianBlur(picture, (0, 0), 0.8)) if warm else picture, found

    def intrude(self, picture: np.ndarray, before: Labels) -> Labels:
        """One large person or thing in front of a scene. The person may lie, or be upside down."""
        size, is_person = np.array(picture.shape[1::-1]), not self.things or chance(0.5)
        length = min(size.min() * random.uniform(0.35, 0.9), 260)
        degrees = random.uniform(0, 360) if chance(0.6) and is_person else random.uniform(-10, 10)
        cutout = posed(random.choice(self.people if is_person else self.things), length, degrees)
        return paste(picture, before, [(cutout, np.random.uniform(0.15, 0.85, 2) * size, is_person)], 0)
