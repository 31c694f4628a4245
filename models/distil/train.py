"""The training loop, which runs for a set time and can be stopped and resumed."""

import time
from abc import ABC, abstractmethod
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

LEARNING_RATE = 2.5e-3
WARM_UP_STEPS = 150
SECONDS_BETWEEN_CHECKPOINTS = 60


class Lesson(nn.Module, ABC):
    """A student, with what it learns from."""

    student: nn.Module
    output: str
    free_axes: tuple[tuple[str, int, str], ...]  # tensor, axis and name of each size that the caller chooses

    @abstractmethod
    def examples(self, count: int) -> tuple[Tensor, list[Tensor]]:
        """Fresh inputs for the student, and the targets that `loss` needs."""

    @abstractmethod
    def loss(self, pictures: Tensor, targets: list[Tensor]) -> Tensor: ...


def save(state: object, path: Path) -> None:
    """Never leaves half a file."""
    partial = path.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(path)


def train(lesson: Lesson, batch: int, seconds: float, checkpoint: Path) -> None:
    device = torch.get_default_device().type
    lesson.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    matrices, others = (
        [p for p in lesson.parameters() if (p.ndim > 1) == wanted] for wanted in (True, False)
    )
    groups = [{"params": matrices, "weight_decay": 0.05}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    scaler = torch.GradScaler(device, init_scale=1024, enabled=device == "cuda")
    steps, spent = 0, 0.0
    if checkpoint.exists():
        state = torch.load(checkpoint, device)
        lesson.load_state_dict(state["lesson"])
        optimiser.load_state_dict(state["optimiser"])
        steps, spent = state["steps"], state["spent"]
    torch.manual_seed(steps)

    start, saved_at = time.monotonic() - spent, spent
    recent: list[float] = []
    layout = "Training: {percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s{postfix}"
    with tqdm(total=seconds, initial=min(spent, seconds), bar_format=layout) as progress:
        while spent < seconds:
            steps += 1
            for group in optimiser.param_groups:
                group["lr"] = LEARNING_RATE * min(steps / WARM_UP_STEPS, 1, 1.4 * (1 - spent / seconds))
            pictures, targets = lesson.examples(batch)
            with torch.autocast(device, torch.float16, enabled=scaler.is_enabled()):
                loss = lesson.loss(pictures, targets)
            optimiser.zero_grad()
            scaler.scale(loss).backward()
            scaler.step(optimiser)
            scaler.update()

            recent = [*recent[-49:], loss.item()]
            spent = time.monotonic() - start
            progress.set_postfix_str(f"{steps} steps, loss {sum(recent) / len(recent):.4f}", refresh=False)
            progress.update(min(spent, seconds) - progress.n)
            if spent >= min(seconds, saved_at + SECONDS_BETWEEN_CHECKPOINTS):
                state = {"lesson": lesson.state_dict(), "optimiser": optimiser.state_dict()}
                save(state | {"steps": steps, "spent": spent}, checkpoint)
                saved_at = spent
