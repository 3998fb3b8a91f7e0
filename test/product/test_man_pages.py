import re

import pytest

import harness
from product import help_text

MAN = harness.SOURCE / "man"
PAGES = sorted(MAN.glob("*.[1-8]"))


def entries(page, section):
    """The tag and the text of each entry, with the macros and their quotes taken out."""
    source = page.read_text().replace("\\-", "-")
    body = re.search(rf"^\.SH {section}\n(.*?)(?=^\.SH|\Z)", source, re.M | re.S)
    items = [re.sub(r'^\.[A-Z]+ |"', "", item, flags=re.M).split("\n", 1)
             for item in (body[1] if body else "").split(".TP\n")[1:]]
    return {" ".join(tag.split()): text for tag, text in items}


def test_pages_agree_with_help():
    for command in help_text.every_command():
        page = MAN / (f"fips-{command}.1" if command else "fips.1")
        expected = help_text.read(command)
        options, texts = {}, {}
        for tag, text in entries(page, "OPTIONS").items():
            names, _, value = tag.replace(", -", ",-").partition(" ")
            for name in names.split(","):
                options[name], texts[name] = value, text
        assert options == expected.options, page
        for name, words in expected.words.items():
            assert set(words) <= set(re.findall(r"\w+", texts[name])), (page, name)
        assert {tag.split()[0] for tag in entries(page, "COMMANDS")} == set(expected.commands), page


def test_header_page_has_every_macro():
    public = (harness.SOURCE / "include/fips.h").read_text().split("#ifndef")[0]
    described = " ".join(entries(MAN / "fips.h.3", "DESCRIPTION"))
    assert set(re.findall(r"FIPS_\w+", described)) == set(re.findall(r"FIPS_\w+", public))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_renders_without_warnings(page):
    groff = harness.run(harness.need_program("groff"), "-man", "-Tutf8", "-ww", page)
    assert (groff.returncode, groff.stderr) == (0, "") and "fips manual" in groff.stdout
    mandoc = harness.run(harness.need_program("mandoc"), "-Tlint", "-Wwarning", page)
    # That one depends on this machine's clock.
    assert not [line for line in (mandoc.stdout + mandoc.stderr).splitlines()
                if "date in the future" not in line]
