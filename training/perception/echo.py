"""Data echoing (Choi et al., 2019): a GPU that outruns the cores learns again from recent examples."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from queue import Queue
from threading import Event, Thread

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


@contextmanager
def made_by_workers(task: Task, workers: int) -> Iterator[Queue[Batch | Exception]]:
    task.preload()
    pinned = task.device.type == "cuda"
    loader = iter(DataLoader(task, None, num_workers=workers, pin_memory=pinned, worker_init_fn=step_back))
    fresh: Queue[Batch | Exception] = Queue(2)
    done = Event()

    def fetch() -> None:
        try:
            while not done.is_set():
                fresh.put(next(loader))
        except Exception as error:  # noqa: BLE001 (Whoever takes it raises it again.)
            fresh.put(error)

    thread = Thread(target=fetch, daemon=True)
    thread.start()
    try:
        yield fresh
    finally:  # The thread must end before the workers that it waits for.
        done.set()
        while not fresh.empty():
            fresh.get()
        thread.join()


def echoed(task: Task, fresh: Queue[Batch | Exception]) -> Iterator[Batch]:
    """Batches on the task's device, drawn at random from the latest that the workers have made."""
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


@contextmanager
def batches_for(task: Task, workers: int) -> Iterator[Iterator[Batch]]:
    if task.device.type == "cpu":
        yield iter(task)
    else:
        with made_by_workers(task, workers) as fresh:
            yield echoed(task, fresh)
