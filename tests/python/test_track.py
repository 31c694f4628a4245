import os
import re
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import followspot
import numpy as np
import pytest


def open_files():
    return [os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()]


@pytest.fixture
def silent_camera():
    """An address whose server accepts a connection and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server, f"rtsp://viewer:s3cret@127.0.0.1:{server.getsockname()[1]}/yard"


def test_gives_what_the_command_writes(people_clip, command):
    assert command("run people.mp4 --tracks out.jsonl --lookahead 0.5").returncode == 0
    written = followspot.read_tracks("out.jsonl")
    frames = list(followspot.track(Path("people.mp4"), embeddings=True))

    assert [frame.number for frame in frames] == list(range(20))
    assert len(written) >= 20
    assert np.concatenate([frame.ids for frame in frames]).tolist() == written.ids.tolist()
    np.testing.assert_allclose(np.concatenate([frame.boxes for frame in frames]), written.boxes, atol=0.01)
    np.testing.assert_allclose(np.concatenate([f.keypoints for f in frames]), written.keypoints, atol=0.01)
    for frame in frames:
        np.testing.assert_allclose(np.linalg.norm(frame.embeddings, axis=1), np.ones(len(frame)), atol=1e-4)


def test_frames_have_their_fields_and_no_extras_unasked(clip):
    frame = list(followspot.track("in.mp4", **clip))[25]
    assert (frame.number, frame.width, frame.height) == (25, 160, 120)
    assert frame.time == pytest.approx(1)
    assert frame.ids.tolist() == [7]
    assert frame.boxes.tolist() == [[100, 50, 30, 60]]
    assert frame.xyxy.tolist() == [[100, 50, 130, 110]]
    assert frame.keypoints.shape == (1, len(frame.joint_names), 3)
    assert frame.picture is None and frame.embeddings is None and frame.utc is None


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_picture_is_upright_rgb(clip, ffmpeg, rotation):
    ffmpeg(f"-display_rotation {rotation} -i in.mp4 -c copy turned.mp4")
    ffmpeg("-i turned.mp4 -frames 1 -pix_fmt rgb24 -f rawvideo first.rgb")
    frame = next(followspot.track("turned.mp4", picture=True, **clip))
    assert (
        frame.picture.shape
        == (frame.height, frame.width, 3)
        == ((160, 120, 3) if rotation else (120, 160, 3))
    )
    expected = np.fromfile("first.rgb", np.uint8).reshape(frame.picture.shape)
    assert np.median(np.abs(frame.picture.astype(int) - expected)) <= 2
    assert np.abs(frame.picture.astype(int) - expected).mean() < 8  # the two scale chroma differently


def test_every_option_of_the_command_is_a_keyword(command):
    options = {name.replace("-", "_") for name in re.findall(r"--([a-z-]+)", command("run --help").stdout)}
    keywords = {name.rstrip("_") for name in followspot.RunOptions.__annotations__}
    assert options - {"help", "print_pipeline", "config"} == keywords


def test_lookahead_all_gives_the_ids_of_two_passes(people_clip):
    frames = list(followspot.track("people.mp4", lookahead="all", tracks=["a.jsonl", Path("b.csv")], end=0.3))
    ids = np.concatenate([frame.ids for frame in frames]).tolist()
    assert (
        ids == followspot.read_tracks("a.jsonl").ids.tolist() == followspot.read_tracks("b.csv").ids.tolist()
    )
    assert ids


def test_pictures_are_hidden_too(clip):
    def person_in_last_frame(**options):
        *_, frame = followspot.track("in.mp4", picture=True, start=1, end="0:01.2", **clip, **options)
        assert frame.number == 29
        return frame.picture[60:100, 105:125]

    assert person_in_last_frame().max() > 100
    assert person_in_last_frame(hide="bodies", set={"posehide.style": "solid"}).max() < 20
    assert person_in_last_frame(hide="bodies", except_=[7], set={"posehide.style": "solid"}).max() > 100


def test_writes_outputs_under_any_name(clip):
    stem = os.fsdecode(b'caf\xe9 ! "x"')
    os.rename("in.mp4", stem + ".mp4")
    options = {"output": "{stem}.mkv", "tracks": "out.csv", "set": {"poseoverlay.draw-boxes": True}, **clip}
    assert len(list(followspot.track(stem + ".mp4", **options))) == 50
    assert Path(stem + ".mkv").stat().st_size > 0
    assert len(followspot.read_tracks("out.csv")) == 50
    assert list(followspot.track(stem + ".mp4", skip_finished=True, **options)) == []


@pytest.mark.parametrize(
    ("source", "options", "arguments"),
    [
        ("absent.mp4", {}, ""),
        ("person.txt", {}, ""),
        ("in.mp4", {"quality": "superb"}, "--quality superb"),
        ("in.mp4", {"lookahead": 30}, "--lookahead 30"),
        ("in.mp4", {"output": "in.mp4"}, "-o in.mp4"),
        ("in.mp4", {"detector": "absent.json"}, "--detector absent.json"),
        ("in.mp4", {"set": {"gatedtrack.alpha": 7}}, "--set gatedtrack.alpha=7"),
    ],
)
def test_errors_are_the_commands(clip, command, source, options, arguments):
    with pytest.raises(followspot.Error) as raised:
        list(followspot.track(source, **options))
    assert command(f"run {source} --tracks out.csv {arguments}").stderr == f"followspot: {raised.value}\n"


def test_a_wrong_keyword_is_named():
    with pytest.raises(TypeError, match="no option 'qualty'; the options are output, "):
        next(followspot.track("in.mp4", qualty="fast"))
    with pytest.raises(followspot.Error, match="lookahead must be from 0 to 10 seconds, or all, not .long."):
        next(followspot.track("in.mp4", lookahead="long"))


def test_a_truncated_file_gives_its_frames_and_then_an_error(clip, ffmpeg):
    ffmpeg("-i in.mp4 -c copy whole.mkv")
    Path("cut.mkv").write_bytes(Path("whole.mkv").read_bytes()[: Path("whole.mkv").stat().st_size // 2])
    frames = []
    with pytest.raises(followspot.Error, match="cut.mkv: the file is truncated"):
        frames.extend(followspot.track("cut.mkv", **clip))
    assert 10 < len(frames) < 50


def test_one_files_damage_does_not_fail_another(clip, caplog):
    data = bytearray(Path("in.mp4").read_bytes())
    data[len(data) // 3 : len(data) // 3 + 2000] = bytes(range(200)) * 10
    Path("damaged.mp4").write_bytes(data)
    with pytest.raises(followspot.Error, match="is damaged"):
        list(followspot.track("damaged.mp4", **clip))

    sound = followspot.track("in.mp4", **clip)
    next(sound)
    try:
        list(followspot.track("damaged.mp4", **clip))
    except followspot.Error as error:
        assert "is damaged" in str(error)
    else:
        assert "damaged.mp4: this file, or another" in caplog.text
    assert len(list(sound)) == 49


def test_leaving_the_loop_frees_the_pipeline_and_keeps_partial_outputs(clip, ffmpeg):
    ffmpeg("-stream_loop 30 -i in.mp4 -c copy long.mp4")
    for outputs in [{}, {"output": "out.mp4", "tracks": "out.csv"}]:
        for _ in followspot.track("long.mp4", **clip, **outputs):
            assert os.path.realpath("long.mp4") in open_files()
            break
        assert os.path.realpath("long.mp4") not in open_files()
    assert sorted(path.name for path in Path().glob("out*")) == ["out.partial.csv", "out.partial.mp4"]
    ffmpeg("-xerror -i out.partial.mp4 -f null -")


def test_python_may_end_with_a_loop_unfinished(clip):
    script = "import followspot; frames = followspot.track('in.mp4'); print(next(frames).number)"
    ended = subprocess.run(
        [sys.executable, "-c", script], check=True, capture_output=True, text=True, timeout=120
    )
    assert (ended.stdout, ended.stderr) == ("0\n", "")


def test_ctrl_c_ends_the_wait_for_a_camera(silent_camera):
    server, address = silent_camera

    # This thread can run only if the waiting one has released the GIL.
    def interrupt_once_connected():
        connections.append(server.accept()[0])
        connections[0].recv(4096)
        signal.raise_signal(signal.SIGINT)

    connections = []
    threading.Thread(target=interrupt_once_connected).start()
    with pytest.raises(KeyboardInterrupt):
        next(followspot.track(address, reid="none"))
    with connections[0] as connection:
        connection.settimeout(60)
        assert connection.recv(4096) == b""  # it has hung up


@pytest.mark.parametrize(
    "arguments",
    [
        {"source": "rtsp:/viewer:s3cret@127.0.0.1/yard"},
        {"source": "in.mp4", "output": "ftp://viewer:s3cret@127.0.0.1/yard"},
    ],
)
def test_an_error_shows_no_password(arguments):
    with pytest.raises(followspot.Error, match="127.0.0.1") as raised:
        next(followspot.track(**arguments))
    assert "s3cret" not in str(raised.value)
