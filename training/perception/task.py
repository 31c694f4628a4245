"""What the training loop needs to know of a network."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import IterableDataset

from .photos import Photos

Batch = tuple[Tensor, Tensor]  # pictures, and what the loss needs to know of them


class Task(IterableDataset, ABC):
    """A network, with what it learns from. Cores make the examples, and the device varies them."""

    network: nn.Module
    guide: nn.Module | None = None  # another network that it needs, and that does not learn
    output: str
    free_axes: tuple[tuple[str, int, str], ...]  # tensor, axis and name of each size that the caller chooses
    batch: int  # on a processor
    gpu_batch: int
    learning_rate: float  # on a processor, going on from an export
    gpu_learning_rate: float

    def __init__(self, photos: Photos) -> None:
        self.photos, self.device = photos, torch.device("cpu")
        self.harshness = 1.0  # scales how often `vary` makes a picture hard

    @abstractmethod
    def example(self) -> tuple[np.ndarray, np.ndarray]:
        """An RGB picture [H, W, 3] and its labels, each always of the same shape."""

    @abstractmethod
    def vary(self, pictures: Tensor, labels: Tensor) -> Batch:
        """From examples, with their pictures as [N, 3, H, W], to the network's input and its targets."""

    @abstractmethod
    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor: ...

    def preload(self) -> None:
        """Reads what the workers will share."""
        self.photos.load()

    def pace(self, parameter: str) -> float:
        """Its share of the learning rate."""
        return 1

    def is_orthogonal(self, parameter: str) -> bool:
        """Whether it takes Muon's steps rather than Adam's."""
        return False

    def exported(self) -> nn.Module:
        """What the product runs."""
        return deepcopy(self.network)

    def networks(self) -> list[nn.Module]:
        return [network for network in (self.network, self.guide) if network]

    def move_to(self, device: str) -> None:
        self.device = torch.device(device)
        for network in self.networks():
            network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def examples(self, count: int) -> Batch:
        pictures, labels = zip(*(self.example() for _ in range(count)), strict=True)
        return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2), torch.from_numpy(np.stack(labels))

    def inputs(self) -> Tensor:
        """A small batch, for measuring the network's activations."""
        return self.vary(*(tensor.to(self.device) for tensor in self.examples(type(self).batch)))[0]

    def exported_inputs(self) -> dict[str, Tensor]:
        """The same, as the exported network takes and names them."""
        return {"input": self.inputs()}

    def __iter__(self) -> Iterator[Batch]:
        while True:
            yield self.examples(self.batch)
