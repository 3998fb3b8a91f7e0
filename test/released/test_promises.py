"""What was written against a release, or by it, works with every later one.

Each numbered folder is what pin.py saw a release do. These tests must hold for ever.
"""

import json
import re

import pytest

import harness
from released.pins import RELEASES, each_pin, each_release, read_pins
from released.promise import JUDGED, Promise, check_shape

# What depends on when a request came.
MOMENTARY = JUDGED | {"method", "pid", "frame", "recorded_frames", "timed_frames", "capture",
                      "stream"}


def test_this_version_is_not_that_of_a_release():
    version = harness.run(harness.FIPS, "--version").stdout.split()[-1]
    listed = re.findall(r"^## (\S+)$", (harness.SOURCE / "CHANGELOG.md").read_text(), re.M)
    assert listed == [version, *(f"0.{release.name}.0" for release in reversed(RELEASES))]
    assert len(set(listed)) == len(listed)


@each_pin("outputs")
def test_outputs(release, name, pin, rerun):
    result, path = rerun(release, pin["line"]), release / "outputs" / name
    assert result.returncode == pin["status"], result.stderr
    if pin["kind"] == "shape":
        check_shape(json.loads(path.read_text()), json.loads(result.stdout), name)
    elif name.endswith("-html.json"):
        # The page's own data was never promised, and its findings hold nothing of the capture's.
        pinned = json.loads(path.read_text())
        pinned.pop("findings", None)
        Promise().check(pinned, json.loads(result.stdout))
    else:
        Promise(pin["kind"] == "sampled").check_output(path.suffix, path.read_text(), result.stdout)


@each_release
def test_a_glaring_hitch_is_still_one(release, rerun):
    """Which frames are hitches is an opinion, but without any their keys would go unchecked."""
    pinned = json.loads((release / "outputs/hitch.json").read_text())["hitches"][0]
    found = json.loads(rerun(release, read_pins(release, "outputs")["hitch.json"]["line"]).stdout)
    Promise(unsteady={"text", "cause_ms"}).check([pinned], found["hitches"])


@each_pin("statuses")
def test_exit_statuses(release, name, pin, rerun):
    result = rerun(release, name)
    assert result.returncode == pin, result.stderr


@each_pin("runs")
def test_options_variables_and_header(release, name, pin, shell):
    # What is left to fips's choice is a matter of accuracy.
    choices = {key for key, option in (("method", "method"), ("mostly_timed", "sample|overhead"))
               if not re.search(option, name, re.IGNORECASE) or "auto" in name}
    Promise(unsteady=JUDGED | choices).check(pin, shell.effects(name))


@each_release
def test_control(release, shell):
    control = read_pins(release, "control")
    with shell.playing(control["line"]):
        for request, reply in control["replies"]:
            Promise(unsteady=MOMENTARY).check(reply, shell.ask(request), request)


@pytest.mark.parametrize("release", [release for release in RELEASES
                                     if (release / "experiments.json").exists()],
                         ids=lambda release: release.name)
def test_control_of_experiments(release, shell):
    """Their figures are of a real driver on the real clock, so only the keys are promised."""
    control = read_pins(release, "experiments")
    with shell.playing(control["line"]):
        for request, reply in control["replies"]:
            found = shell.ask(request)
            check_shape(reply, found, request)
            assert all(found[key] == reply[key] for key in ("ok", "status", "done") if key in reply)


@pytest.mark.parametrize("suffix, pinned, found", [
    (".json", '{"frames": 3}', '{"count": 3}'),
    (".json", '{"frames": 3}', '{"frames": 4}'),
    (".json", '{"frames": 3}', '{"frames": 3.0}'),
    (".json", '{"gpu_ms": 3.0}', '{"gpu_ms": 3000.0}'),
    (".json", '{"bound": "gpu"}', '{"bound": 1}'),
    (".json", '[{"name": "a"}, {"name": "b"}]', '[{"name": "a"}, {"name": "c"}]'),
    (".csv", "name,calls\na,1\n", "calls,name\n1,a\n"),
    (".folded", "a;b 100\n", "a 100\n")])
def test_a_break_is_noticed(suffix, pinned, found):
    with pytest.raises(AssertionError):
        Promise(sampled=True).check_output(suffix, pinned, found)


@pytest.mark.parametrize("suffix, pinned, found", [
    (".json", '{"gpu_ms": 3.0, "bound": "gpu"}', '{"gpu_ms": 3.1, "bound": "cpu", "new": 1}'),
    (".json", '[{"name": "a"}, {"name": "b"}]', '[{"name": "b"}, {"name": "c"}, {"name": "a"}]'),
    (".csv", "name,calls\na,1\n", "name,calls,new\na,1,2\n")])
def test_additions_and_better_estimates_are_no_break(suffix, pinned, found):
    Promise(sampled=True).check_output(suffix, pinned, found)
