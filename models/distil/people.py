"""Finds the people in the photos and labels their joints, once, with the two teachers."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torchvision.ops import batched_nms
from tqdm import tqdm

from . import coco
from .augment import normalise
from .detector import STRIDES, RtmDet
from .photos import Photos, pixel_centres
from .teacher import Teacher

DETECTOR_SIDE = 320
CROP = (192, 256)
VIEWS = ((1.0, False), (1.0, True), (1.15, False), (0.9, True))  # pixels per crop pixel, and mirroring
SURE_JOINT = 0.85  # TinyPose's peak on a joint in plain sight


class People(NamedTuple):
    photo: Tensor
    boxes: Tensor
    joints: Tensor  # x, y, confidence


def frame(boxes: Tensor, crop: tuple[int, int]) -> tuple[Tensor, Tensor]:
    """Each crop's centre, and its photo pixels per crop pixel."""
    step = coco.CROP_MARGIN * ((boxes[:, 2:] - boxes[:, :2]) / torch.tensor(crop)).amax(1)
    return (boxes[:, :2] + boxes[:, 2:]) / 2, step


def read_labels(photos: Photos) -> People:
    labels = [
        coco.read_people(path, *size) for path, size in zip(photos.paths, photos.sizes.tolist(), strict=True)
    ]
    photo = torch.tensor([i for i, (boxes, _) in enumerate(labels) for _ in boxes], dtype=torch.long)
    boxes, joints = (torch.cat([torch.from_numpy(x) for x in part]) for part in zip(*labels, strict=True))
    return People(photo, boxes.to(photo.device), joints.to(photo.device))


def find(photos: Photos, photo: Tensor, detector: RtmDet) -> People:
    step = photos.sizes[photo].amax(1)[:, None, None] / DETECTOR_SIDE
    grid = pixel_centres(DETECTOR_SIDE, DETECTOR_SIDE)
    pictures = photos.warp(photo, torch.zeros(len(photo), 2), step * torch.eye(2), grid, coco.PADDING)
    levels = zip(detector.levels(pictures), STRIDES[:3], strict=True)
    rows = torch.cat([level.rows(stride) for level, stride in levels], 1)
    boxes, scores = rows[..., :4] * step, rows[..., 4]
    good = (scores > 0.45) & ((boxes[..., 2:] - boxes[..., :2]).amax(-1) > 56)
    owner = good.nonzero()[:, 0]
    kept = batched_nms(boxes[good], scores[good], owner, 0.55)
    return People(photo[owner[kept]], boxes[good][kept], torch.zeros(len(kept), coco.JOINTS, 3))


def estimate_joints(photos: Photos, photo: Tensor, boxes: Tensor, poser: Teacher) -> Tensor:
    """The peaks of the teacher's heatmaps, averaged over VIEWS."""
    centre, step = frame(boxes, CROP)
    half = torch.tensor(CROP) / 2
    cells = 4 * pixel_centres(CROP[0] // 4, CROP[1] // 4) - half
    grid = pixel_centres(*CROP) - half + 2  # TinyPose's cell i is centred on 4i, and ours on 4i + 2.
    views = []
    for zoom, mirrored in VIEWS:
        scale = torch.tensor([-zoom if mirrored else zoom, zoom])
        [seen] = poser(normalise(photos.warp(photo, centre, step[:, None, None] * scale.diag(), grid, 0)))
        back = (cells / scale / half).expand(len(photo), -1, -1, -1)
        seen = functional.grid_sample(seen, back, align_corners=False)
        views.append(seen[:, coco.MIRRORED_JOINTS] if mirrored else seen)
    heatmaps, cells = torch.stack(views).mean(0).flatten(2), cells.flatten(0, 1)
    peak, where = heatmaps.max(2, keepdim=True)
    summit = (heatmaps - 0.6 * peak).clamp(min=1e-9) * ((cells - cells[where]).norm(dim=-1) < 13)
    points = centre[:, None] + step[:, None, None] * (summit @ cells) / summit.sum(2, keepdim=True)
    return torch.cat([points, (peak / SURE_JOINT).clamp(0, 1)], 2)


def label(photos: Photos, detector: RtmDet, poser: Teacher, batch: int) -> People:
    """True boxes and joints are kept where a photo has them. The teachers supply the rest."""
    parts = [read_labels(photos)]
    everything = torch.arange(len(photos.paths))
    if len(unlabelled := everything[~torch.isin(everything, parts[0].photo)]):
        parts += [find(photos, some, detector) for some in tqdm(unlabelled.split(batch), "Finding people")]
    photo, boxes, truth = (torch.cat(column) for column in zip(*parts, strict=True))
    if not len(photo):
        raise SystemExit("The photos show nobody, so there are no poses to learn")
    chunks = tqdm(torch.arange(len(photo)).split(batch), f"Labelling {len(photo)} people")
    estimates = torch.cat([estimate_joints(photos, photo[some], boxes[some], poser) for some in chunks])
    return People(photo, boxes, truth.where(truth[..., 2:] > 0, estimates))
