"""Every link in the manual leads somewhere."""

import re

import harness

PAGES = [harness.SOURCE / "README.md", *sorted((harness.SOURCE / "docs").rglob("*.md"))]


def anchors(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", page.read_text())}


def test_links():
    broken, reached = [], {PAGES[0]}
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            reached.add(target)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, link))
    assert not broken and reached >= set(PAGES)
