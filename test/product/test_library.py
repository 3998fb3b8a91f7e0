"""What libfips brings into a process."""

import re
from pathlib import Path

import pytest

import harness

each_library = pytest.mark.parametrize("library", ["libfips.so", "platforms/libfips32.so"])


@each_library
def test_exports_are_the_reviewed_ones(library):
    listing = harness.run("nm", "-D", "--defined-only", harness.need_built(f"../{library}")).stdout
    exported = {line.split()[-1] for line in listing.splitlines()}
    assert exported == set(Path(__file__).with_name("exports.txt").read_text().split())


@each_library
def test_needs_only_libc(library):
    dynamic = harness.run("readelf", "-d", harness.need_built(f"../{library}")).stdout
    needed = set(re.findall(r"NEEDED.*\[(.*?)[.-]", dynamic))
    # The loader is part of the C library, and so were libdl and libpthread's functions by 2.34.
    allowed = {"libc", "ld", "libdl", "libpthread"}
    if harness.is_sanitized() and library == "libfips.so":
        allowed |= {"libasan", "libubsan"}
    assert "libc" in needed and needed <= allowed


@each_library
def test_takes_no_memory_from_the_c_library(library):
    """Its own free() could not take back what these return."""
    if harness.is_sanitized() and library == "libfips.so":
        pytest.skip("the sanitizer has to see every allocation")
    listing = harness.run("nm", "-D", "-u", harness.need_built(f"../{library}")).stdout
    assert not re.findall(r"\w*(?:alloc|memalign|strn?dup|asprintf|getline|getdelim|memstream|"
                          r"scandir|canonicalize|current_dir_name)\w*|\b(?:free|qsort)\b", listing)
