"""--try and fips ctl try, on planted.c's shader with a loop of 80 sines."""

import base64
import json

import pytest

import harness
from experiments.runs import append_damaged, page_data, records, run_unnoticed


@pytest.fixture
def listing(profile):
    """All that fips report prints of the shader."""
    def listing(api):
        capture = run_unnoticed(profile, "planted", f"{api} shading frames=2", ()).capture
        return harness.run(harness.FIPS, "report", capture, "--shader", "shading").stdout
    return listing


@pytest.mark.alone
def test_each_save_runs_another_trial(start, folder, listing):
    source = listing("gles")
    edit = folder / "faster.frag"
    edit.write_text(source.replace("i < 80", "i < 40"))
    run = start("gles shading", "--try", "shading=faster.frag")
    # The last is as some editors save it. The one before has a weight of 0.5 turned into 0.25.
    saves = [source.replace("sin(", "nonsense("),
             source.replace("sum * weights[2]", "vec4(weights[2] / 2.0)").replace("< 80", "< 0"),
             "\ufeff" + source.split("// fragment shader\n")[1].replace("\n", "\r\n")]
    for number, text in enumerate(saves, 1):
        run.wait_for(f"fips: trial {number},")
        edit.write_text(text)
    run.wait_for("fips: trial 4,")
    half, broken, flat, same = run.finish()["trials"]
    assert half["change_percent"] == pytest.approx(-50, abs=8)
    assert half["change_percent_low"] < half["change_percent"] < half["change_percent_high"]
    line = source[:source.index("sin(")].count("\n") + 1
    assert broken["change_percent"] is None and f":{line}(" in broken["log"]
    assert "nonsense" in broken["log"] and "nonsense" in run.log.read_text()
    assert flat["change_percent"] < -80 and flat["differing_pixels"] == 192 * 192
    # The loop settles where x = sin(1.1 x + 0.2), at 0.948; the tint's red is 1.
    assert flat["max_pixel_difference"] == pytest.approx(255 * (0.948 * 0.5 - 0.25), abs=2)
    assert same["max_pixel_difference"] == 0 and abs(same["change_percent"]) < 15

    comparison = records(run.capture, "comparison")[1]
    assert base64.b64decode(comparison["after"])[:3] == bytes([64, 51, 38])
    append_damaged(run.capture, comparison, [{"after": "AAAA"}, {"width": 0}])
    data, warnings = page_data(run.capture)
    assert [shown["trial"] for shown in data["comparisons"]] == [1, 3, 4] and "2" in warnings


def test_ctl_try(start, folder, listing):
    source = listing("compat")
    run = start("compat shading", "--control")
    run.wait_for('"number":9,"start_ns"', run.capture)

    def trial(name, text):
        (folder / name).write_text(text)
        result = run.ctl("try", f"shading={name}", "--format", "json")
        return result.returncode, json.loads(result.stdout)["trial"]

    status, moved = trial("a.vert", source.replace("vec3(at, 1.0)", "vec3(at.x / 2.0, at.y, 1.0)"))
    assert (status, moved["differing_pixels"]) == (0, 96 * 192)
    status, writing = trial("b.frag", "#version 430\nlayout(binding = 0) buffer B { int n; };\n"
                            "out vec4 colour; void main() { colour = vec4(n++); }")
    assert (status, writing["refusal"]) == (2, "edit")
    status, reading = trial("c.vert", source.replace("in vec2 place;", "in vec2 place, more;")
                            .replace("cell + place", "cell + place + more"))
    assert status == 2 and "no input more" in reading["log"]
    unknown = run.ctl("try", "water=b.frag")
    assert unknown.returncode == 2 and "'water'" in unknown.stderr
    assert len(run.finish()["trials"]) == 3


@pytest.mark.parametrize("request_text, complaint", [
    ("water", "is not NAME=FILE"), ("water=a.txt", "must end in .frag, .vert or .comp"),
    ("water=none.frag", "No such file"), ("water=empty.frag", "it is empty"),
])
def test_a_bad_request_starts_nothing(tmp_path, request_text, complaint):
    (tmp_path / "empty.frag").touch()
    result = harness.run(harness.FIPS, "--try", request_text, "echo", "ran", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (125, "") and complaint in result.stderr


def test_a_name_that_no_shader_has(profile, tmp_path):
    (tmp_path / "a.frag").write_text("void main() {}")
    result = run_unnoticed(profile, "planted", "core shading frames=15",
                           ("--try", f"shadign={tmp_path}/a.frag"))
    assert "warning: --try: no shader is named 'shadign'; nearest: 'shading'" in result.stderr
