"""Which row of one capture is which row of the other."""

import zlib
from dataclasses import replace

import pytest

from capture import synthetic
from diff.runs import SCENE, Shader, changed, records, row_of


def pairs(found):
    """For each program after: the one before, and how it was matched."""
    return {row["after"]["program"]: (row["before"] and row["before"]["program"], row["matched_by"])
            for row in found["rows"] if row["after"]}


def test_labels_outrank_hashes(diff):
    found = diff([Shader(1, 11, label="sky"), Shader(2, 22, label="sea")],
                 [Shader(1, 11, label="sea"), Shader(2, 22, label="sky")])
    assert pairs(found) == {1: (2, "label"), 2: (1, "label")}
    assert all(row["edited"] for row in found["rows"])


def test_hashes_outrank_gl_names(diff):
    found = diff([Shader(1, 11, 1), Shader(2, 22, 9)], [Shader(1, 22, 9), Shader(2, 11, 1)])
    assert pairs(found) == {1: (2, "hash"), 2: (1, "hash")}
    assert found["verdict"] == "unchanged"


def test_programs_under_one_label_are_one_row(diff):
    [row] = diff([Shader(1, 11, label="lit"), Shader(2, 22, label="lit")],
                 [Shader(1, 22, label="lit"), Shader(2, 33, label="lit")], noise=0)["rows"]
    assert (row["matched_by"], row["before_ms"], row["after_ms"]) == ("label", 5, 5)


def test_link_order_survives_a_program_added_earlier(diff):
    later = [replace(shader, number=shader.number + 1) for shader in changed(SCENE, 2, hash=99)]
    assert pairs(diff(SCENE, [Shader(1, 77), *later])) == {
        1: (None, None), 2: (1, "hash"), 3: (2, "hash"), 4: (3, "link_order"), 5: (4, "hash")}


def test_link_order_is_not_drawing_order(diff):
    found = diff([Shader(1, 11), Shader(2, 22)], [Shader(6, 44), Shader(5, 33)])
    assert pairs(found) == {5: (1, "link_order"), 6: (2, "link_order")}


def test_an_ambiguous_place_is_not_guessed_from_the_gl_name(diff):
    found = diff(SCENE, [*changed(SCENE, 3, hash=98), Shader(5, 99)])
    assert [row["verdict"] for row in found["rows"]].count("removed") == 1
    assert (row_of(found, 4)["verdict"], row_of(found, 5)["verdict"]) == ("added", "added")


def test_different_labels_are_different_programs(diff):
    found = diff([Shader(1, 11, label="sky")], [Shader(1, 22, label="sea")])
    assert sorted(row["verdict"] for row in found["rows"]) == ["added", "removed"]


def test_a_program_linked_twice_is_one_row(diff):
    [row] = diff([Shader(1, 11, 4)], [Shader(1, 11, 2), Shader(2, 11, 2)], noise=0)["rows"]
    assert (row["before_ms"], row["after_ms"], row["after"]["calls"]) == (4, 4, 2)


def test_a_label_given_late_counts(diff):
    late = synthetic.write(diff.folder / "late.jsonl", [
        *records([Shader(1, 22)]), synthetic.name(1, number=1, hash=22, label="sky")])
    assert pairs(diff.compare(diff.record([Shader(5, 11, label="sky")]), late)) == {1: (5, "label")}


def with_sources(diff, name, texts):
    """One program for each text, linked in that order."""
    scene = [Shader(number, zlib.crc32(text.encode())) for number, text in enumerate(texts, 1)]
    process, *rest = records(scene, frames=30)
    for record in rest:
        if record["type"] == "name":
            record["sources"] = f"fragment:{record['hash']:016x}"
    sources = [{"type": "source", "stream": 1, "hash": f"{shader.hash:016x}", "text": text}
               for shader, text in zip(scene, texts)]
    return synthetic.write(diff.folder / name, [process, *sources, *rest])


@pytest.mark.parametrize("header", ["// {}/sea.frag\n", "/* from\n{} */ ", '#line 1 "{}"\r\n'])
def test_a_path_in_a_comment_is_no_edit(diff, header):
    before, after = ([f"{header.format(folder)}void {name}() {{}}" for name in names]
                     for folder, names in (("/ci/main", "ab"), ("/ci/branch", "cba")))
    found = diff.compare(with_sources(diff, "before", before), with_sources(diff, "after", after))
    assert pairs(found) == {1: (None, None), 2: (2, "hash"), 3: (1, "hash")}
    assert not any(row["edited"] for row in found["rows"])


@pytest.mark.parametrize("before, after", [
    ("a /* x */ + b", "a /* x */ - b"), ("a - -b", "a --b"), ("// x\nb", "// x b"),
    ("#define A\nb", "#define A b"), ("a /* open", "b /* open")])
def test_an_edit_beside_a_comment_is_one(diff, before, after):
    [row] = diff.compare(with_sources(diff, "before", [before]),
                         with_sources(diff, "after", [after]))["rows"]
    assert row["edited"]
