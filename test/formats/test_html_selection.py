"""The page's first screen follows the selected frames."""

import harness
from capture import paced
from capture.synthetic import cell, frame, name, process, row
from formats.pages import boxes, each, find, focused, selected, texts
from formats.runs import game, thumbnail, two_scenes
from graph import staged
from graph.test_passes_in_order import BLOOM


def type_frames(browser, first, last):
    for field, value in ("from", first), ("to", last):
        each(browser, f"#{field}", f"(node.value = {value}, node.onchange())")


def drag_across(browser, start_x, end_x):
    (chart,) = boxes(browser, "#frames svg")
    start, end = ({"type": "pointerMove", "duration": 0, "y": int(chart["bottom"] - 40),
                   "x": int(x)} for x in (start_x, end_x))
    browser.execute("actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": [
        start, {"type": "pointerDown", "button": 0}, end, {"type": "pointerUp", "button": 0}]}]})


def test_the_first_screen_and_its_scenes(browser, show, write):
    show(write(game()))
    assert max(box["bottom"] for box in boxes(browser, "#verdict, #frames, #findings")) < 720
    assert texts(browser, "#top-rows a, #top-rows span")[0] == texts(browser, "#rows td")[0]
    chart, bands = boxes(browser, "#frames"), boxes(browser, ".scene rect")
    assert each(browser, ".scene", "node.ariaCurrent") == ["false", "true"]
    find(browser, ".scene rect").click()
    assert each(browser, ".scene", "node.ariaCurrent") == ["true", "false"]
    assert boxes(browser, "#frames") == chart
    drag_across(browser, bands[1]["left"] - 8, bands[1]["right"] - 8)
    assert selected(browser) == (100, 299)
    assert texts(browser, "#rows tfoot th")[:3] == [
        "Total", texts(browser, "#figures dd")[-1].split()[0], "100"]


def test_a_selection_has_its_own_verdict_and_histogram(browser, show, tmp_path):
    slow = [paced.beat(program=25 + number % 3) for number in range(60)]
    steady = paced.capped(140, program=12)
    show(paced.record(tmp_path / "run", steady + slow + steady))
    type_frames(browser, 1, 128)
    assert texts(browser, "#verdict")[0].startswith("Holds 60 fps")
    assert texts(browser, "#histogram .mark")[1] == "deadline 16.7 ms"
    assert not texts(browser, "#histogram .late")
    type_frames(browser, 150, 179)
    assert texts(browser, "#verdict") == ["CPU-bound, in the program's own code."]
    assert texts(browser, "#figures dd")[2:4] == ["26.0 ms", "27.0 ms"]
    assert [text[:9] for text in texts(browser, "#histogram .late")] == ["10 frames"] * 3
    browser.refresh()
    assert selected(browser) == (150, 179) and "CPU-bound" in texts(browser, "#verdict")[0]


def test_any_frame_can_be_selected_alone(browser, show, write):
    show(write([process(), name(1, number=7), row(1, shader=1), *(
        frame(number, [cell(1, 2)], ms=10 + number % 2 + 20 * (number % 50 == 0))
        for number in range(1000))]))
    for number, ms in (450, "30.0 ms"), (451, "11.0 ms"), (452, "10.0 ms"):
        type_frames(browser, number, number)
        assert selected(browser) == (number, number) and texts(browser, "#figures dd")[0] == ms


def test_an_untimed_hitch_marks_its_estimates(browser, show, write):
    show(write(game()))
    assert texts(browser, "#estimated") == [""]
    type_frames(browser, 250, 250)
    assert all(text.startswith("~") for text in texts(browser, "#top-rows b")[:3])
    assert "none of its calls was timed" in texts(browser, "#estimated")[0]


def test_a_source_links_back_to_its_row(browser, show, write):
    show(write(two_scenes()))
    find(browser, "#top-rows a").click()
    assert focused(browser) == "Shader program 7 (water)"
    find(browser, "#shaders a").click()
    assert focused(browser) == "water" and "#frames=all" in browser.current_url


def test_no_noise_and_no_sticking_thumbnail(browser, show, write):
    records = [*two_scenes(), thumbnail(3)]
    records[-2]["counters"] = {"swap_ns": 2}
    show(write(records))
    assert texts(browser, "#counters td")[3:] == ["swap time", "<1 ns", "2.00 ns"]
    assert not find(browser, "#memory-part").is_displayed()
    each(browser, "#film figure", "node.onpointerenter({currentTarget: node})")
    assert find(browser, "#preview").is_displayed()
    browser.execute_async_script("onscroll = () => arguments[0](); scrollBy(0, 30)")
    assert not find(browser, "#preview").is_displayed()


def test_the_graph_has_each_pass_with_its_thumbnail(browser, show, profile, tmp_path):
    staged.write(tmp_path, BLOOM, targets="scene bright ping pong",
                 shaders={"blur.frag": staged.fragment(1, 40)})
    show(profile(staged.program(), "frames=40", options=("--filmstrip", 10),
                 env=harness.DRIVERS["llvmpipe"], cwd=tmp_path).capture)
    assert texts(browser, "#graph li a") == ["scene", "bright", *["ping", "pong"] * 3,
                                             "Default framebuffer"]
    assert len(texts(browser, "#graph .edge")) == 9 and texts(browser, "#graph img")
    assert "7 passes that feed only Default framebuffer" in texts(browser, "#effects li")[0]
