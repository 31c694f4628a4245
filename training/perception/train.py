"""The training loop, which runs for a set time and can be stopped and resumed."""

import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from .echo import batches_for
from .muon import Muon
from .task import Task

WARM_UP_STEPS = 200
STEPS_BETWEEN_AVERAGES = 8
SECONDS_BETWEEN_CHECKPOINTS = 60
SECONDS_WORTH_COMPILING_FOR = 480


def save(state: object, path: Path) -> None:
    """Never leaves half a file."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def make_optimiser(task: Task) -> torch.optim.Optimizer:
    groups = defaultdict(list)
    for name, parameter in task.network.named_parameters():
        if parameter.requires_grad:
            groups[task.pace(name), 0.05 if parameter.ndim > 1 else 0, task.is_orthogonal(name)].append(
                parameter
            )
    settings = [
        {"params": each, "pace": pace, "weight_decay": decay, "orthogonal": orthogonal}
        for (pace, decay, orthogonal), each in groups.items()
    ]
    return Muon(settings, betas=(0.9, 0.99), fused=True)


def compile_bodies(task: Task) -> None:
    for network in task.networks():
        network.get_submodule("body").compile(dynamic=False)


def train(task: Task, seconds: float, checkpoint: Path, workers: int) -> None:
    """Leaves the moving average of the weights in the task's network."""
    network, optimiser = task.network.train(), make_optimiser(task)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    parts: dict[str, nn.Module | torch.optim.Optimizer]
    parts = {"network": network, "average": average, "optimiser": optimiser}
    steps, spent = 0, 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint, task.device)
        for name, part in parts.items():
            part.load_state_dict(state[name])
        steps, spent = state["steps"], state["spent"]
    for seed in (random.seed, np.random.seed, torch.manual_seed):
        seed(steps)
    torch.backends.cudnn.benchmark = True
    if task.device.type == "cuda" and seconds - spent > SECONDS_WORTH_COMPILING_FOR:
        compile_bodies(task)

    recent = torch.zeros((), device=task.device)
    layout = "Training: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s{postfix}"
    with (
        batches_for(task, workers) as batches,
        tqdm(total=seconds, initial=min(spent, seconds), bar_format=layout, mininterval=5) as progress,
    ):
        start, saved_at = time.monotonic() - spent, spent
        while spent < seconds:
            steps += 1
            rate = task.learning_rate * min(steps / WARM_UP_STEPS, 1, 1.3 * (1 - spent / seconds))
            for group in optimiser.param_groups:
                group["lr"] = rate * group["pace"]
            task.harshness = 1 if spent < 0.85 * seconds else 0.45  # It ends nearer to ordinary pictures.
            inputs, targets = task.vary(*next(batches))
            with torch.autocast(task.device.type, torch.bfloat16):
                loss = task.loss(inputs, targets)
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 10, foreach=True)
            optimiser.step()

            recent.lerp_(loss.detach(), max(1 / steps, 0.01))
            spent = time.monotonic() - start
            if steps % STEPS_BETWEEN_AVERAGES == 0:
                average.update_parameters(network)
                if not recent.isfinite():
                    raise SystemExit("The loss is no longer a number. Go on with a lower --learning-rate.")
                progress.set_postfix_str(f"{steps} steps, loss {recent:.4f}", refresh=False)
                progress.update(min(spent, seconds) - progress.n)
            if spent >= min(seconds, saved_at + SECONDS_BETWEEN_CHECKPOINTS):
                state = {name: part.state_dict() for name, part in parts.items()}
                save(state | {"steps": steps, "spent": spent}, checkpoint)
                saved_at = spent
    network.load_state_dict(average.module.state_dict())


def trained_weights(checkpoint: Path) -> dict[str, torch.Tensor]:
    average = torch.load(checkpoint, "cpu")["average"]
    return {name.removeprefix("module."): value for name, value in average.items() if name != "n_averaged"}
