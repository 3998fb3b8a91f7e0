"""The HTML report, in a browser."""

import json
import re

import pytest

from capture.sampled import sampled_run
from capture.synthetic import MS, cell, frame, name, process, row
from draws.test_rows import draws_in, record as record_draws
from formats.pages import each, find, focused, gpu_column, selected, texts
from formats.runs import game, profile_demo, report, two_scenes


def assert_equal_reports(browser, capture, bins, keys=("op", "group", "pass", "site")):
    browser.execute_script("select(arguments[0])", bins and {"first": bins[0], "last": bins[1]})
    options = texts(browser, "#range")[0].partition(":")[0].split() if bins else []
    for by in keys:
        theirs = json.loads(report(capture, "-f", "json", "--by", by, *options).stdout)
        ours = browser.execute_script("return linesOf(state.range, arguments[0])", by)
        for own, key in [("gpu", "gpu_ms"), ("cpu", "cpu_ms"), ("calls", "calls"),
                         ("percent", "percent")]:
            assert sorted(-1 if line[own] is None else line[own] for line in ours["lines"]) == (
                pytest.approx(sorted(-1 if row[key] is None else row[key]
                                     for row in theirs["rows"]), abs=1e-6)), (by, key, options)
        assert [ours["total"], ours["unattributed"]] == pytest.approx(
            [theirs["gpu_ms"], theirs["unattributed_ms"]], abs=1e-6)
        intervals = [[row["percent_low"], row["percent_high"]] for row in theirs["rows"]
                     if (row["percent"] or 0) > 1 and not (bins and by == "site")]
        assert sorted([line["low"], line["high"]] for line in ours["lines"]
                      if "low" in line and line["percent"] > 1) == [
            pytest.approx(ends, abs=0.01) for ends in sorted(intervals)], (by, options)
    mean, p99, account, verdict, is_own = browser.execute_script("""
        const {times} = framesIn(state.range), verdict = verdictOn(state.range);
        return [meanOfLongest(times, 1), percentile(times, 0.99), accountIn(state.range),
                verdict.text, isSameRange(verdict.range, state.range)]""")
    if mean is not None:
        assert mean == pytest.approx(theirs["frame_ms"]["mean"])
        assert p99 == pytest.approx(theirs["frame_ms"]["p99"], rel=0.01)
        assert account == (theirs["account"] and pytest.approx(list(theirs["account"].values())))
        assert verdict == theirs["verdict"] or not is_own


def test_a_real_run_equals_the_json_report(browser, show, tmp_path):
    capture = profile_demo(tmp_path / "capture.jsonl", "--stacks", "--sample", 2).capture
    show(capture)
    last = browser.execute_script("return data.bins.length - 1")
    for bins in [None, (0, last // 2), (last // 2 + 1, last)] if last else [None]:
        assert_equal_reports(browser, capture, bins)


@pytest.mark.parametrize("records", [game(3000), two_scenes(1000),
                                     sampled_run(1000, account=(5, 0, 5))],
                         ids=["accounts", "release 1", "samples"])
def test_a_selection_equals_the_json_report(browser, show, write, records):
    capture = write(records)
    show(capture)
    for bins in None, (0, 0), (5, 5), (10, 120), (128, 191), (200, 330):
        assert_equal_reports(browser, capture, bins, ("op", "group"))


def test_frames_before_the_first_swap_are_in_frame_0(browser, show, write):
    records = list(game())
    head, frames = records[:-300], records[-300:]
    early = [{**record, "end": "flush"} for record in frames[:12]]
    capture = write([*head, *early, {"type": "fold", "stream": 1, "keep": True}, *frames])
    show(capture)
    for bins in (0, 0), (0, 50), (1, 200):
        assert_equal_reports(browser, capture, bins, ("op",))


def test_a_range_borrows_prices_from_outside(write):
    result = json.loads(report(write(game()), "-f", "json", "--start", 250, "--end", 251).stdout)
    assert result["timed_frames"] == 0 and result["gpu_ms"] == pytest.approx(906 * 1.1)
    assert [row["gpu_ms"] for row in result["rows"]] == pytest.approx([900, 4, 2], rel=0.25)


def test_a_scene_as_a_range_has_the_figures_of_that_scene(write):
    capture = write(game())
    scene, span = (json.loads(report(capture, "-f", "json", *options).stdout)
                   for options in (["--scene", 2], ["--start", 100]))
    for key in "gpu_ms", "unattributed_ms", "frame_ms", "account":
        assert span[key] == pytest.approx(scene[key])
    assert [hitch["text"] for hitch in span["hitches"]] == [h["text"] for h in scene["hitches"]]
    assert [row["gpu_ms"] for row in span["rows"]] == pytest.approx(
        [row["gpu_ms"] for row in scene["rows"]])


@pytest.mark.parametrize("options", [("--scene", 2), ("--start", 100, "--end", 300)])
def test_a_page_of_some_frames(browser, show, write, options):
    capture = write(game())
    show(capture, *options)
    assert selected(browser) == (100, 299)
    assert_equal_reports(browser, capture, (90, 199), ("op",))


def test_it_opens_on_the_main_scene(browser, show, write):
    show(write(game()))
    assert texts(browser, "#subject, #verdict") == ["Scene 2 (main) of 2: frames 100–299",
                                                    "GPU-bound."]
    assert "waiting for the GPU 16.9 ms" in texts(browser, "#account span")
    assert texts(browser, "#top-rows li > :first-child") == [
        "blastShader program 9", "Shader program 10000000b", "Shader program 10000000c",
        "(unattributed)"]
    assert re.fullmatch(r"[\d.]+% \([\d.]+–[\d.]+\)", texts(browser, "#top-rows b small")[0])
    assert texts(browser, ".scene text") == ["scene 1", "scene 2 (main)"]
    find(browser, "#scenes a").click()
    assert selected(browser) == (0, 99) and texts(browser, "#top-rows li")[0].startswith("menu")
    assert texts(browser, "#counters td") == ["swap time", "2.00 ms", "200 ms"]
    assert texts(browser, "#memory td")[:3] == ["textures", "1 MiB", "1 MiB"]
    find(browser, "#reset").click()
    assert texts(browser, "#memory td")[:3] == ["textures", "2 MiB", "2 MiB"]


def test_release_1_has_no_account(browser, show, write):
    show(write(two_scenes()))
    assert texts(browser, "#verdict")[0].startswith("Limit unknown")
    assert "not measured" in texts(browser, "#account")[0]
    assert texts(browser, "#top-rows li > :first-child") == ["waterShader program 7",
                                                             "Shader program 800000002"]
    find(browser, "#hitches a").click()
    frame_time, gpu_time = texts(browser, "#figures dd")
    assert (frame_time, gpu_time[0]) == ("50.0 ms", "5")


def test_a_hitch_does_not_flatten_the_axes(browser, show, write):
    show(write(game()))
    assert texts(browser, "#frames [text-anchor=end]") == ["0", "8 ms", "16 ms"]
    assert texts(browser, "#gpu [text-anchor=end]") == ["0", "6 ms", "12 ms"]
    assert texts(browser, "#gpu .beyond") == ["frame 199: 997 ms", "frame 250: 997 ms"]


def test_fips_own_work_makes_no_spike(browser, show, write):
    def costing(number, fips_ms):
        return frame(number, [cell(1, 8)], ms=10 + fips_ms, cost_ns=fips_ms * MS,
                     account=[2 * MS, 0, 0, 8 * MS, 0, fips_ms * MS])

    show(write([process(), name(1, number=7), row(1, shader=1),
                *(costing(number, 100 * (number == 50)) for number in range(1, 101))]))
    for times in browser.execute_script("return evenedFrameTimes()").values():
        assert times == pytest.approx([11] * len(times))


def test_draws_equal_the_json_report(browser, show, tmp_path):
    capture = record_draws(tmp_path / "capture.jsonl", "own_arrays").capture
    show(capture)
    assert_equal_reports(browser, capture, None, ["draw"])
    browser.execute_script("select(null)")
    find(browser, "#keys [value=draw]").click()
    assert texts(browser, "#rows td:first-child")[0].count(draws_in(capture)[0]["name"])


def test_groups_are_a_tree_and_passes_have_sizes(browser, show, write):
    show(write(game()))
    find(browser, "#reset").click()
    find(browser, "#keys [value=group]").click()
    assert texts(browser, "#rows td:first-child") == ["▾world", "sky", "(no group)",
                                                      "(unattributed)"]
    own = sum(map(float, texts(browser, "#rows td:nth-child(3)")))
    assert own == pytest.approx(browser.execute_script("return data.report.gpu_ms"), abs=0.03)
    find(browser, "button.twist").click()
    assert "sky" not in texts(browser, "#rows td:first-child") and focused(browser) == "▸"
    find(browser, "#keys [value=pass]").click()
    assert {"640x480", "8x8"} <= set(texts(browser, "#rows small"))


def test_sorting_zooming_and_the_theme(browser, show, write):
    show(write(two_scenes()))
    for calls in ["5", "1"], ["1", "5"]:
        find(browser, "#rows th:nth-child(6) button").click()
        assert texts(browser, "#rows td:nth-child(6)") == calls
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
    assert label in texts(browser, "#rows a")
    assert texts(browser, "img") == []


def test_an_hour_stays_small(browser, show, write):
    page = show(write(two_scenes(frames=60 * 3600)))
    assert page.stat().st_size < 400_000
    assert gpu_column(browser) == ["4.00", "3.00"]


def test_row_counters_equal_the_json_report(browser, show, tmp_path):
    names = ["vertices_submitted", "fragment_shader_invocations"]
    capture = profile_demo(tmp_path / "capture.jsonl", "--stacks", "--counters",
                           ",".join(names)).capture
    show(capture)
    assert [text for text in texts(browser, "#rows th") if text.startswith(names[0])]
    for by in "op", "group", "pass", "site":
        rows = json.loads(report(capture, "-f", "json", "--by", by).stdout)["rows"]
        lines = browser.execute_script("return linesOf(null, arguments[0]).lines", by)
        for i, counter in enumerate(rows[0]["counters"]):
            ours = sorted((round(line["calls"], 4), line[f"counter{i}"] or 0) for line in lines)
            theirs = sorted((round(row["calls"], 4), row["counters"][counter] or 0) for row in rows)
            assert ours == [pytest.approx(pair) for pair in theirs]
        assert any(line["counter0"] for line in lines)

    find(browser, "#rows th:nth-child(7) button").click()
    column = [float(text.replace(",", "")) for text in texts(browser, "#rows td:nth-child(7)")
              if text != "–"]
    assert column == sorted(column, reverse=True) and column[0] > 0
    assert not find(browser, "#whole-run-note").is_displayed()
    browser.execute_script("select({first: 0, last: 0})")
    is_part = browser.execute_script("return data.bins.length > 1")
    assert find(browser, "#whole-run-note").is_displayed() == is_part


def test_the_cpu_flame_graph_follows_the_selection(browser, show, write):
    def boxes():
        return each(browser, "#cpu-flame button", "node.title.replace(/ per frame/, '')")
    show(write(sampled_run()))
    assert "update (world.c:21): 8.00 ms" in boxes()
    browser.execute_script("select(hitches[0].range)")
    assert boxes()[3:5] == ["collect (gc.c:8): 30.0 ms", "memcpy (game): 30.0 ms"]
    show(write(game(10)))
    assert browser.execute_script("return byId('cpu-part').hidden")
