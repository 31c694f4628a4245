import followspot
import numpy as np
import pytest

BOX = [[100, 100, 80, 200]]


def walkers(number):
    """Two people who walk towards each other on different rows."""
    return np.array([[100 + 5 * number, 50, 80, 200], [900 - 5 * number, 400, 80, 200]], float)


def poses_in(boxes, joints):
    shares = np.random.default_rng(1).random((joints, 2))
    points = boxes[:, None, :2] + shares * boxes[:, None, 2:]
    return np.dstack([points, np.full(points.shape[:2], 0.9)])


@pytest.mark.parametrize("method", ["gated", "skeleton"])
def test_ids_stay_with_people_in_any_order_and_across_a_gap(method):
    tracker = followspot.Tracker(rate=25, size=(1280, 720), method=method)
    ids = {0: set(), 1: set()}
    for number in range(40):
        order = [] if number in (20, 21) else [[0, 1], [1, 0]][number % 2]
        frame = tracker.update(walkers(number)[order], [0.9] * len(order))
        assert (frame.number, frame.time) == (number, pytest.approx(number / 25))
        assert (frame.predicted == (frame.detections == -1)).all()
        for id_, row, box in zip(frame.ids, frame.detections, frame.boxes, strict=True):
            if row >= 0:
                ids[order[row]].add(id_)
                np.testing.assert_allclose(box, walkers(number)[order[row]], atol=10)
    assert len(frame) == 2 and frame.names == ["", ""]
    assert len(ids[0]) == len(ids[1]) == 1 and ids[0] != ids[1]


@pytest.mark.parametrize("joints", [17, 20, 26, 133])
def test_all_joints_come_back(joints):
    tracker = followspot.Tracker(smoothing=0)
    for number in range(5):
        boxes = walkers(number)
        frame = tracker.update(boxes, [0.9, 0.9], keypoints=poses_in(boxes, joints), embeddings=np.eye(2, 8))
    assert len(frame) == 2 and len(frame.joint_names) == joints
    np.testing.assert_allclose(frame.keypoints, poses_in(boxes, joints)[frame.detections], atol=0.01)
    assert tracker.update([], [], keypoints=np.empty((0, 0))).keypoints.shape[1:] == (joints, 3)


def test_embeddings_give_back_an_id_after_an_absence():
    def last_ids(embeddings):
        tracker = followspot.Tracker(max_age=0.2)
        for number in range(90):
            boxes = walkers(0) + [[0 if number < 30 else 500, 0, 0, 0], [0, 0, 0, 0]]
            rows = [1] if 30 <= number < 60 else [0, 1]
            frame = tracker.update(
                boxes[rows],
                [0.9] * len(rows),
                keypoints=poses_in(boxes, 17)[rows],
                embeddings=None if embeddings is None else embeddings[rows],
            )
        return sorted(frame.ids)

    assert last_ids(np.eye(2, 64)) == [1, 2]
    assert max(last_ids(None)) == 3


def test_a_restart_ends_all_tracks():
    tracker = followspot.Tracker()
    assert [tracker.update(BOX, [0.9]) for _ in range(5)][-1].ids.tolist() == [1]
    tracker.restart()
    assert [tracker.update(BOX, [0.9], time=60 + i) for i in range(5)][-1].ids.tolist() == [2]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"boxes": [1, 2, 3, 4]}, r"boxes must have the shape \(n, 4\), not \(4,\)"),
        ({"boxes": [[1, 2, np.nan, 4]]}, "boxes must be finite"),
        ({"boxes": [[1, 2, -3, 4]]}, "a box's size is -3"),
        ({"boxes": BOX * 2001, "scores": [1] * 2001}, "the limit is 2000"),
        ({"scores": [1, 1]}, r"scores must have the shape \(1\)"),
        ({"keypoints": np.ones((1, 17, 2))}, r"keypoints must have the shape \(1, joints, 3\)"),
        ({"keypoints": np.ones((1, 5, 3))}, "COCO's 17 joints, but has 5"),
        ({"keypoints": np.ones((1, 600, 3))}, "512"),
        ({"embeddings": np.ones((1, 4))}, r"embeddings must have the shape \(1, 8\)"),
        ({"time": np.inf}, "time is inf"),
    ],
)
def test_bad_detections_are_refused_and_do_no_harm(arguments, complaint):
    tracker = followspot.Tracker()
    for _ in range(3):
        tracker.update(BOX, [0.9], embeddings=np.ones((1, 8)))
    with pytest.raises((ValueError, followspot.Error), match=complaint):
        tracker.update(**{"boxes": BOX, "scores": [0.9], **arguments})
    frame = tracker.update(BOX, [0.9], keypoints=np.ones((1, 17, 3)))
    assert (frame.number, frame.ids.tolist()) == (3, [1])


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"rate": 0}, "rate must be a positive"),
        ({"method": "sort"}, "one of gated, skeleton"),
        ({"min_hits": 0}, "min_hits is 0"),
        ({"max_age": np.nan}, "max_age is nan"),
        ({"weights": "absent.safetensors"}, "absent.safetensors"),
        ({"lookahead": 1}, "no option 'lookahead'"),
    ],
)
def test_bad_options_are_refused(options, complaint):
    with pytest.raises((ValueError, TypeError, followspot.Error), match=complaint):
        followspot.Tracker(**options)


def test_every_option_reaches_the_engine():
    assert all(
        hasattr(followspot._native.TrackerOptions, name) for name in followspot.TrackerOptions.__annotations__
    )
