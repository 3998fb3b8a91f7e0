"""--shader and --try share one look-up, which takes whatever a report calls a shader."""

import re

import pytest

import harness
from capture.synthetic import cell, frame, name, process, row, write

LONG = "terrain/materials/grassy_slope_with_rocks_and_snow_" + "x" * 30 + "_far"
SHADERS = [{"label": "water"}, {"label": "water_icon"}, {"label": LONG},
           {"description": "LIGHTS=4 normalMap, blended"},
           {"description": "LIGHTS=4 normalMap FOG"},
           {"description": "gaussian6h.comp, compute"}, {}, {"label": "shadow"}]


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    ids = range(1, len(SHADERS) + 1)
    return write(tmp_path_factory.mktemp("names") / "run", [
        process(),
        *(name(id, number=id + 10, hash=0xabcde000 + id, **SHADERS[id - 1]) for id in ids),
        *(name(id + 20, "pass", number=30 - id, detail="64x64") for id in ids),
        *(name(id + 40, "draw", parent=id, hash=id << 24, detail="draw 0 6 1 0") for id in ids),
        *(row(id, shader=id, draw=id + 40, **{"pass": id + 20}) for id in ids),
        *(frame(number, [cell(id, 10 - id) for id in ids]) for number in range(20))])


def look_up(capture, wanted):
    result = harness.run(harness.FIPS, "report", capture, "--shader", wanted)
    numbers = re.findall(r"(?m)^// Shader program (\d+)", result.stdout)
    return [int(number) - 10 for number in numbers] or result.stderr


@pytest.mark.parametrize("by", ["op", "pass", "draw"])
def test_every_name_in_a_table(capture, by):
    text = harness.run(harness.FIPS, "report", capture, "--by", by).stdout
    names = re.findall(r"(?m)^ +~?\d+\.\d +\S+ +\S+ +\d+   (.*)", text)
    assert [look_up(capture, it) for it in names] == [[id] for id in range(1, len(SHADERS) + 1)]


@pytest.mark.parametrize("wanted, id", [
    ("water", 1), ("icon", 2), ("GRASSY", 3), ("program 14 (LIGHTS=4 normalMap)", 4),
    ("LIGHTS=4 normalMap", 4), ("fog", 5), ("gaussian6h.comp", 6), ("gauss", 6), ("abcde007", 7),
    ("shad", 8), ('Shader program 11 "water"', 1), ("old words abcde005", 5), ("070000", 7)])
def test_a_part_that_fits_one(capture, wanted, id):
    assert look_up(capture, wanted) == [id]


@pytest.mark.parametrize("wanted, complaint", [
    ("wat", "'wat' fits several shaders: 'water', 'water_icon'\n"),
    ("wtaer", "no shader is named 'wtaer'; nearest: 'water', "),
    ("gausian6h", "nearest: 'Shader program 16 (gaussian6h.comp, compute)'"),
    ("1", "no shader is named '1'"), ("program 29", "no shader is named"), ("", "no shader")])
def test_any_other_lists_names(capture, wanted, complaint):
    assert complaint in look_up(capture, wanted)
