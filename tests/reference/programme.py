"""Cuts two cameras' views of one scene together, as a vision mixer would, and writes the result as a labelled sequence.

    programme.py CAMERA_0 CAMERA_1 OUT [--start FRAME]

Each is a MOTChallenge folder with a video.mp4, and the two cameras' labels share their ids. Shots last three to eight
seconds, and every third begins with a dissolve of 0.6 seconds. It needs OpenCV and ffmpeg.
"""

import argparse
import random
import subprocess
from collections import defaultdict
from pathlib import Path

import cv2


def rows_by_frame(sequence):
    rows = defaultdict(list)
    for line in (sequence / "gt/gt.txt").read_text().splitlines():
        frame, rest = line.split(",", 1)
        rows[int(frame) - 1].append(rest)
    return rows


def mix(rate):
    """Yields the second camera's share of each frame."""
    chance, camera = random.Random(1), 0
    while True:
        for shot in range(3):
            blended = round(0.6 * rate) if shot == 2 else 0
            for i in range(round(chance.uniform(3, 8) * rate)):
                done = min((i + 1) / (blended + 1), 1)
                yield done if camera else 1 - done
            camera = 1 - camera


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("cameras", nargs=2, type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--start", type=int, default=0)
    options = parser.parse_args()

    videos = [cv2.VideoCapture(str(camera / "video.mp4")) for camera in options.cameras]
    labels = [rows_by_frame(camera) for camera in options.cameras]
    rate, width, height, length = (
        round(videos[0].get(key))
        for key in (
            cv2.CAP_PROP_FPS,
            cv2.CAP_PROP_FRAME_WIDTH,
            cv2.CAP_PROP_FRAME_HEIGHT,
            cv2.CAP_PROP_FRAME_COUNT,
        )
    )
    for video in videos:
        for _ in range(options.start):
            video.grab()
    (options.out / "gt").mkdir(parents=True)
    (options.out / "seqinfo.ini").write_text(
        f"[Sequence]\nframeRate={rate}\nseqLength={length - options.start}\nimWidth={width}\nimHeight={height}\n"
    )
    command = f"ffmpeg -v error -f rawvideo -pix_fmt bgr24 -s {width}x{height} -r {rate} -i - -crf 16 -pix_fmt yuv420p"
    with (
        subprocess.Popen([*command.split(), options.out / "video.mp4"], stdin=subprocess.PIPE) as encoder,
        (options.out / "gt/gt.txt").open("w") as truth,
    ):
        for frame, share in zip(range(options.start, length), mix(rate)):
            first, second = (video.read()[1] for video in videos)
            encoder.stdin.write(cv2.addWeighted(first, 1 - share, second, share, 0).tobytes())
            truth.writelines(f"{frame - options.start + 1},{row}\n" for row in labels[share > 0.5][frame])


if __name__ == "__main__":
    main()
