"""Renders people as a ceiling camera sees them, of whom there are no photos. A figure is a heap of spheres."""

import random
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from .augment import chance, log_uniform, turn
from .cutouts import read_cutouts

SIDE = 176
PIXELS_PER_METRE = 88
TOP, TROUSERS, SKIN, HAIR, SHOES, BAG = range(6)
Sphere = tuple[np.ndarray, float, int]  # centre (right, forward, up) and radius in metres, and material


def limb(start: np.ndarray, end: np.ndarray, radii: tuple[float, float], material: int) -> Iterator[Sphere]:
    for share in np.linspace(0, 1, 2 + int(np.linalg.norm(end - start) / (0.7 * min(radii)))):
        yield start + share * (end - start), radii[0] + share * (radii[1] - radii[0]), material


def swung(length: float, forward: float, outward: float = 0) -> np.ndarray:
    """A bone that hangs down, swung by these angles in radians."""
    return length * np.array([np.sin(outward), np.sin(forward), -np.cos(forward) * np.cos(outward)])


def person() -> Iterator[Sphere]:
    """Someone who stands, walks or sits."""
    girth, sitting = log_uniform(0.9, 1.35), chance(0.12)
    stride = 0 if sitting else random.uniform(-0.5, 0.5) * chance(0.8)
    stoop = random.uniform(-0.03, 0.4 if chance(0.2) else 0.12)
    neck = -swung(0.52, -stoop)
    sleeves, shins = TOP if chance(0.7) else SKIN, TROUSERS if chance(0.85) else SKIN
    for side in (-1, 1):
        right = np.array([side, 0, 0])
        hip, shoulder = 0.08 * girth * right, neck + 0.175 * girth**0.6 * right - (0, 0, 0.05)
        yield from limb(0.8 * hip, neck + hip - (0, 0, 0.12), (0.1 * girth, 0.11 * girth), TOP)
        yield from limb(neck, shoulder, (0.06, 0.06 * girth), TOP)

        thigh = 1.5 if sitting else side * stride
        knee = hip + swung(0.44, thigh, side * random.uniform(0, 0.1))
        ankle = knee + swung(0.43, 0 if sitting else thigh - random.uniform(0, 0.6) * (stride != 0))
        yield from limb(hip - (0, 0, 0.06), knee, (0.09 * girth, 0.065 * girth), TROUSERS)
        yield from limb(knee, ankle, (0.06 * girth, 0.048), shins)
        yield from limb(ankle - (0, 0, 0.04), ankle + (0.03 * side, 0.16, -0.05), (0.047, 0.042), SHOES)

        upper = random.gauss(-0.8 * side * stride, 0.15) + 0.4 * sitting
        elbow = shoulder + swung(0.29, upper, side * random.uniform(0.05, 0.3))
        bend = random.uniform(1, 2) if sitting or chance(0.3) else random.uniform(0.1, 0.6)
        hand = elbow + swung(0.3, upper + bend, -side * 0.3 * bend * random.random())
        yield from limb(shoulder, elbow, (0.058 * girth, 0.048 * girth), TOP)
        yield from limb(elbow, hand, (0.045 * girth, 0.036), sleeves)
        yield hand + 0.15 * (hand - elbow), 0.04, SKIN
        if chance(0.12):
            yield from limb(hand - (0, 0.08, 0.2), hand + (0, 0.08, -0.2), (0.09, 0.09), BAG)

    head = neck + (0, random.uniform(0.01, 0.09), 0.15)
    gaze = np.r_[turn(random.gauss(0, 25)) @ (0, 1), 0]
    yield from limb(neck, head, (0.05, 0.05), SKIN)
    yield from limb(head + 0.03 * gaze, head + 0.04 * gaze - (0, 0, 0.06), (0.078, 0.058), SKIN)
    yield from limb(head - 0.02 * gaze, head + 0.005 * gaze + (0, 0, 0.025), (0.09, 0.088), HAIR)
    if chance(0.3):
        yield from limb(head - 0.04 * gaze, neck - (0, 0.09, random.uniform(0, 0.15)), (0.08, 0.06), HAIR)
    if chance(0.25):  # a rucksack, or a hood
        yield from limb(neck - (0, 0.14, 0.08), neck - (0, 0.19, random.uniform(0.1, 0.4)), (0.1, 0.13), BAG)


def thing() -> Iterator[Sphere]:
    """Luggage, a bin or a bush, so that being rendered is not enough to make a person."""
    for _ in range(random.randint(1, 4)):
        start, end = np.random.normal(0, 0.18, (2, 3)).clip(-0.4, 0.4)
        radii = log_uniform(0.04, 0.25), log_uniform(0.04, 0.25)
        yield from limb(start, end, radii, random.choice((TOP, TROUSERS, SHOES, BAG)))


def project(spheres: Iterator[Sphere], elevation: float) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's distance in metres, and its material or -1."""
    facing, tilt, distance = turn(random.uniform(0, 360)), turn(elevation), log_uniform(2.2, 9)
    depth, materials = np.full((SIDE, SIDE), distance + 1.2, np.float32), np.full((SIDE, SIDE), -1)
    pixels = np.arange(SIDE, dtype=np.float32)
    for centre, radius, material in spheres:
        right, forward = facing @ centre[:2]
        away, up = tilt @ (forward, centre[2])
        scale = PIXELS_PER_METRE * distance / (distance + away)
        x, y, reach = SIDE / 2 + scale * right, SIDE / 2 - scale * up, scale * radius
        rows, columns = (slice(max(int(c - reach), 0), max(int(c + reach + 2), 0)) for c in (y, x))
        bulge = reach**2 - (pixels[rows, None] - y) ** 2 - (pixels[columns] - x) ** 2
        surface = distance + away - np.sqrt(bulge.clip(0)) / scale
        nearer = (bulge > 0) & (surface < depth[rows, columns])
        depth[rows, columns][nearer], materials[rows, columns][nearer] = surface[nearer], material
    return depth, materials


def noise(cells: int) -> np.ndarray:
    coarse = np.random.normal(0, 1, (cells, random.randint(cells // 2, 2 * cells))).astype(np.float32)
    return cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def cloth(people: list[np.ndarray], height: float) -> np.ndarray:
    """What some real person wears at that share of their height, repeated."""
    cutout = random.choice(people)
    rows = cutout[int((height - 0.08) * len(cutout)) : int((height + 0.08) * len(cutout))]
    opaque = rows[:, (rows[..., 3] > 127).all(0), :3]
    patch = opaque if opaque.shape[1] > 3 else rows[..., :3]
    patch = cv2.copyMakeBorder(patch, 0, SIDE, 0, SIDE, cv2.BORDER_REFLECT)[:SIDE, :SIDE]
    plain = patch.mean((0, 1)) * (1 if chance(0.7) else log_uniform(0.25, 1.8))
    return plain + (patch - patch.mean((0, 1))) * random.uniform(0.1, 0.8)


def render(spheres: Iterator[Sphere], elevation: float, people: list[np.ndarray]) -> np.ndarray:
    depth, materials = project(spheres, elevation)
    skin = np.array([235, 185, 160]) * random.uniform(0.35, 1)
    hair = log_uniform(14, 150 if chance(0.3) else 50) * np.array([1.2, 1, 0.85]) ** random.uniform(0, 2)
    head = cloth(people, 0.35) if chance(0.15) else skin if chance(0.05) else hair
    paints = [cloth(people, 0.33), cloth(people, 0.62), skin, head, np.full(3, log_uniform(15, 230))]
    colours = np.zeros((SIDE, SIDE, 3))
    for material, paint in enumerate([*paints, cloth(people, 0.5)]):
        colours = np.where(materials[..., None] == material, paint, colours)

    folds = 0.007 * noise(14) + 0.003 * noise(36)
    relief = PIXELS_PER_METRE * (cv2.GaussianBlur(depth, (0, 0), 0.8) + folds * (materials != SKIN))
    normals = np.dstack([*np.gradient(relief), np.ones_like(relief)])
    light = np.r_[np.random.normal(0, 0.6, 2), 1]
    lit = (normals @ light / np.linalg.norm(normals, axis=2) / np.linalg.norm(light)).clip(0)
    hollow = (6 * (depth - cv2.GaussianBlur(depth, (0, 0), 3))).clip(0, 0.5)
    ambient, sheen = random.uniform(0.45, 0.9), random.uniform(0, 45) * lit**6 * (1 + 0.4 * noise(48))
    colours = colours * ((ambient + (1.15 - ambient) * lit) * (1 - hollow))[..., None] + sheen[..., None]

    outline = cv2.GaussianBlur((materials >= 0).astype(np.float32), (0, 0), 0.7)
    x, y, width, height = cv2.boundingRect((materials >= 0).astype(np.uint8))
    bgra = np.dstack([colours[..., ::-1], 510 * outline - 255]).clip(0, 255).astype(np.uint8)
    return bgra[y : y + height, x : x + width]


def write_figures(root: Path, count: int = 2000) -> None:
    people = read_cutouts(root / "cutouts")
    for folder, model, number in (("figures", person, count), ("props", thing, count // 5)):
        (root / folder).mkdir(exist_ok=True)
        for i in tqdm(range(number if people else 0), f"Rendering {folder}", mininterval=5):
            cv2.imwrite(str(root / folder / f"{i}.png"), render(model(), random.uniform(48, 90), people))
