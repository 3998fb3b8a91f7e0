"""The page shows what the program left unlabelled, and keeps it text."""

from capture.synthetic import cell, frame, name, process, row
from command.test_hostile_names import CONTROLS, hostile_records, words_of
from formats.pages import each, texts

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_description(write, show, browser):
    show(write([process(), name(1, number=7, hash=9, description=MARKUP), row(1, shader=1),
                *(frame(number, [cell(1, 2)]) for number in range(5))]))
    assert texts(browser, "#rows td:first-child") == [MARKUP + "Shader program 7"]


def test_control_characters_and_commands(write, show, browser, tmp_path):
    hostile = f"a  b;{CONTROLS}"
    capture = write(hostile_records(hostile))
    show(capture.rename(capture.with_name(hostile)))
    assert texts(browser, "#command") == ["a  b;" + "?" * len(CONTROLS)]
    assert not set(CONTROLS) & set("".join(texts(browser, "title, main")))
    # This is what a selection copies: it has the spaces that the style shows.
    browser.execute_script("select({first: 2, last: 9})")
    command = each(browser, "#no-findings code", "node.innerText")[0]
    assert words_of(command, tmp_path)[2] == str(tmp_path / hostile)
