"""What the re-identification network learns from: people in many outfits, each with a teacher's embedding.

The photos show mostly sport and people at tables. Other legs and other colours make passers-by of them.
"""

import random
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from tqdm import tqdm

from . import coco
from .augment import chance, log_uniform
from .photos import Photo

FILE = "outfits.npz"
BOX, MARGIN = np.array([64, 128]), 8  # of a crop, in pixels
CROP = BOX + 2 * MARGIN
SMALLEST_PERSON = 56  # pixels tall
HIP_LEVEL, SLENDERNESS = 0.52, 2.7  # of someone who stands, as shares of their height and width
SLEEVES, LEGS = ([5, 7, 9], [6, 8, 10]), ([11, 13, 15], [12, 14, 16])


class Figure(NamedTuple):
    picture: np.ndarray  # of the size CROP, with the person's box stretched to BOX
    joints: np.ndarray  # in its pixels
    slenderness: float  # the box's height over its width, before it was stretched


def cropped(photo: Photo, box: np.ndarray, joints: np.ndarray) -> Figure:
    size = box[2:] - box[:2]
    scale = BOX / size
    shift = MARGIN - scale * box[:2]
    picture = photo.warp(np.c_[np.diag(scale), shift], tuple(CROP), coco.PADDING)
    return Figure(picture, np.c_[joints[:, :2] * scale + shift, joints[:, 2]], size[1] / size[0])


def as_if_standing(box: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """The box that this head and torso would have on straight legs."""
    height = (joints[11:13, 1].mean() - box[1]) / HIP_LEVEL
    middle, reach = joints[[5, 6, 11, 12], 0].mean(), height / SLENDERNESS / 2
    return np.array([middle - reach, box[1], middle + reach, box[1] + height])


def on_legs_of(upper: Figure, lower: Figure) -> Figure:
    seam = MARGIN + BOX[1] * (HIP_LEVEL - 0.02)
    shift = upper.joints[11:13, 0].mean() - lower.joints[11:13, 0].mean()
    legs = np.roll(lower.picture, round(shift), 1)
    below = ((np.arange(CROP[1]) - seam) / 5 + 0.5).clip(0, 1)[:, None, None]
    joints = np.r_[upper.joints[:13], lower.joints[13:] + (shift, 0, 0)]
    return Figure((upper.picture * (1 - below) + legs * below).astype(np.uint8), joints, upper.slenderness)


def street_colour() -> np.ndarray:
    """Most are dark or dull, and blue is the commonest hue."""
    hue = (
        random.gauss(220, 12)
        if chance(0.3)
        else random.gauss(20, 20)
        if chance(0.3)
        else random.uniform(0, 360)
    )
    colour = np.array([[[hue % 360, 0.85 * random.random() ** 2, log_uniform(0.08, 0.9)]]], np.float32)
    return 255 * cv2.cvtColor(colour, cv2.COLOR_HSV2RGB)[0, 0]


def dyed(figure: Figure, limbs: tuple[list[int], list[int]]) -> Figure:
    """Gives a new colour to the pixels near those limbs that have the garment's colour."""
    points = figure.joints[:, :2].round().astype(np.int32)
    core = np.zeros(CROP[::-1], np.uint8)
    lengths = 3 if chance(0.7) else 2
    cv2.polylines(core, [points[limb[:lengths]] for limb in limbs], False, 1, 3)
    if limbs is SLEEVES:
        cv2.fillConvexPoly(core, points[[5, 6, 12, 11]], 1)
    if not core.any():
        return figure
    pixels = figure.picture.astype(np.float32)
    difference = pixels - np.median(pixels[core > 0], 0)
    shade = difference.mean(2, keepdims=True)
    alike = np.exp(-np.square(difference - 0.7 * shade).sum(2) / 60**2)
    distance = cv2.distanceTransform(1 - core, cv2.DIST_L2, 3)
    cover = (1.5 * alike * (3 - distance / 3).clip(0, 1) + (chance(0.6) * (1 - distance / 6)).clip(0)).clip(
        0, 1
    )
    colour = street_colour()
    cloth = colour + (0.5 * shade + 0.5 * difference) * (0.25 + colour.max() / 255) * random.uniform(0.5, 1)
    return figure._replace(
        picture=(pixels + cover[..., None] * (cloth - pixels)).clip(0, 255).astype(np.uint8)
    )


def restyled(figure: Figure) -> Figure:
    for limbs in (SLEEVES, LEGS):
        figure = dyed(figure, limbs) if chance(0.75) else figure
    return figure


def figures_in(photos: list[Photo]) -> Iterator[Figure]:
    """Those who stand are shown most often, since the teacher knows them best."""
    standing: deque[Figure] = deque(maxlen=500)
    for photo in tqdm(photos, "Dressing", mininterval=5):
        for box, joints in zip(photo.poses.boxes, photo.poses.joints, strict=True):
            width, height = box[2:] - box[:2]
            sure, lean = joints[:, 2] > 0.4, coco.lean(joints)
            if height < SMALLEST_PERSON or lean is None or not sure[[5, 6, 11, 12]].all():
                continue
            hips = (joints[11:13, 1].mean() - box[1]) / height
            upright, whole = abs(lean) < 20 and hips > 0.3, sure[15:].any()
            if upright and whole and hips < 0.6 and height > 1.8 * width:
                figure = cropped(photo, box, joints)
                if sure[13:].all() and height > 2.2 * width:
                    standing.append(figure)
                yield figure
                yield from (restyled(figure) for _ in range(2))
            elif upright and standing:
                upper = cropped(photo, as_if_standing(box, joints), joints)
                yield on_legs_of(upper, restyled(random.choice(standing)))
                yield restyled(on_legs_of(upper, random.choice(standing)))
            elif whole and chance(0.5):
                yield cropped(photo, box, joints)
        photo.pyramid.clear()


def write_outfits(photos: list[Photo], teacher_file: Path, target: Path) -> None:
    import openvino  # Only this step needs it.

    teacher = openvino.Core().compile_model(
        teacher_file, "CPU", {"INFERENCE_NUM_THREADS": cv2.getNumThreads()}
    )
    figures, embeddings = [], []
    for figure in figures_in(random.sample(photos, len(photos))):
        bgr = cv2.resize(figure.picture[MARGIN:-MARGIN, MARGIN:-MARGIN, ::-1], (128, 256))
        embeddings.append(teacher(bgr.transpose(2, 0, 1)[None].astype(np.float32))[0].ravel())
        figures.append(figure)
    if not figures:
        raise SystemExit(f"{target.parent}: no photo has poses yet; `label-poses` adds them")
    pictures, joints, slenderness = (np.array(column) for column in zip(*figures, strict=True))
    partial = target.with_suffix(".partial.npz")
    np.savez(partial, pictures=pictures, joints=joints, slenderness=slenderness, embeddings=embeddings)
    partial.replace(target)
