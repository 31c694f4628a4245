import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ffmpeg():
    return lambda line: subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *line.split()], check=True)


@pytest.fixture
def command():
    program = os.environ.get("FOLLOWSPOT", "followspot")
    return lambda line: subprocess.run([program, *line.split()], check=False, capture_output=True, text=True)


@pytest.fixture
def clip(ffmpeg):
    """in.mp4, of 50 frames, and the options that put one person in it without any network."""
    ffmpeg("-f lavfi -i testsrc2=160x120:25:d=2 -g 10 in.mp4")
    Path("person.txt").write_text("".join(f"{frame},7,100,50,30,60,1\n" for frame in range(1, 51)))
    return {"from_tracks": "person.txt"}


@pytest.fixture
def people_clip(ffmpeg):
    """people.mp4, the first frames of the demo's clip."""
    fetched = subprocess.run([ROOT / "pipelines/sample-clip"], check=False, capture_output=True, text=True)
    if fetched.returncode:
        pytest.skip(fetched.stderr)
    Path("sample.mp4").symlink_to(fetched.stdout.strip())
    ffmpeg("-i sample.mp4 -frames 20 -vf scale=640:-2 -an -preset ultrafast people.mp4")
