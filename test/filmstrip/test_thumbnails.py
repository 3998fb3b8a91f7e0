"""--filmstrip, against the known picture of pictures.c."""

import base64
import json

import pytest

import harness

OLD_GL = {"MESA_GL_VERSION_OVERRIDE": "2.1"}
OLD_GLES = {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
QUERIES = ("--method", "elapsed")  # as on hardware: thumbnails are fetched frames later


def records(capture):
    return [json.loads(line) for line in capture.read_text().splitlines()]


def thumbnails(capture):
    found = []
    for record in records(capture):
        if record["type"] == "fold":
            found = []
        elif record["type"] == "thumbnail":
            found.append({"frame": 0, **record, "rgb": base64.b64decode(record["rgb"])})
    return found


def numbers(capture):
    return sorted(thumbnail["frame"] for thumbnail in thumbnails(capture))


def to_srgb(value):
    return 255 * (1.055 * (value / 255) ** (1 / 2.4) - 0.055) if value else 0


def check_picture(thumbnail, size=(8, 6), encode=None, error=2):
    width, height = size
    assert (thumbnail["width"], thumbnail["height"]) == size
    assert len(thumbnail["rgb"]) == width * height * 3
    quarters = [[(255, 128, 0), (0, 32, 0)], [(0, 0, 255), (10 * thumbnail["frame"],) * 3]]
    for y in range(height):
        for x in range(width):
            expected = quarters[2 * y // height][2 * x // width]
            if encode and expected == quarters[0][1]:
                continue  # the routes average in different colour spaces
            pixel = list(thumbnail["rgb"][3 * (y * width + x):][:3])
            assert pixel == pytest.approx([*map(encode or int, expected)], abs=error), (
                thumbnail["frame"], x, y)


@pytest.fixture
def run(profile, x11):
    def run(words, *options, every=1, env=None):
        env = {**x11, **harness.DRIVERS["llvmpipe"], **(env or {})}
        command = (harness.need_built("filmstrip/pictures"), *words.split())
        if {"msaa", "srgb"} & {*command} and harness.run(*command, "probe", env=env).returncode:
            pytest.skip("this Mesa has no such surface that can be read")
        result = profile(*command, options=("--filmstrip", every, *options), env=env)
        result.run_bare = lambda: harness.run(*command, env=env)
        return result
    return run


@pytest.mark.parametrize("words, env", [
    ("compat", {}), ("core alpha", {}), ("gles", {}), ("window gles alpha", {}),
    ("core msaa", {}), ("gles msaa alpha", {}), ("window gles msaa", {}), ("core srgb alpha", {}),
    ("glx", {}), ("glx core msaa", {}), ("glx single", {}), ("glx srgb", {}),
    ("compat", OLD_GL), ("glx msaa", OLD_GL), ("gles", OLD_GLES), ("gles msaa", OLD_GLES),
    ("core", harness.DRIVERS["softpipe"]),
    ("core unconditional", harness.DRIVERS["zink"]),  # it puts off clears, then conditions them
])
def test_pictures_are_right_and_the_program_cannot_tell(run, words, env):
    result = run(f"{words} disturb", *QUERIES, env=env)
    bare = result.run_bare()
    assert bare.returncode == 0 and "message" in bare.stdout and "name" in bare.stdout
    assert result.stdout == bare.stdout
    assert numbers(result.capture) == list(range(6))
    for thumbnail in thumbnails(result.capture):
        check_picture(thumbnail)


@pytest.mark.parametrize("words, checks", [
    ("gles srgb alpha", {"encode": to_srgb}), ("gles srgb alpha msaa", {"encode": to_srgb}),
    ("gles red=5 msaa", {"error": 8}), ("core red=10 alpha", {}), ("core read_elsewhere", {}),
    ("core mark_before", {}),
])
def test_other_surfaces_and_habits(run, words, checks):
    capture = run(words, *QUERIES).capture
    assert numbers(capture)[-5:] == [1, 2, 3, 4, 5]
    assert 0 in numbers(capture) or "read_elsewhere" in words
    for thumbnail in thumbnails(capture):
        check_picture(thumbnail, **checks)


@pytest.mark.parametrize("start", [
    "loading=3", "slow_start", "slow_start loading=3", "slow_start flush"])
def test_the_first_thumbnail_follows_the_fold(run, start):
    capture = run(f"core {start} frames=1 just_exit", *QUERIES, "--sample", 1).capture
    assert "fold" in [record["type"] for record in records(capture)]
    assert numbers(capture) == [0]
    check_picture(thumbnails(capture)[0])


def test_a_fold_before_start_holds_no_thumbnail_back(run):
    capture = run("core loading=3 frames=6", "--start", 2, *QUERIES).capture
    assert numbers(capture) == [2, 3, 4, 5]


def test_every_nth_frame_within_start_and_end(run):
    capture = run("core frames=20", "--start", 3, "--end", 16, *QUERIES, every=4).capture
    assert numbers(capture) == [4, 8, 12]


@pytest.mark.parametrize("words, scale, size", [
    ("", 1, (64, 48)), ("width=100 height=70", 3, (33, 23)), ("", 64, (1, 1)),
    ("width=1024 height=768", 1, (512, 384))])
def test_scales(run, words, scale, size):
    capture = run(f"{words} frames=2", "--filmstrip-scale", scale, *QUERIES).capture
    assert numbers(capture) == [0, 1]  # one by each route
    for thumbnail in thumbnails(capture):
        assert (thumbnail["width"], thumbnail["height"]) == size
        mean_blue = (255 + 10 * thumbnail["frame"]) / 4
        assert sum(thumbnail["rgb"][2::3]) / size[0] / size[1] == pytest.approx(mean_blue, rel=0.1)


@pytest.mark.parametrize("words", ["glx", "window gles msaa"])
def test_resizes(run, words):
    result = run(f"{words} frames=9 grow_at=3 shrink_at=6", *QUERIES)
    assert result.stdout.splitlines() == ["shown ff8000"] * 9
    found = thumbnails(result.capture)
    assert {0, 3, 6} <= {thumbnail["frame"] for thumbnail in found} and len(found) > 3
    for thumbnail in found:
        check_picture(thumbnail, [(8, 6), (16, 12), (4, 6)][thumbnail["frame"] // 3])


@pytest.mark.parametrize("words", ["glx single flush", "core finish", "gles flush finish",
                                   "core offscreen finish", "gles offscreen flush"])
def test_programs_that_never_swap(run, words):
    capture = run(words, every=2).capture
    assert numbers(capture) == [0, 2, 4]
    for thumbnail in thumbnails(capture):
        check_picture(thumbnail)


def test_markers_after_the_swap(run):
    found = thumbnails(run("core mark_after").capture)
    assert [thumbnail["frame"] for thumbnail in found][-5:] == [1, 2, 3, 4, 5]
    for thumbnail in found:
        check_picture(thumbnail)


def test_it_says_why_there_are_none(run):
    result = run("core offscreen samples=4 finish")
    assert result.stderr.count("kept no thumbnails") == 1
    assert thumbnails(result.capture) == []


def test_without_a_capture_it_warns_once():
    result = harness.run(harness.FIPS, "--filmstrip", 1, harness.need_built("filmstrip/pictures"))
    assert result.returncode == 0 and result.stderr.count("add -o FILE") == 1


@pytest.mark.parametrize("system", ["glx", "window"])
@pytest.mark.parametrize("ending", ["window_first", "context_first", "just_exit"])
def test_any_ending_is_safe(run, system, ending):
    assert numbers(run(f"{system} {ending}", *QUERIES).capture)[0] == 0


@pytest.mark.parametrize("words", ["glx just_exit", "window let_go"])
def test_a_software_renderer_loses_none(run, words):
    capture = run(words).capture
    assert numbers(capture) == list(range(6))
    check_picture(thumbnails(capture)[-1])


def test_the_gpu_route_reads_only_small_pictures_and_does_not_wait(run):
    spy = harness.need_built("filmstrip/libspy.so")
    lines = run("core frames=8", *QUERIES, every=4, env={"LD_PRELOAD": spy}).stdout.splitlines()
    assert [line for line in lines if "read" in line] == ["read 64x48 to memory",
                                                          "read 8x6 to a buffer"]
    assert lines[2] == "poll"


@pytest.mark.parametrize("words", ["core", "core disturb", "core finish"])
def test_a_refused_read_leaves_the_programs_errors_as_they_were(run, words):
    spy = harness.need_built("filmstrip/libspy.so")
    result = run(words, *QUERIES, env={"LD_PRELOAD": spy, "SPY_REFUSES": 1})
    assert result.stdout.count("read 64x48") == result.stderr.count("thumbnails end here") == 1
    assert thumbnails(result.capture) == []


def test_the_cost_is_in_the_footer_and_in_no_row(run):
    result = run("core frames=12", "--sample", 1, every=4)
    assert {row["op"]: result.total(row, "calls") for row in result.report["rows"]} == (
        pytest.approx({"clear": 12 * 8, "swap": 12}))
    for record in records(result.capture):
        if record["type"] == "frame" and record["end"] == "swap" and record.get("number") in (4, 8):
            assert record["slowed"] and record["cost_ns"] > 0
            break
    else:
        pytest.fail("no frame had a thumbnail")
