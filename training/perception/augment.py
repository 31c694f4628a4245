"""Random numbers, and random changes to one RGB picture."""

import math
import random

import cv2
import numpy as np

THERMAL_PALETTES = (cv2.COLORMAP_INFERNO, cv2.COLORMAP_PLASMA, cv2.COLORMAP_JET, cv2.COLORMAP_HOT)


def chance(probability: float) -> bool:
    return random.random() < probability


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def turn(degrees: float) -> np.ndarray:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def compress(picture: np.ndarray) -> np.ndarray:
    _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, random.randint(15, 70)])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def thermal_palette(picture: np.ndarray) -> np.ndarray:
    """White hot, black hot, or in false colours."""
    if chance(0.6):
        return 255 - picture if chance(0.2) else picture
    return cv2.applyColorMap(picture, random.choice(THERMAL_PALETTES))[..., ::-1].copy()


def draw_wires(picture: np.ndarray) -> None:
    """Thin things in front of the people, as branches, nets and railings are."""
    colour, size = (random.uniform(0, 1) ** 2 * 255,) * 3, picture.shape[1::-1]
    for _ in range(random.randint(3, 25)):
        points = np.random.uniform(0, size) + np.random.normal(0, 0.2 * max(size), (3, 2)).cumsum(0)
        cv2.polylines(picture, [points.astype(np.int32)], False, colour, random.choice((1, 1, 2)))
