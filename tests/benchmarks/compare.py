"""Times `followspot run` on labelled videos, beside any peers, and says where the time goes.

Each SEQUENCE is a MOTChallenge folder with a video.mp4. Options after `--` go to `followspot run`. A peer is a
command that takes a results folder and the sequences, and whose last line is JSON with "fps" and "HOTA".
"""

import argparse
import json
import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# COCO's spread of each joint: the nose, then each pair.
SIGMAS = [0.026] + [s for s in (0.025, 0.035, 0.079, 0.072, 0.062, 0.107, 0.087, 0.089) for _ in range(2)]
Person = dict[str, Any]


def followspot_run(videos: list[Path], tracks: Path, options: list[str]) -> list[str]:
    return ["followspot", "run", *map(str, videos), "--tracks", str(tracks), "--lookahead", "0", *options]


def timed(command: list[str]) -> tuple[float, float]:
    """The whole process's seconds, start-up included, and its peak megabytes."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as errors:
        _, status, usage = os.wait4(subprocess.Popen(command, stderr=errors).pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read())
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def track(sequences: list[Path], videos: list[Path], results: Path, options: list[str]) -> str:
    results.mkdir(exist_ok=True)
    seconds, megabytes = timed(followspot_run(videos, results / "{stem}.jsonl", options))
    frames = sum(len(file.read_text().splitlines()) for file in results.iterdir())
    truth = results.parent / "truth"
    truth.mkdir(exist_ok=True)
    for sequence in sequences:
        if not (truth / sequence.name).exists():
            (truth / sequence.name).symlink_to(sequence)
    scores = subprocess.check_output(["followspot", "eval", "--truth", truth, results], text=True)
    return f"{frames / seconds:6.1f} fps  HOTA {scores.splitlines()[-1].split()[1]}  {megabytes:.0f} MB"


def iou(a: list[float], b: list[float]) -> float:
    both = math.prod(max(0, min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i])) for i in (0, 1))
    return both / (a[2] * a[3] + b[2] * b[3] - both)


def posed(line: str) -> list[Person]:
    return [p for p in json.loads(line)["people"] if p["id"] and p.get("keypoints") and not p["predicted"]]


def similarities(reference: Path, result: Path) -> Iterator[float]:
    """The OKS of each person in the reference with whoever overlaps them in the result."""
    for first, second in zip(
        reference.read_text().splitlines(), result.read_text().splitlines(), strict=True
    ):
        for person in posed(first):
            overlaps = [(iou(person["box"], other["box"]), other) for other in posed(second)]
            overlap, other = max(overlaps, key=lambda pair: pair[0], default=(0, person))
            area = 0.53 * person["box"][2] * person["box"][3]
            joints = zip(person["keypoints"], other["keypoints"], SIGMAS, strict=True)
            each = [
                math.exp(-(math.dist(a[:2], b[:2]) ** 2) / (8 * area * s * s))
                for a, b, s in joints
                if a[2] >= 0.3
            ]
            if overlap >= 0.5 and each:
                yield statistics.fmean(each)


def element_costs(video: Path, folder: Path, options: list[str]) -> str:
    """From entering each element to leaving it, which includes any wait for a core."""
    log = folder / "trace.log"
    tracing = {
        "GST_TRACERS": "latency(flags=element)",
        "GST_DEBUG": "GST_TRACER:7",
        "GST_DEBUG_FILE": str(log),
    }
    command = followspot_run([video], folder / "traced.jsonl", options)
    subprocess.run(command, env=os.environ | tracing, check=True, capture_output=True)
    times = defaultdict(list)
    for name, nanoseconds in re.findall(
        r"element=\(string\)(pose[a-z]+|reidembed|[a-z]+track)\d*,.*? time=\(guint64\)(\d+)", log.read_text()
    ):
        times[name].append(int(nanoseconds) / 1e6)
    return ", ".join(f"{name} {statistics.fmean(values):.2f}" for name, values in times.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sequences", metavar="SEQUENCE", type=Path, nargs="+")
    parser.add_argument("--peer", action="append", default=[], help="a peer's command; may be repeated")
    parser.add_argument("--runs", type=int, default=1, help="how often each is timed, in turn")
    parser.add_argument("--shortcuts", action="store_true", help="also measure what the shortcuts lose")
    parser.add_argument("--elements", action="store_true", help="also print each element's time for a frame")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, options = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    sequences = [sequence.resolve() for sequence in arguments.sequences]

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        videos = [folder / f"{sequence.name}.mp4" for sequence in sequences]
        for video, sequence in zip(videos, sequences, strict=True):
            video.symlink_to(sequence / "video.mp4")

        for _ in range(arguments.runs):
            print(f"{'followspot':20}{track(sequences, videos, folder / 'default', options)}", flush=True)
            for peer in map(shlex.split, arguments.peer):
                output = subprocess.check_output(
                    [*peer, folder / "peer", *sequences], text=True, stderr=subprocess.DEVNULL
                )
                figures = json.loads(output.splitlines()[-1])
                print(f"{peer[-1]:20}{figures['fps']:6.1f} fps  HOTA {figures['HOTA']:.2f}", flush=True)
        if arguments.shortcuts:
            exhaustive = [*options, "--set", "posedetect.shortcuts=false"]
            print(f"{'without shortcuts':20}{track(sequences, videos, folder / 'full', exhaustive)}")
            for file in sorted((folder / "full").iterdir()):
                mean = statistics.fmean(similarities(file, folder / "default" / file.name))
                print(f"{file.stem:20} mean OKS with shortcuts {mean:.3f}")
        for video in videos if arguments.elements else []:
            print(f"{video.stem:20} ms a frame: {element_costs(video, folder, options)}")


if __name__ == "__main__":
    main()
