"""A process can hold only one libtorch. This explains the clash with another, before the linker hits it."""

import importlib.util
import sys
import warnings

from ._build import LIBTORCH


def check_pytorch() -> None:
    if importlib.util.find_spec("torch") is None:
        return
    from importlib import metadata  # slow, and seldom needed

    theirs = next((each.version for each in metadata.distributions(name="torch")), None)
    if theirs is None or theirs.startswith(LIBTORCH + "."):
        return
    problem = f"followspot needs PyTorch {LIBTORCH}, and cannot share a process with PyTorch {theirs}"
    if "torch" in sys.modules:
        raise ImportError(f"{problem}; install pytorch={LIBTORCH} from conda-forge")
    warnings.warn(f"{problem}, so `import torch` will fail", stacklevel=1)


check_pytorch()
