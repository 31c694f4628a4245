"""Every training photo in the device's memory, to be sampled at any place and scale."""

import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from . import coco

LONGEST_SIDE = 640
HALVINGS = 4


def read_pyramid(path: Path) -> list[np.ndarray]:
    picture = cv2.imread(str(path), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise SystemExit(f"{path}: cannot be decoded as a picture")
    size = np.array(picture.shape[1::-1]) * min(1, LONGEST_SIDE / max(picture.shape[:2]))
    sizes = (np.ceil(size / 2**level).astype(int).tolist() for level in range(HALVINGS))
    return [cv2.resize(picture, each, interpolation=cv2.INTER_AREA) for each in sizes]


def pixel_centres(width: int, height: int) -> Tensor:
    """[height, width, 2] of x, y."""
    return torch.stack(torch.meshgrid(torch.arange(width), torch.arange(height), indexing="xy"), -1) + 0.5


class Photos:
    def __init__(self, folders: Sequence[Path]) -> None:
        listings = [coco.photos_in(folder) for folder in folders]
        self.paths = [path for listing in listings for path in listing]
        # Each folder is drawn equally often, so that a small one with other scenery still counts.
        self.weights = torch.cat([torch.full([len(listing)], 1 / len(listing)) for listing in listings])
        with ThreadPoolExecutor() as pool:
            pyramids = tqdm(pool.map(read_pyramid, self.paths), "Reading photos", len(self.paths))
            levels = [level for pyramid in pyramids for level in pyramid]
        self.pixels = torch.as_tensor(np.concatenate([level.reshape(-1, 3) for level in levels]))
        self.level_sizes = torch.tensor([level.shape[1::-1] for level in levels], dtype=torch.int32)
        self.level_starts = self.level_sizes.prod(1).cumsum(0) - self.level_sizes.prod(1)
        self.sizes = self.level_sizes[::HALVINGS].float()

    def fingerprint(self) -> str:
        """Changes with the list of photos."""
        return f"{zlib.crc32(' '.join(path.name for path in self.paths).encode()):08x}"

    def sample(self, photo: Tensor, points: Tensor, step: Tensor, outside: Tensor | float) -> Tensor:
        """Pictures [B, 3, H, W] of the colours at `points` [B, H, W, 2], which lie `step` pixels apart.

        `photo` and `step` broadcast to [B, H, W], so that one picture can show many photos.
        """
        level = photo * HALVINGS + step.log2().clamp(0, HALVINGS - 1).long()
        size, start = self.level_sizes[level], self.level_starts[level]
        fractions = points / self.sizes[photo]
        position = (fractions * size - 0.5).clamp(min=0).minimum(size - 1)
        low, share = position.int(), position.frac()
        taps = [(low, 1 - share), ((low + 1).minimum(size - 1), share)]
        colours = torch.zeros(())
        for (x, x_share), (y, y_share) in product(taps, taps):
            tap = self.pixels[start + y[..., 1] * size[..., 0] + x[..., 0]]
            colours = colours.addcmul(tap, x_share[..., :1] * y_share[..., 1:])
        inside = ((fractions - 0.5).abs() <= 0.5).all(-1, keepdim=True)
        return colours.where(inside, outside).permute(0, 3, 1, 2)

    def warp(
        self, photo: Tensor, origin: Tensor, axes: Tensor, grid: Tensor, outside: Tensor | float
    ) -> Tensor:
        """One picture for each photo, sampled at `origin + grid @ axes`."""
        x_axis, y_axis = axes[:, None, None].unbind(3)
        points = origin[:, None, None] + grid[..., :1] * x_axis + grid[..., 1:] * y_axis
        return self.sample(photo[:, None, None], points, x_axis.norm(dim=-1), outside)
