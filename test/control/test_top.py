"""fips top, read off the screen of a private tmux."""

import gzip
import os
import re
import shlex
import signal

import pytest

import harness
from capture import synthetic
from capture.sampled import sampled_run
from capture.synthetic import cell, frame, name, process, row
from control.live import container, wait_for
from draws.test_rows import draws_in, record as record_draws


class Terminal:
    def __init__(self, desk):
        self.desk = desk
        self.tmux_path = harness.need_program("tmux")

    def tmux(self, *words):
        return harness.run(self.tmux_path, "-u", "-f", "/dev/null", "-S", self.desk.home / "tmux",
                           *words, env={**self.desk.env, "LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"},
                           encoding="utf-8")

    def top(self, *arguments, env=(), size=(100, 30), before=""):
        command = shlex.join(map(str, ["env", *env, harness.FIPS, "top", *arguments]))
        result = self.tmux("new-session", "-d", "-x", size[0], "-y", size[1],
                           f"trap : INT; {before}{command}; echo exit $?; read line")
        assert result.returncode == 0, result.stderr

    def screen(self):
        return self.tmux("capture-pane", "-p", "-J").stdout

    def until(self, *patterns):
        """The first screen that matches all. One may be caught half drawn, so ask for all here."""
        def matching():
            screen = self.screen()
            return all(re.search(pattern, screen, re.S) for pattern in patterns) and screen
        return wait_for(matching, self.screen)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def quit(self):
        self.press("q")
        self.until("exit 0")


@pytest.fixture
def terminal(desk):
    terminal = Terminal(desk)
    yield terminal
    terminal.tmux("kill-server")


def scene(label="water"):
    return [process(), name(1, number=7, label=label), name(2, number=8, label="rock"),
            name(3, "group", label="world"), name(4, "pass", number=2, label="bloom"),
            row(1, shader=1, group=3), row(2, shader=2, **{"pass": 4})]


def frames(numbers, water_ms=6, **keys):
    return [frame(number, [cell(1, water_ms), cell(2, 2, calls=40)], **keys) for number in numbers]


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_refuses_what_is_no_terminal(desk):
    result = harness.run(harness.FIPS, "top", env=desk.env)
    assert result.returncode == 2 and "needs a terminal" in result.stderr


@pytest.mark.parametrize("content, env, cause", [
    (None, [], "No such file"), ("hello", [], "not a fips capture"),
    ('{"type":"capture","version":99}\n', [], "version 99"),
    ("", ["TERM=dumb"], "TERM is 'dumb'"), ("", ["TERM=nonesuch"], "TERM is 'nonesuch'")])
def test_bad_input(terminal, desk, content, env, cause):
    if content is not None:
        (desk.home / "file").write_text(content)
    terminal.top(desk.home / "file", env=env)
    terminal.until(cause, "exit 2")


def test_no_run(terminal):
    terminal.top()
    terminal.until("no program is running with --control", "exit 2")


def test_time_that_no_row_explains(terminal, desk):
    whole = {"has_gpu_time": True, "gpu_ns": 10 * synthetic.MS}
    terminal.top(synthetic.write(desk.home / "c", [*scene(), *frames(range(100), **whole)]))
    terminal.until(r"60\.0 +6\.000", r"20\.0% of the GPU time is unattributed")


def test_the_most_expensive_draw_comes_first(terminal, desk):
    run = record_draws(desk.home / "c", "own_arrays")
    top = draws_in(run.capture)[0]["name"].partition(":")[0]
    terminal.top(run.capture, size=(140, 30))
    terminal.until("end of the capture")
    terminal.press("w", *"gggg")
    screen = terminal.until("group: draw", top)
    assert re.search(r"Draw \w+", screen)[0] == top
    terminal.quit()


def test_figures_and_keys(terminal, desk):
    hitch = frames([950], ms=80)
    mark = {"type": "mark", "stream": 1, "frame": 960, "text": "boss"}
    records = [*scene(), *frames(range(500), water_ms=1), *frames(range(500, 950)), *hitch, mark,
               *frames(range(951, 1000))]
    terminal.top(synthetic.write(desk.home / "c", records))
    terminal.until(r"game \(pid 100\) on Test GPU", "end of the capture", r"GPU 8\.00 ms",
                   r"75\.0 +6\.000 +- +1 █{14} Shader program 7  water",
                   r"25\.0 +2\.000 +- +40 █{4}▋ +Shader program 8  rock",
                   r"GPU +7\d% .* timing", r"80\.0 ms +█ *\n", "▄{40}",
                   r"hitch  frame 950: 80\.0 ms", "mark   frame 960: boss", "q quit")
    terminal.press("w")
    terminal.until(r"GPU 5\.50 ms", "frames 0-999")
    terminal.press("s", "s")
    terminal.until("sort: calls", r"40 █{14} Shader program 8.*program 7")
    terminal.press("s")
    terminal.until("sort: name", r"program 7.*program 8")
    terminal.press("g")
    terminal.until("group: group", r"3\.500[^\n]*world")
    terminal.press("g")
    terminal.until("group: pass", r"2\.000[^\n]*Framebuffer 2  bloom")
    terminal.press("g")
    terminal.until("no call stacks were recorded")
    terminal.quit()


def test_a_growing_capture(terminal, desk):
    path = desk.home / "c"
    path.touch()
    terminal.top(path)
    terminal.until("waiting for a frame")
    text = synthetic.text([synthetic.HEADER, *scene(), *frames(range(21))])
    append(path, text[:-30])
    terminal.until("frames 0-19")
    usage = {"type": "usage", "stream": 1, "cpu_user_percent": 30, "cpu_system_percent": 12.0,
             "gpu_percent": 55, "power_w": 17, "source": "fdinfo"}
    append(path, text[-30:] + synthetic.text([usage]))
    assert "damaged" not in terminal.until("frames 0-20", r"CPU +42% .*GPU +55% .*fdinfo +17 W")

    terminal.press("p")
    terminal.until("display paused")
    append(path, synthetic.text([*frames(range(21, 40)), "{broken"]))
    terminal.press("g")
    terminal.until("skipping a damaged record", "frames 0-20", "world")
    terminal.press("p")
    terminal.until("frames 0-39")

    # The next run writes over it, and is soon the longer one.
    path.write_text(synthetic.text([{**synthetic.HEADER, "run": "next"},
                                    *synthetic.small_run(100, pid=200)]))
    terminal.until("pid 200", "frames 0-99")
    terminal.quit()


@pytest.mark.parametrize("capture", ["every-record", "largest-numbers", "wrapped-sums", "no-rows"])
def test_odd_captures(terminal, capture):
    terminal.top(harness.SOURCE / f"test/fuzz/inputs/{capture}.jsonl")
    terminal.until("q quit")
    terminal.press(*"sgsgwsgsg")
    terminal.until("sort: GPU +g group: (call|function) .* w recent")
    terminal.quit()


def test_a_compressed_capture_and_the_run_after_it(terminal, desk):
    path = desk.home / "c"
    text = synthetic.text([synthetic.HEADER, *scene(), *frames(range(21))])
    path.write_bytes(gzip.compress(text.encode()))
    terminal.top(path)
    terminal.until("frames 0-20", "end of the capture")
    synthetic.write(desk.home / "next", [*scene("lava"), *frames(range(5))]).rename(path)
    terminal.until("frames 0-4", "lava")
    terminal.quit()


def test_compressed_data_that_is_piped_cut_or_damaged(terminal, desk):
    path = desk.home / "c"
    data = gzip.compress(synthetic.text([synthetic.HEADER, *scene(), *frames(range(21))]).encode())
    path.write_bytes(data[:-4])
    terminal.top("-", before=f"cat {path} | ")
    terminal.until("frames 0-20", "the capture is cut short")
    terminal.quit()
    path.write_bytes(data[:-8] + bytes(4) + data[-4:])
    terminal.top(path)
    terminal.until("compressed data is damaged")


def test_standard_input(terminal, desk):
    path = synthetic.write(desk.home / "c", [*scene(), *frames(range(21))])
    terminal.top("-", before=f"cat {path} | ")
    terminal.until("frames 0-20")
    terminal.quit()


def test_a_game_in_a_container(terminal, desk):
    desk.start("--control", wrapper=container(desk, "variables"))
    terminal.top()
    terminal.until("green", "live")
    terminal.quit()


def test_several_processes(terminal, desk):
    runs = [*synthetic.small_run(5), *synthetic.small_run(9, stream=2, pid=200)]
    terminal.top(synthetic.write(desk.home / "c", runs))
    terminal.until("pid 200", "frames 0-8", "n process")
    terminal.press("n")
    terminal.until("pid 100", "frames 0-4")
    terminal.press("C-c")
    terminal.until("exit 0")


def test_scrolling_and_resizing(terminal, desk):
    ids = range(1, 51)
    records = [process(), *(name(id, number=id) for id in ids),
               *(row(id, shader=id) for id in ids),
               *(frame(number, [cell(id, id / 1000) for id in ids]) for number in range(9))]
    terminal.top(synthetic.write(desk.home / "c", records), env=["COLUMNS=80", "LINES=24"])
    terminal.until(r"rows 1-\d+ of 50", "program 50")
    terminal.press("Down")
    terminal.until(r"rows 2-\d+ of 50")
    terminal.press(*["NPage"] * 5)
    terminal.until(r"rows \d+-50 of 50", r"program 1\b")
    for columns, lines, pattern in [(1, 1, "^"), (30, 6, r"\n  GPU ms  per frame"), (2, 40, "^"),
                                    (8, 2, r"\n100"), (250, 70, r"program 50.*program 1\b")]:
        terminal.tmux("resize-window", "-x", columns, "-y", lines)
        terminal.until(pattern)
    terminal.quit()


@pytest.mark.parametrize("locale, shown", [("C.UTF-8", "水é"), ("C", "??")])
def test_hostile_labels(terminal, desk, locale, shown):
    records = [*scene("\x1b[2J%s\n\u202e水é" + "w" * 500), *frames(range(9))]
    terminal.top(synthetic.write(desk.home / "c", records), env=[f"LC_ALL={locale}"])
    screen = terminal.until(re.escape(f"?[2J%s??{shown}ww"), r"w *\n? +~?25\.0 ", "q quit")
    assert locale != "C" or (screen.isascii() and "####" in screen)


@pytest.mark.parametrize("ending", ["exit", "kill"])
def test_a_running_program(terminal, desk, ending):
    game = desk.start("--paused", "--sample", 1)
    terminal.top("--pid", game.process.pid)
    terminal.until("not recording")
    desk.reply("start")
    terminal.until(rf"game \(pid {game.pid}\)", r"\[live\]", r"CPU +\d+%", r"GPU +\d+%",
                   r"\d +2 [^\n]*program \d+  red", r"\d +3 [^\n]*program \d+  green")
    desk.reply("mark", "boss")
    desk.reply("enable", "vertices_submitted")
    terminal.until(r"mark   frame \d+: boss", r"green *\n +vertices_submitted 9\b")
    if ending == "exit":
        game.finish()
    else:
        os.kill(game.pid, signal.SIGKILL)
    terminal.until("the program has ended", "green")
    terminal.press("g")
    terminal.until("world")
    terminal.quit()


def test_joining_between_timed_frames_and_while_none_is_drawn(terminal, desk):
    game = desk.start("--control", "--sample", 10**9, "-o", "CAPTURE")
    # Recording begins with a timed frame, which is now not the programs' first use.
    for verb in "stop", "start":
        desk.reply(verb)
        game.draw(3)
    game.order("s")
    terminal.top()
    terminal.until("waiting for a frame")
    game.order("r")
    green = terminal.until(r"~[\d.]+ +[\d.]+ [^\n]*green", r"\n0 of \d+ frames timed")
    shown_ms = float(re.search(r"~[\d.]+ +([\d.]+) [^\n]*green", green)[1])
    game.finish()
    label = next(name["id"] for name in game.records("name") if name.get("label") == "green")
    id = next(row["id"] for row in game.records("row") if row.get("shader") == label)
    timed_ms = [cell[5] / 1e6 for frame in game.records("frame") for cell in frame["cells"]
                if cell[0] == id and len(cell) > 5]
    # The price is from a timed frame, but no row gets more than its frames had in all.
    assert 0 < shown_ms <= max(timed_ms) * 1.01 + 0.001


def test_the_verdict_the_loads_and_the_cpus_side(terminal, desk):
    terminal.top(synthetic.write(desk.home / "c", sampled_run()))
    terminal.until("CPU-bound, in the program", "Busy in each",
                   r"Render thread: program [\d.]+ ms, driver", "All threads: update")
    terminal.press(*"gggg")
    terminal.until("group: function", r"total ms +thread", r"[\d.]+ +game +update \(world.c:21\)")
    terminal.quit()
