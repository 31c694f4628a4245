"""Random changes to one RGB picture, in imitation of the cameras that no data set here shows."""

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


def tone(picture: np.ndarray, gamma: float, gain: float, cast: float, black: float = 0) -> np.ndarray:
    gains = gain * np.exp(np.random.uniform(-cast, cast, 3))
    curve = black + (255 - black) * gains * np.linspace(0, 1, 256)[:, None] ** gamma
    return cv2.LUT(picture, curve.clip(0, 255).astype(np.uint8)[None])


def add_noise(picture: np.ndarray, deviation: float) -> np.ndarray:
    noise = np.empty(picture.shape, np.int16)
    cv2.randn(noise, np.zeros(3), np.full(3, deviation))
    return cv2.add(picture, noise, dtype=cv2.CV_8U)


def blur(picture: np.ndarray, coarsest: float) -> np.ndarray:
    """A soft lens or, where the two directions differ, motion."""
    across = log_uniform(1.2, coarsest) / 2.5
    return cv2.GaussianBlur(picture, (0, 0), across, sigmaY=across if chance(0.7) else 0.3)


def compress(picture: np.ndarray) -> np.ndarray:
    _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, random.randint(15, 70)])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))


def thermal_palette(picture: np.ndarray) -> np.ndarray:
    """White hot, black hot, or in false colours."""
    if chance(0.6):
        return 255 - picture if chance(0.2) else picture
    return cv2.applyColorMap(picture, random.choice(THERMAL_PALETTES))[..., ::-1].copy()


def degrade(picture: np.ndarray, coarsest: float = 3) -> np.ndarray:
    """Most pictures are only a little off. Some become night, haze, infrared or a negative."""
    saturation = 0 if chance(0.08) else log_uniform(0.6, 1.4)
    picture = cv2.addWeighted(picture, saturation, grey(picture), 1 - saturation, 0)
    if chance(0.03):
        picture = thermal_palette(255 - grey(picture) if chance(0.6) else grey(picture))
    night = chance(0.1)
    if night:
        picture = tone(picture, log_uniform(1, 2.2), log_uniform(0.2, 0.7), 0.3, random.uniform(0, 25))
    else:
        black = random.uniform(0, 90) if chance(0.1) else 0
        picture = tone(picture, log_uniform(0.7, 1.4), log_uniform(0.75, 1.25), 0.1, black)
    if chance(0.2):
        picture = blur(picture, coarsest)
    if night or chance(0.2):
        picture = add_noise(picture, random.uniform(1, 6))
    return compress(picture) if chance(0.2) else picture
