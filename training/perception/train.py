"""The training loop, which runs for a set time and can be stopped and resumed."""

import os
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from torch.utils.data import DataLoader, IterableDataset
from tqdm import tqdm

from . import coco

Batch = tuple[np.ndarray, np.ndarray]  # RGB pictures [N, H, W, 3], and what the loss needs to know of them

WARM_UP_STEPS = 200
STEPS_BETWEEN_AVERAGES = 8
SECONDS_BETWEEN_CHECKPOINTS = 120


class Task(IterableDataset, ABC):
    """A network, with what it learns from."""

    network: nn.Module
    output: str
    free_axes: tuple[tuple[str, int, str], ...]  # tensor, axis and name of each size that the caller chooses
    batch: int
    learning_rate: float

    @abstractmethod
    def examples(self, count: int) -> Batch: ...

    @abstractmethod
    def loss(self, pictures: Tensor, targets: Tensor) -> Tensor: ...

    def exported(self) -> nn.Module:
        """What the product runs."""
        return deepcopy(self.network)

    def inputs(self, count: int) -> Tensor:
        return torch.from_numpy(coco.normalise(self.examples(count)[0]))

    def __iter__(self) -> Iterator[Batch]:
        while True:
            yield self.examples(self.batch)


def save(state: object, path: Path) -> None:
    """Never leaves half a file."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def train(task: Task, device: str, seconds: float, checkpoint: Path) -> None:
    """Leaves the moving average of the weights in the task's network."""
    network = task.network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    matrices, others = (
        [p for p in network.parameters() if (p.ndim > 1) == wanted] for wanted in (True, False)
    )
    groups = [{"params": matrices, "weight_decay": 0.05}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    parts: dict[str, nn.Module | torch.optim.Optimizer]
    parts = {"network": network, "average": average, "optimiser": optimiser}
    steps, spent = 0, 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        for name, part in parts.items():
            part.load_state_dict(state[name])
        steps, spent = state["steps"], state["spent"]
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(steps)

    # On a GPU the cores make the examples. Otherwise they have the network to run.
    batches = iter(DataLoader(task, None, num_workers=0 if device == "cpu" else os.cpu_count() or 0))
    mean, deviation = (torch.from_numpy(x).to(device) for x in (coco.MEAN, coco.DEVIATION))
    start, saved_at = time.monotonic() - spent, spent
    recent: list[float] = []
    layout = "Training: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s{postfix}"
    with tqdm(total=seconds, initial=min(spent, seconds), bar_format=layout, mininterval=5) as progress:
        while spent < seconds:
            steps += 1
            for group in optimiser.param_groups:
                group["lr"] = task.learning_rate * min(steps / WARM_UP_STEPS, 1, 1.3 * (1 - spent / seconds))
            pictures, targets = (tensor.to(device) for tensor in next(batches))
            with torch.autocast(torch.device(device).type, torch.bfloat16):
                loss = task.loss(((pictures - mean) / deviation).permute(0, 3, 1, 2), targets)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 10, foreach=True)
            optimiser.step()
            if steps % STEPS_BETWEEN_AVERAGES == 0:
                average.update_parameters(network)

            recent = [*recent[-199:], loss.item()]
            spent = time.monotonic() - start
            progress.set_postfix_str(f"{steps} steps, loss {sum(recent) / len(recent):.4f}", refresh=False)
            progress.update(min(spent, seconds) - progress.n)
            if spent >= min(seconds, saved_at + SECONDS_BETWEEN_CHECKPOINTS):
                state = {name: part.state_dict() for name, part in parts.items()}
                save(state | {"steps": steps, "spent": spent}, checkpoint)
                saved_at = spent
    network.load_state_dict(average.module.state_dict())
