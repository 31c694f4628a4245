"""Muon (Jordan et al., 2024), which gets further than Adam in few steps."""

import torch
from torch import Tensor


def orthogonalised(matrix: Tensor) -> Tensor:
    """Brings all singular values near to 1, by Newton-Schulz iteration."""
    x = (matrix / matrix.norm().clamp(min=1e-7)).bfloat16()
    for _ in range(5):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Muon(torch.optim.AdamW):
    """For the groups that are marked "orthogonal"; the others are Adam's. PyTorch's own takes no filters."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"] if group.get("orthogonal") else ():
                if not (state := self.state[weights]):
                    # Adam reads no checkpoint in which a state lacks a step.
                    state.update(momentum=torch.zeros_like(weights), step=torch.zeros(()))
                momentum = state["momentum"].lerp_(weights.grad, 0.1)
                update = orthogonalised(weights.grad.lerp(momentum, 0.9).flatten(1))
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                # Steps of this size are about as long as Adam's (Liu et al., 2025).
                weights.sub_(update.view_as(weights), alpha=0.2 * max(update.shape) ** 0.5 * group["lr"])
                weights.grad = None
        super().step()
