"""Whatever fips report --shader prints works in --try, as editors save it."""

import re

import pytest

import harness
from experiments.directed import GREY, HEIGHT, VERTEX, WIDTH, draw
from experiments.runs import records

MACRO = "#define GREY \\\n    0.2\nout vec4 colour;\nvoid main() { colour = vec4(GREY); }\n"
BOTH = (f"// vertex shader\n#ifdef VERTEX\n{VERTEX}#endif\n"
        f"// fragment shader\n#ifndef VERTEX\n{GREY}#endif\n")


def as_saved(listing):
    return {
        "plain.frag": listing, "CAPITALS.FRAG": listing, "blank.frag": "\n" + listing,
        "comment.frag": "// faster\n/* than\n// vertex shader\nbefore */\n" + listing,
        "untitled.frag": re.sub("^// Shader p.*\n", "", listing, flags=re.M),
        "windows.frag": "\ufeff" + listing.replace("\n", "\r\n"),
        "mac.frag": listing.replace("\n", "\r"), "blanks.frag": listing.replace("\n", " \t\n"),
        "unended.frag": listing.rstrip(), "dense.frag": re.sub("\n+", "\n", listing),
    }


def check_edits(director, listing, pixels=WIDTH * HEIGHT):
    trials = director.try_files({**as_saved(listing.replace("0.2", "0.4")), "same.frag": listing,
                                 "same.vert": listing})
    assert {name: (it["log"], it["differing_pixels"], it["max_pixel_difference"], it["unedited"])
            for name, it in trials.items()} == {
        name: (None, 0, 0, True) if "same" in name else (None, pixels, 51, False)
        for name in trials}


@pytest.mark.parametrize("api", ["core", "gles"])
def test_one_source_for_both_stages(director, api):
    director.write(api, BOTH, vertex="#define VERTEX\n" + BOTH)
    listing = director.listing()
    assert listing.count(BOTH) == 2
    check_edits(director, listing)


def test_two_shader_objects_and_odd_white_space(director):
    director.write("core",
                   "float grey();\f\rout vec4 colour;\vvoid main() { colour = vec4(grey()); }")
    director.write_source("0.frag1", "#version 430\r#define GREY \\\r\n 0.2\r"
                          "float grey() { return GREY; } // no line end")
    listing = director.listing()
    check_edits(director, listing)
    broken = director.try_files({"a.frag": listing.replace("return GREY", "return no")})["a.frag"]
    line = listing[:listing.index("return GREY")].count("\n") + 1
    assert f":{line}(" in broken["log"]


def test_a_name_that_several_programs_have(director):
    director.write_source("1.vert0", "#version 430\n" + VERTEX)
    director.write_source("1.frag0", "#version 430\n" + MACRO)
    director.write("core", GREY.replace("0.2", "1.0"), [draw(0, 0, 1, 1)], [draw(program=1)] * 20)
    listing = director.listing().replace("0.2", "0.4")
    assert listing.count("// Shader program") == 2
    trials = director.try_files({"a.frag": listing, "b.frag": as_saved(listing)["untitled.frag"]})
    assert trials["a.frag"]["max_pixel_difference"] == 51
    assert trials["b.frag"]["refusal"] == "edit" and "several programs" in trials["b.frag"]["log"]


def test_files_that_do_not_edit_the_stage_say_so(director):
    director.write("core")
    listing = director.listing()
    trials = director.try_files({
        "other.frag": listing.replace("* 4", "* 2"), "none.frag": "// nothing but a comment\n",
        "lacking.frag": listing.split("// fragment shader")[0],
        "cut.frag": listing.replace("fragment shader", "fragment shader, cut at 2 MiB"),
        "remark.frag": listing.replace("out vec4", "// fragment shader\nout vec4")})
    other = trials["other.frag"]
    assert other["unedited"] and other["other_stages_edited"] and "left out" in other["text"]
    assert "has no fragment shader" in trials["lacking.frag"]["log"]
    assert all("no whole source" in trials[name]["log"] for name in ("none.frag", "cut.frag"))
    assert trials["cut.frag"]["refusal"] == "edit" and trials["remark.frag"]["refusal"] is None


@pytest.mark.parametrize("content, cause", [
    (GREY.encode("utf-16"), "UTF-16"), (GREY.encode("utf-16-be"), "UTF-16"),
    (GREY.encode("utf-32"), "UTF-32"), (f"\x1b[32m{GREY}".encode(), "colour codes"),
], ids=["utf-16", "utf-16-be", "utf-32", "coloured"])
def test_other_text_is_named(tmp_path, content, cause):
    (tmp_path / "a.frag").write_bytes(content)
    result = harness.run(harness.FIPS, "--try", "water=a.frag", "echo", "ran", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (125, "") and cause in result.stderr


def test_every_request_stays_watched_and_in_the_final_report(director):
    director.write("core")
    names = [f"{i}.frag" for i in range(18)]
    names[1] = "a\nb.frag"
    for name in names:
        (director.folder / name).write_text("#version 430\n" + GREY)
    run = director.start("--control", *(f"--try=subject={name}" for name in names[:9]))
    run.wait_for("fips: trial 9,")
    for name in names[9:]:
        assert run.ctl("try", f"subject={name}").returncode == 0
    for name in names[0], names[9]:
        (director.folder / name).write_text("#version 430\n" + GREY.replace("0.2", "0.4"))
    run.wait_for("fips: trial 19,")
    run.wait_for("fips: trial 20,")
    assert [it["file"].rpartition("/")[2] for it in run.finish()["trials"]] == [
        *names, names[0], names[9]]
    assert records(run.capture, "trial")[-1]["differing_pixels"] == WIDTH * HEIGHT
    assert len(re.findall(r"^  trial \d+", run.log.read_text(), re.M)) == len(names)


def test_more_requests_than_a_run_takes(tmp_path, director):
    (tmp_path / "a.frag").write_text(GREY)
    result = harness.run(harness.FIPS, *(f"--try={i}=a.frag" for i in range(65)), "echo", "ran",
                         cwd=tmp_path)
    assert (result.returncode, result.stdout) == (125, "") and "up to 64" in result.stderr
    director.write("core")
    run = director.start("--control", *(f"--try=name{i}={tmp_path}/a.frag" for i in range(64)))
    run.wait_for('"number":20,"start_ns"', run.capture)
    run.ctl("try", f"subject={tmp_path}/a.frag")
    run.wait_for("only 64 files are watched")
