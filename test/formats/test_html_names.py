"""The page shows what the program left unlabelled, and keeps it text."""

from capture.synthetic import cell, frame, name, process, row
from formats.pages import texts

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_description(write, show, browser):
    show(write([process(), name(1, number=7, hash=9, description=MARKUP), row(1, shader=1),
                *(frame(number, [cell(1, 2)]) for number in range(5))]))
    assert texts(browser, "#rows td:first-child small") == [MARKUP]
