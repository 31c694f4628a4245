"""People and things with a transparent background, and crowds that are pasted together from them."""

import random
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from . import labels
from .augment import chance, grey, log_uniform, thermal_palette, tone, turn
from .labels import PERSON, UNSURE, Labels
from .photos import Photo, Photos

LIMBS = ((5, 7), (7, 9), (6, 8), (8, 10), (11, 13), (13, 15), (12, 14), (14, 16))
TORSO = [5, 6, 12, 11]
CUTOUT_SIDE = 144


def cut_out(photo: Photo, box: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """GrabCut, told by the skeleton what is surely the person and what is surely not."""
    scale = CUTOUT_SIDE / (box[2:] - box[:2]).max()
    corner = 8 - scale * box[:2]
    width, height = (scale * (box[2:] - box[:2]) + 16).astype(int)
    picture = photo.warp(np.c_[scale * np.eye(2), corner], (width, height), 114)
    points = (scale * joints[:, :2] + corner).round().astype(np.int32)
    head = points[:5][joints[:5, 2] > 0].mean(0).astype(int)
    mask = np.full((height, width), cv2.GC_BGD, np.uint8)
    for value, thickness in ((cv2.GC_PR_BGD, 32), (cv2.GC_PR_FGD, 12), (cv2.GC_FGD, 3)):
        cv2.fillConvexPoly(mask, points[TORSO], value)
        cv2.polylines(mask, [points[TORSO]], True, value, thickness)
        cv2.polylines(mask, [points[list(limb)] for limb in LIMBS], False, value, thickness)
        cv2.line(mask, head, points[5:7].mean(0).astype(int), value, thickness + 6)
    cv2.grabCut(picture, mask, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    return np.dstack([picture[..., ::-1], 255 * (mask & 1)])


def write_cutouts(photos: Photos) -> None:
    """Of everyone who is large, whole and alone."""
    folder = photos.root / "cutouts"
    folder.mkdir(exist_ok=True)
    for photo in tqdm([p for each in photos.folders.values() for p in each], "Cutting out", mininterval=5):
        if not photo.path.with_suffix(labels.OWN).exists() or photo.kind.scales:
            continue
        _, boxes, poses = photo.labels
        alone = (labels.coverage(boxes, boxes) > 0.15).sum(1) == 1
        for i in np.flatnonzero(alone & (boxes[:, 3] - boxes[:, 1] > 70)):
            if poses[i, 5:, 2].all() and poses[i, :5, 2].any():
                cv2.imwrite(str(folder / f"{photo.path.stem}-{i}.png"), cut_out(photo, boxes[i], poses[i]))


def read_cutouts(folder: Path) -> list[np.ndarray]:
    paths = labels.photos_in(folder) if folder.is_dir() else []
    pictures = (np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED)) for path in paths)
    return [cv2.cvtColor(picture, cv2.COLOR_BGRA2RGBA) for picture in pictures]


def from_above(cutout: np.ndarray, steepness: float) -> np.ndarray:
    """The body is shortened, the legs most, and narrows towards the feet. `steepness` is from 0 to 1."""
    height, width = cutout.shape[:2]
    taper, bottom = 0.25 * steepness * width, height * (1 - 0.55 * steepness)
    before = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    after = np.array([[0, 0], [width, 0], [width - taper, bottom], [taper, bottom]], np.float32)
    return cv2.warpPerspective(cutout, cv2.getPerspectiveTransform(before, after), (width, int(bottom) + 1))


def posed(cutout: np.ndarray, length: float, degrees: float) -> np.ndarray:
    """Scaled, turned, perhaps mirrored, and trimmed to what is opaque."""
    size = np.maximum(np.array(cutout.shape[1::-1]) * length / max(cutout.shape[:2]), 3).astype(int)
    small = cv2.resize(cutout, size, interpolation=cv2.INTER_AREA)
    linear = turn(degrees) * (random.choice((-1, 1)), 1)
    extent = np.ceil(np.abs(linear) @ size).astype(int)
    turned = cv2.warpAffine(small, np.c_[linear, (extent - 1 - linear @ (size - 1)) / 2], extent)
    x, y, width, height = cv2.boundingRect((turned[..., 3] > 80).astype(np.uint8))
    return turned[y : y + max(height, 1), x : x + max(width, 1)]


class Crowds:
    """Things are pasted too, or the seam around a cutout would be enough to tell a person by."""

    def __init__(self, root: Path) -> None:
        self.people, self.things = read_cutouts(root / "cutouts"), read_cutouts(root / "stamps")

    def paste(self, picture: np.ndarray, before: Labels) -> tuple[np.ndarray, Labels]:
        height, width = picture.shape[:2]
        length = log_uniform(16, min(130, 0.8 * height))
        steepness = random.random() if chance(0.6) else 0
        spread = 180 if steepness > 0.6 and chance(0.6) else 8 + 15 * steepness
        warm = chance(0.2)
        if warm:
            picture = tone(grey(picture), 1, random.uniform(0.2, 0.6), 0, random.uniform(0, 70))
        count = 1 + int(min(40, width * height / length**2 * log_uniform(0.2, 2)))
        places = np.random.uniform(0, 1, (count, 2)) * (width, height)
        for i in range(1, count):
            if chance(0.35):  # People walk in groups.
                places[i] = places[i - 1] + length * np.random.normal(0, (0.4, 0.2))

        owner = np.full((height, width), -1, np.int16)
        boxes, pixels = np.zeros((count, 4)), np.zeros(count)
        for i, place in enumerate(places[places[:, 1].argsort()]):
            is_person = not self.things or chance(0.8)
            cutout = random.choice(self.people if is_person else self.things)
            cutout = from_above(cutout, steepness) if is_person else cutout
            cutout = posed(cutout, length * log_uniform(0.8, 1.25), random.uniform(-spread, spread))
            corner = (place - np.array(cutout.shape[1::-1]) / 2).astype(int)
            x1, y1, x2, y2 = np.r_[corner, corner + cutout.shape[1::-1]].clip(0, (width, height) * 2)
            if x2 - x1 < 2 or y2 - y1 < 2:
                continue
            shown = cutout[y1 - corner[1] : y2 - corner[1], x1 - corner[0] : x2 - corner[0]]
            colours, alpha = shown[..., :3].copy(), shown[..., 3:] / np.float32(255)
            colours = (
                0.3 * grey(colours) + random.uniform(130, 178) if warm else colours * log_uniform(0.6, 1)
            )
            picture[y1:y2, x1:x2] = picture[y1:y2, x1:x2] * (1 - alpha) + colours * alpha
            owner[y1:y2, x1:x2][alpha[..., 0] > 0.3] = i
            if is_person:
                boxes[i], pixels[i] = (x1, y1, x2, y2), (cutout[..., 3] > 76).sum()

        seen = np.bincount(owner.ravel() + 1, minlength=count + 1)[1:] / np.maximum(pixels, 1)
        pasted = Labels.of_boxes(np.where(seen > 0.4, PERSON, UNSURE), boxes).only(pixels > 0)
        for i, (x1, y1, x2, y2) in enumerate(before.boxes.astype(int)):
            if (owner[y1 : y2 + 1, x1 : x2 + 1] >= 0).mean() > 0.4:
                before.classes[i] = UNSURE
        picture = thermal_palette(cv2.GaussianBlur(picture, (0, 0), 0.8)) if warm else picture
        return picture, before.joined(pasted)
