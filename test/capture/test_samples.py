"""How samples are read, and joined to frames."""

import json

import pytest

import harness
from capture.sampled import HITCH, function, opening, sampled_run, samples
from capture.synthetic import cell, frame, name, write


def report(path, records, *options):
    return harness.run(harness.FIPS, "report", write(path / "capture.jsonl", records), *options)


def as_json(path, records, *options):
    result = report(path, records, "-f", "json", *options)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


@pytest.mark.parametrize("late_by", [-1, 0, 7, 200])
def test_the_order_of_the_two_writers_does_not_matter(tmp_path, late_by):
    found = as_json(tmp_path, sampled_run(late_by=late_by), "--by", "function")
    times = {row["name"]: (row["cpu_ms"], row["total_cpu_ms"]) for row in found["rows"]}
    extra = 30 / 99
    assert list(times) == ["update", "draw", "memcpy", "main", "collect"]
    assert [ms for pair in times.values() for ms in pair] == pytest.approx(
        [8, 8, 2, 2, extra, extra, 0, 10 + extra, 0, extra])
    (hitch,) = found["hitches"]
    assert (hitch["frame"], hitch["function"]) == (HITCH, "collect")
    assert found["findings"][0]["text"].endswith(": 8.00 ms in update (world.c:21).")


def test_a_stray_deep_sample_does_not_hide_a_stripped_librarys_entry_point(tmp_path):
    """Its unnamed code runs under `collect`, and once further down, under `update`."""
    records, after = sampled_run(hitch=[6] * 29 + [9]), len(opening())
    records[after:after] = [function(6, "game", is_unnamed=True),
                            samples(0, first_stack=6, stacks=[3, 6, 2, 6, 7, 2, 8, 6])]
    assert [hitch["function"] for hitch in as_json(tmp_path, records)["hitches"]] == ["collect"]


def test_a_selection_has_only_its_own_samples(tmp_path):
    rows = as_json(tmp_path, sampled_run(), "--by", "function", "--start", HITCH,
                   "--end", HITCH + 1)["rows"]
    assert (rows[0]["name"], rows[0]["cpu_ms"]) == ("memcpy", pytest.approx(30))


@pytest.mark.parametrize("account", [(10, 0, 0), (3, 0, 7)])
def test_samples_correct_the_account(tmp_path, account):
    found = as_json(tmp_path, sampled_run(frames=200, account=account), "--start", HITCH + 1)
    assert (found["account"]["program_ms"], found["account"]["driver_ms"]) == pytest.approx((8, 2))


def test_frames_are_not_lost_when_their_samples_never_come(tmp_path):
    frames = [frame(number, [cell(1, 1)]) for number in range(3000)]
    assert as_json(tmp_path, opening() + frames)["frames"] == 3000


@pytest.mark.parametrize("record", [
    function(0, "zero"), function(1 << 14, "past the cap"), function(6, "whose", "nobody"),
    samples(1, first_stack=6, stacks=[6, 1]), samples(1, first_stack=2, stacks=[1, 1]),
    samples(1, first_stack=6, stacks=[0, 1 << 14]),
    samples(1, first_stack=6, stacks=[n for caller in range(5, 200) for n in (caller, 1)]),
    samples(1, [(0, 1 << 17)]), samples(1, [(-5, 1)]), samples(1, period_ns=-1),
    frame(3, [], gl_calls=[[1, 5]]), frame(3, [], regions=[[99, 1, 5]])])
def test_a_damaged_record_is_skipped(tmp_path, record):
    records = sampled_run(10)
    records.insert(len(opening()), record)
    result = report(tmp_path, records, "--by", "function")
    assert result.returncode == 0 and "skipping a damaged record" in result.stderr
    assert "update (world.c:21)" in result.stdout


def test_a_scene_weighs_as_its_frames_do_and_not_as_its_lists(tmp_path):
    def listed(number):
        is_late = number >= 200
        calls, period = (1000, 100) if is_late else (10, 5)
        keys = {"gl_calls": [[2, calls]]} if number % period == 1 else {}
        return frame(number, [cell(1, 1)], **keys)
    mark = {"type": "mark", "stream": 1, "frame": 200, "text": "level"}
    records = [*opening()[:3], name(2, "gl_function", label="glUniform1f"),
               *map(listed, range(200)), mark, *map(listed, range(200, 400))]
    (row,) = as_json(tmp_path, records, "--by", "call")["rows"]
    assert row["calls"] == pytest.approx(505, rel=0.01)


@pytest.mark.parametrize("format", ["text", "csv", "folded", "trace", "html"])
def test_a_name_stays_text(tmp_path, format):
    output = report(tmp_path, sampled_run(update="=a;\x1b[2J\u202e</script>"),
                    "--by", "function", "-f", format).stdout
    assert "[2J" in output and "\x1b" not in output and "\u202e" not in output
    assert format != "csv" or '"\'=a;' in output
    assert format != "folded" or "game;main;=a," in output
    assert format != "html" or "J?</script>" not in output
