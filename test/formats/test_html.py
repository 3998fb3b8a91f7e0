"""The HTML report, in a browser."""

import json

import pytest

from formats.pages import drag, find, gpu_column, texts
from formats.runs import profile_demo, report, two_scenes


def test_the_whole_run_equals_the_json_report(browser, show, tmp_path):
    capture = profile_demo(tmp_path / "capture.jsonl", "--stacks", "--sample", 2).capture
    show(capture)
    for by in "op", "group", "pass", "site":
        rows = json.loads(report(capture, "-f", "json", "--by", by).stdout)["rows"]
        lines = browser.execute_script("return linesOf(null, arguments[0])", by)
        for ours, theirs in ("gpu", "gpu_ms"), ("cpu", "cpu_ms"), ("calls", "calls"):
            assert sorted(-1 if line[ours] is None else line[ours] for line in lines) == (
                pytest.approx(sorted(-1 if row[theirs] is None else row[theirs] for row in rows)))
        find(browser, f"#keys [value={by}]").click()
        assert len(gpu_column(browser)) == len(rows)


def test_it_opens_with_the_verdict_and_the_hitches(browser, show, write):
    show(write(two_scenes()))
    assert texts(browser, "#verdict") == ["Bound by the CPU"]
    assert texts(browser, "#dearest span") == ["Shader program 7water", "Shader program 8"]
    assert "frame 9: 50.0 ms" in texts(browser, "#hitches li")[0]
    assert len(texts(browser, "circle.hitch")) == 1


def test_a_range_updates_the_table(browser, show, write):
    show(write(two_scenes()))
    whole = gpu_column(browser)
    drag(browser, 35, 24)
    assert "frames 24–35, 6 timed" in texts(browser, "#range")[0]
    assert gpu_column(browser) == ["6.00", "3.00"]
    assert texts(browser, "#counters td") == ["draw_calls", "6", "72"]
    drag(browser, 5, 5)
    assert gpu_column(browser) == ["–", "–"]
    find(browser, "#reset").click()
    assert gpu_column(browser) == whole


def test_sorting_zooming_and_the_theme(browser, show, write):
    show(write(two_scenes()))
    for calls in ["5", "1"], ["1", "5"]:
        find(browser, "#rows th:nth-child(5) button").click()
        assert texts(browser, "#rows td:nth-child(5)") == calls
    find(browser, "#flame [title^='water:']").click()
    assert texts(browser, "#flame button") == ["All", "scene", "water", "water (Shader program 7)"]
    before = find(browser, "body").value_of_css_property("background-color")
    find(browser, "#theme").click()
    assert find(browser, "body").value_of_css_property("background-color") != before


def test_markup_in_labels_and_sources_stays_text(browser, show, write):
    label = "</script><!--<img src=x onerror=console.error(1)>{{data}}\"&amp;"
    show(write(two_scenes(label=label)))
    find(browser, "#rows a").click()
    assert f"// {label}" in find(browser, "#shaders pre").text
    assert label in texts(browser, "#rows small")
    assert texts(browser, "img") == []


def test_an_hour_stays_small(browser, show, write):
    page = show(write(two_scenes(frames=60 * 3600)))
    assert page.stat().st_size < 200_000
    assert gpu_column(browser) == ["4.00", "3.00"]


def test_row_counters_equal_the_json_report(browser, show, tmp_path):
    names = ["vertices_submitted", "fragment_shader_invocations"]
    capture = profile_demo(tmp_path / "capture.jsonl", "--stacks", "--counters",
                           ",".join(names)).capture
    show(capture)
    assert [text for text in texts(browser, "#rows th") if text.startswith(names[0])]
    for by in "op", "group", "pass", "site":
        rows = json.loads(report(capture, "-f", "json", "--by", by).stdout)["rows"]
        lines = browser.execute_script("return linesOf(null, arguments[0])", by)
        for i, name in enumerate(rows[0]["counters"]):
            ours = sorted((round(line["calls"], 4), line[f"counter{i}"] or 0) for line in lines)
            theirs = sorted((round(row["calls"], 4), row["counters"][name] or 0) for row in rows)
            assert ours == [pytest.approx(pair) for pair in theirs]
        assert any(line["counter0"] for line in lines)

    find(browser, "#rows th:nth-child(6) button").click()
    column = [float(text.replace(",", "")) for text in texts(browser, "#rows td:nth-child(6)")
              if text != "–"]
    assert column == sorted(column, reverse=True) and column[0] > 0
    assert not find(browser, "#whole-run-note").is_displayed()
    drag(browser, 0, 0)
    is_part = browser.execute_script("return data.bins.length > 1")
    assert find(browser, "#whole-run-note").is_displayed() == is_part
