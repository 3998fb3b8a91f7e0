"""fips diff --run, on the fake driver."""

import json
import os
import shlex
import signal
import subprocess

import pytest

from fake import scripted
from harness import FIPS, environment, run

OLD_CONTEXT = "api=compat version=21"  # too old for the pictures of --by draw, which it cannot draw


def game(speed=100):
    """`speed` is the time of a frame, and may be a shell expression."""
    return f"{shlex.quote(str(scripted.WORKLOAD))} quarters {OLD_CONTEXT} frames=60 speed={speed}"


def varying(name, speeds):
    """Each run takes the next of the speeds."""
    return (f"echo >>{name}; set -- {' '.join(map(str, speeds))}; "
            f"shift $((($(wc -l <{name}) - 1) % $#)); " + game("$1"))


@pytest.fixture
def turns(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    yield lambda *words: run(FIPS, "diff", *words, "--run", cwd=tmp_path, env={"TMPDIR": scratch})
    assert not list(scratch.iterdir())


def test_a_clear_regression_takes_four_runs_a_side_in_a_balanced_order(turns, tmp_path):
    result = turns(f"printf A >>order; echo chatter; {game()}", f"printf B >>order; {game(130)}",
                   "-f", "json", "--fail-above", 10)
    found = json.loads(result.stdout)
    assert (result.returncode, found["verdict"], found["stopped"]) == (1, "slower", "sure")
    assert (tmp_path / "order").read_text() == "ABBAABBA" and "chatter" in result.stderr


def test_the_usual_options_work(turns, tmp_path):
    result = turns(game(), game(), "--by", "draw", "--fail-above", 10, "-o", "out.md")
    text = (tmp_path / "out.md").read_text()
    assert (result.returncode, result.stdout) == (0, "") and text.startswith("**unchanged:**")
    assert "Draw " in text and "warning" not in text


def test_noise_between_runs_takes_more_runs_and_is_no_verdict(turns):
    """The first four runs differ by 10% on average."""
    found = json.loads(turns(varying("a", [90, 100, 92, 98, 110, 100, 108, 102]),
                             varying("b", [110, 100, 108, 102, 90, 100, 92, 98]), "-fjson").stdout)
    assert found["verdict"] == "unchanged" and found["after"]["captures"] > 4


@pytest.mark.parametrize("command, cause", [
    ("exit 3", "exited with status 3: exit 3"), ("no-such-game", "exited with status 127"),
    ("kill -KILL $$", "was killed by signal 9"), ("true", "drew no OpenGL frame: true"),
    (game() + "; false", "exited with status 1")], ids=range(5))
def test_a_bad_command_is_named(turns, command, cause):
    result = turns(game(), command)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"the AFTER command {cause}" in result.stderr


def test_a_command_that_never_exits_is_ended_at_the_time_limit(turns):
    """Were the sleep left running, it would hold stderr open."""
    result = turns("sleep 1000; true", game(), "--time-limit", 0.2)
    assert result.returncode == 2 and "BEFORE command had not ended" in result.stderr


@pytest.mark.parametrize("rounds", [0, 1])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_gives_the_result_so_far(tmp_path, number, rounds):
    hangs = f"echo >>runs; [ $(wc -l <runs) -le {rounds} ] || {{ echo hanging; sleep 1000; }}"
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen([FIPS, "diff", "--run", "-fjson", game(), f"{hangs}; {game(150)}"],
                          cwd=tmp_path, env=environment({"TMPDIR": scratch}), text=True,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert "hanging\n" in process.stderr
        process.send_signal(number)
        output, _ = process.communicate(timeout=60)
    assert process.returncode == -number and not os.listdir(scratch)
    if rounds:
        found = json.loads(output)
        assert (found["stopped"], found["after"]["captures"]) == ("interrupted", 1)
    else:
        assert output == ""
