"""Data echoing (Choi et al., 2019): a GPU that outruns the cores learns again from recent examples."""

import os
from collections.abc import Iterator
from queue import Queue
from threading import Thread

import cv2
import torch
from torch.utils.data import DataLoader

from .task import Batch, Task

KEPT_BATCHES = 256
MOST_SHOWINGS = 4  # of an example, on average


def step_back(_: int) -> None:
    """A worker takes one core at most, and gives way to the process that feeds the GPU."""
    cv2.setNumThreads(0)
    os.nice(10)


def echoed(task: Task, workers: int) -> Iterator[Batch]:
    """Batches on the task's device, drawn at random from the latest that the workers have made."""
    task.photos.load()
    pinned = task.device.type == "cuda"
    loader = iter(DataLoader(task, None, num_workers=workers, pin_memory=pinned, worker_init_fn=step_back))
    fresh: Queue[Batch | Exception] = Queue(2)

    def fetch() -> None:
        try:
            for batch in loader:
                fresh.put(batch)
        except Exception as error:  # noqa: BLE001 (It is raised again below.)
            fresh.put(error)

    Thread(target=fetch, daemon=True).start()
    stores = [
        part.new_empty((KEPT_BATCHES * task.batch, *part.shape[1:]), device=task.device)
        for part in task.examples(1)
    ]
    made = shown = 0
    while True:
        # While few are kept, an echo would follow close behind its example.
        if made < KEPT_BATCHES / 8 or shown >= MOST_SHOWINGS * made or not fresh.empty():
            if isinstance(batch := fresh.get(), Exception):
                raise batch
            for store, part in zip(stores, batch, strict=True):
                store.split(task.batch)[made % KEPT_BATCHES].copy_(part.to(task.device, non_blocking=True))
            made += 1
        shown += 1
        chosen = torch.randint(min(made, KEPT_BATCHES) * task.batch, (task.batch,), device=task.device)
        yield stores[0][chosen], stores[1][chosen]
