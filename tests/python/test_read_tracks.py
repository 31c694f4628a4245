from pathlib import Path

import followspot
import pytest


def read(name, text, **options):
    Path(name).write_text(text)
    return followspot.read_tracks(name, **options)


def test_has_a_row_for_each_person_and_frame():
    tracks = read("a.txt", "1,4,1,2,3,4,0.5\n1,5,5,6,7,8,1\n2003,4,9,9,9,9,1\n", rate=2)
    assert tracks.numbers.tolist() == [0, 0, 2002]
    assert tracks.times.tolist() == [0, 0, 1001]
    assert tracks.ids.tolist() == [4, 5, 4]
    assert tracks.boxes[1].tolist() == [5, 6, 7, 8]
    assert tracks.scores.tolist() == [0.5, 1, 1]
    assert tracks.keypoints.shape == (3, 17, 3) and not tracks.keypoints.any()


def test_detections_have_id_0_and_an_empty_file_has_no_rows():
    assert read("a.txt", "1,-1,1,2,3,4\n").ids.tolist() == [0]
    assert read("a.jsonl", '{"frame":0,"people":[]}\n').boxes.shape == (0, 4)


def test_one_stream_is_chosen_from_several():
    text = "stream,frame,id,x,y,width,height,name\nyard,0,1,0,0,5,5,Al\nhall,0,2,0,0,5,5,Zoë\n"
    assert read("a.csv", text, stream="hall").names == ["Zoë"]
    with pytest.raises(followspot.Error, match="mixes the streams"):
        read("a.csv", text)
    with pytest.raises(followspot.Error, match='no stream "roof"'):
        read("a.csv", text, stream="roof")


def test_a_fault_is_named():
    with pytest.raises(followspot.Error, match='a.txt, line 2: x is "nan"'):
        read("a.txt", "1,1,0,0,5,5\n2,1,nan,0,5,5\n")
    with pytest.raises(followspot.Error, match="cannot read absent.csv"):
        followspot.read_tracks("absent.csv")
    with pytest.raises(followspot.Error, match="rate is 0"):
        read("a.txt", "1,1,0,0,5,5\n", rate=0)
