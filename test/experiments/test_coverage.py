"""Experiments see all of a row's draws, and count each pixel of each image once."""

import json

import pytest

import harness
from experiments.directed import COLOUR0, GREY, HEIGHT, RGBA8, draw
from experiments.runs import records

STRIP = draw(0, 0, 10)


def on(framebuffer, image):
    return [("framebuffer", framebuffer), ("attach", COLOUR0, image, RGBA8), STRIP]


# The steps of a frame, its draws, and how many strips of pixels they touch.
FRAMES = {
    "bound again": ([*on(1, 0), ("framebuffer", 0), *on(1, 0)], 2, 1),
    "many targets twice": (2 * [step for i in range(1, 7) for step in on(i, i)], 12, 6),
    "two framebuffers for one image": ([*on(1, 0), *on(2, 0)], 2, 1),
    "one framebuffer for four images": ([step for i in range(4) for step in on(1, i)], 4, 4),
    "layers": ([("framebuffer", 1), ("layer", 0), STRIP, ("layer", 1), STRIP], 2, 2),
    "two contexts": ([("context", 1), *on(1, 0), *on(2, 1), ("context", 0), *on(1, 0), *on(2, 2)],
                     4, 3),
    "more in some frames": ([STRIP, ("draw_in_odd_frames", 0, 10, 0, 30, HEIGHT)], 2, 4),
}


@pytest.mark.parametrize("case", FRAMES)
def test_all_draws_and_each_pixel_once(director, case):
    frame, draws, strips = FRAMES[case]
    director.write("core", frame=frame)
    (director.folder / "a.frag").write_text("#version 430\n" + GREY.replace("0.2", "0.4"))
    run = director.start("--control")
    run.wait_for('"number":20,"start_ns"', run.capture)
    why, = json.loads(run.ctl("why", "--format", "json").stdout)["why"]
    trial = json.loads(run.ctl("try", "subject=a.frag", "--format", "json").stdout)["trial"]
    run.finish()
    assert (why["pixels"], why["primitives"]) == (strips * 10 * HEIGHT, draws)
    assert trial["differing_pixels"] == strips * 10 * HEIGHT and trial["not_compared"] == []
    assert (why["draws"], why["counted_draws"], why["refusal"]) == (draws, draws, None)


def test_an_explanation_says_when_its_frames_had_fewer_draws_than_the_row(director):
    director.write("core", frame=[STRIP] * 4)
    director.explain()
    capture = director.run.capture
    measured = {**records(capture, "why")[-1], "as_is_ns": 10**9, "scissored_ns": 1, "flat_ns": 1}

    def explanation(**changes):
        with capture.open("a") as file:
            file.write(json.dumps({**measured, **changes}) + "\n")
        return next(row["why"] for row in harness.read_report(capture)["rows"] if "why" in row)

    assert "of 4 draws" not in explanation()["details"]
    short = explanation(draws=3, repeats=3)
    assert "rests on 3 of 4 draws" in short["details"] and short["refusal"] == "other_frames"
    assert "counted in only 1 of 4 draws" in explanation(count_repeats=1)["details"]
    assert explanation(draws=3, repeats=3, as_is_ns=2)["stage"] is None
