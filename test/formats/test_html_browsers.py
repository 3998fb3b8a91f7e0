"""Using the HTML report, in Chromium and in Firefox."""

import pytest

from formats.pages import (boxes, drag, each, focus, focused, gpu_column, open_in_frame, press,
                           selected, texts)
from formats.runs import game, mark, report, thumbnail, two_scenes, usage


@pytest.fixture
def page_of(write, tmp_path):
    def make(records):
        report(write(records), "-o", tmp_path / "report.html")
        return tmp_path / "report.html"
    return make


def test_selecting_frames(any_browser, page_of):
    browser = any_browser
    browser.get(page_of(two_scenes()).as_uri())
    whole = gpu_column(browser)
    drag(browser, 35, 24)
    assert texts(browser, "#range") == ["--start 24 --end 36: 12 frames, 6 timed"]
    assert texts(browser, "#counters td") == ["draw calls", "6", "72"]
    assert gpu_column(browser) != whole and each(browser, "#reset", "node.hidden") == [False]
    press(browser, "Esc")
    assert gpu_column(browser) == whole and each(browser, "#reset", "node.hidden") == [True]

    focus(browser, "#frames")
    press(browser, "Right", "Right", "Right", "Shift+Right", "Shift+Right", "Shift+Left")
    assert selected(browser) == (2, 3) and focused(browser) == "frames"
    press(browser, "Shift+End")
    assert selected(browser) == (2, 39)
    each(browser, "#to", "(node.focus(), node.select())")
    press(browser, "7", "Enter", "Up")
    assert selected(browser) == (2, 8)
    press(browser, "Tab", "Enter")
    assert selected(browser) == (0, 39) and focused(browser) == "from"


def test_focus_survives_a_redraw(any_browser, page_of):
    browser = any_browser
    browser.get(page_of(two_scenes()).as_uri())
    focus(browser, "[data-focus='sort calls']")
    press(browser, "Enter", "Enter", "Esc")
    assert focused(browser) == "Calls" and texts(browser, "#rows td:nth-child(6)") == ["1", "5"]
    focus(browser, "#flame button")
    press(browser, "Down", "Down", "Enter")
    assert focused(browser) == "water" and len(texts(browser, "#flame button")) == 4


def test_a_hitch_is_a_link(any_browser, page_of):
    browser = any_browser
    browser.get(page_of([*game(), thumbnail(150), thumbnail(200)]).as_uri())
    focus(browser, "#hitches a")
    press(browser, "Enter")
    assert selected(browser) == (199, 199) and "frame 199" in focused(browser)
    assert texts(browser, "#top-rows li > :first-child")[0] == "blastShader program 9"
    assert "waiting for the GPU 997 ms" in texts(browser, "#account .legend span")
    assert texts(browser, "#nearby figcaption") == ["frame 200, 1 after"]


def test_it_fits_a_phone(any_browser, page_of):
    browser = any_browser
    open_in_frame(browser, page_of([*game(), thumbnail(200), mark(100, "m" * 200),
                                    usage(0, 299, cpu_user_percent=50)]), 390)
    each(browser, "#hitches li:first-child a", "node.click()")
    assert each(browser, "html", "[innerWidth, node.scrollWidth - node.clientWidth]") == [[390, 0]]
    dots = sorted(boxes(browser, ".hitch circle"), key=lambda box: box["x"])
    assert len(dots) == 4 and all(a["right"] <= b["left"] for a, b in zip(dots, dots[1:]))
    assert all(box["width"] > 300 for box in boxes(browser, ".chart svg"))
