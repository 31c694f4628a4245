import subprocess
import sys
from pathlib import Path


def test_another_pytorch_is_explained():
    Path("torch.py").touch()
    Path("torch-1.13.0.dist-info").mkdir()
    Path("torch-1.13.0.dist-info/METADATA").write_text("Name: torch\nVersion: 1.13.0\n")
    for script, status in [("import torch, followspot", 1), ("import followspot", 0)]:
        ended = subprocess.run([sys.executable, "-c", script], check=False, capture_output=True, text=True)
        assert ended.returncode == status
        assert "cannot share a process with PyTorch 1.13.0" in ended.stderr
