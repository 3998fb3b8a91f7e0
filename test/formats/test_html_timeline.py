"""Thumbnails, usage and marks in the HTML report."""

import base64
import io
import json
import random
import re

import pytest

from capture.synthetic import frame, small_run
from formats.pages import find, texts
from formats.runs import (DAMAGED_MOMENTS, ODD_FIGURES, game, mark, report, thumbnail, two_scenes,
                          usage)


def data_of(result):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', result.stdout)[1])


def shown_frames(data):
    return [picture["frame"] for picture in data["film"]["shown"]]


def centre(browser, selector):
    box = find(browser, selector).rect
    return box["x"] + box["width"] / 2


@pytest.mark.parametrize("width, height", [(1, 1), (5, 3), (7, 11)])
def test_pictures_are_lossless(write, width, height):
    from PIL import Image
    rgb = random.Random(1).randbytes(width * height * 3)
    capture = write([*small_run(), thumbnail(0, width, height, rgb)])
    picture, = data_of(report(capture, "-f", "html"))["film"]["shown"]
    image = Image.open(io.BytesIO(base64.b64decode(picture["png"], validate=True)))
    assert (image.format, image.size, image.tobytes()) == ("PNG", (width, height), rgb)


def test_a_hitch_is_matched_to_its_picture(browser, show, write):
    from selenium.webdriver import ActionChains
    show(write([*two_scenes(), *(thumbnail(number) for number in range(39, -1, -3))]))
    assert texts(browser, ".of-hitch") == ["9"]
    assert centre(browser, ".of-hitch") == pytest.approx(centre(browser, ".hitch circle"), abs=1.5)
    assert browser.execute_script(
        "return Promise.all([...document.images].map(i => i.decode().then(() => i.naturalWidth)))"
    ) == [4] * len(texts(browser, "#film img"))
    ActionChains(browser, duration=0).move_to_element(find(browser, ".hitch circle")).perform()
    assert find(browser, "#preview").text == "frame 9"


def test_a_picture_is_from_the_same_scene(browser, show, write):
    show(write([*game(), thumbnail(99), thumbnail(130)]))
    browser.execute_script("select({first: binOf(101), last: binOf(101)})")
    assert texts(browser, "#nearby figcaption") == ["frame 130, 29 after"]


def test_usage_and_marks(browser, show, write):
    text = "</script><img src=x onerror=console.error(1)>"
    show(write([*two_scenes(), mark(9, text), mark(0, ""),
                usage(0, 9, cpu_user_percent=50, gpu_percent=25, engines={"<b>": 5}),
                usage(10, 19, cpu_user_percent=0), usage(20, 39, gpu_percent=75, source="timing")]))
    cpu, gpu = texts(browser, "#usage h2")
    assert cpu.startswith("CPU") and "estimated" in gpu and "GPU engine <b>" in gpu
    paths = browser.execute_script(
        "return [...document.querySelectorAll('#usage path')].map(path => path.getAttribute('d'))")
    assert [path.count("M") for path in paths] == [1, 2, 1]  # unknown is a gap, and 0 is not
    assert texts(browser, "#marks li") == ["frame 0: ", f"frame 9: {text}"]
    assert texts(browser, "img") == []
    lines = browser.find_elements("css selector", "#frames line.mark")
    step = (find(browser, "#frames svg").size["width"] - 52) / 40
    assert [float(line.get_attribute("x1")) for line in lines] == pytest.approx([52, 52 + 9 * step])


def test_without_them_nothing_shows(browser, show, write):
    show(write(two_scenes()))
    for selector in "#film-part", "#marks-part", "#usage", "#preview":
        assert not find(browser, selector).is_displayed()


def test_folds_and_selections(write):
    head, frames = small_run(20)[:3], small_run(20)[3:]
    capture = write([*head, frame(0, [], end="time"), thumbnail(1), usage(0, 1, fps=1),
                     mark(1, "loading"), {"type": "fold", "stream": 1, "keep": True}, *frames,
                     thumbnail(0), thumbnail(10), thumbnail(99), mark(12, "late")])
    data = data_of(report(capture, "-f", "html"))
    assert shown_frames(data) == [0, 10] and data["usage"]["series"] == []
    assert [mark["frame"] for mark in data["marks"]["shown"]] == [0, 12]
    data = data_of(report(capture, "-f", "html", "--start", 1))
    assert shown_frames(data) == [10] and data["marks"]["count"] == 1


def test_damaged_records_are_left_out(browser, show, write):
    damaged = [*DAMAGED_MOMENTS, *({**thumbnail(1), **keys} for keys in [
        {"width": 5}, {"width": -4, "height": -2}, {"width": 2 ** 62 + 4}, {"rgb": None},
        {"width": 0, "rgb": ""}, {"rgb": "<" * 32}, {"frame": "1"}, {"height": 2.0}]),
        thumbnail(1, 513, 512, bytes(513 * 512 * 3))]
    capture = write([*two_scenes(), *damaged, ODD_FIGURES, thumbnail(2), thumbnail(2),
                     mark(2 ** 63 - 1, "far", at_ns=1),
                     usage(0, 9, frame=2 ** 63 - 1, engines={str(n): n for n in range(999)})])
    result = report(capture, "-f", "html")
    assert f"skipped {len(damaged)} damaged" in result.stderr
    assert shown_frames(data_of(result)) == [2]
    assert len(data_of(result)["usage"]["series"]) == 16
    show(capture)
    assert texts(browser, "#film figcaption") == ["2"]


def test_a_long_run_is_thinned_evenly(write):
    frames = 6000
    result = report(write([
        *two_scenes(frames), *(thumbnail(number) for number in range(frames)),
        *(usage(n, n, power_w=n % 2 * 10) for n in range(frames)),
        *(mark(number, "x") for number in range(frames))]), "-f", "html")
    data = data_of(result)
    shown = shown_frames(data)
    assert len(shown) == 360 and {0, 9, frames - 1} <= set(shown)
    assert max(b - a for a, b in zip(shown, shown[1:])) < 3 * frames / 360
    assert data["usage"]["series"][0]["values"] == [5] * 375
    assert (len(data["marks"]["shown"]), data["marks"]["count"]) == (500, frames)
    assert len(result.stdout) < 550_000


def test_large_pictures_share_a_budget(write):
    capture = write([*two_scenes(), *(thumbnail(number, 512, 512, bytes(512 * 512 * 3))
                                      for number in range(14))])
    shown = shown_frames(data_of(report(capture, "-f", "html")))
    assert len(shown) == 12 and 9 in shown
