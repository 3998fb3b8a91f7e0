import harness
from fake import scripted


def test_installation_works_wherever_it_is_moved(tmp_path):
    result = harness.run(harness.need_program("meson"), "install", "-C", harness.BUILD,
                         "--no-rebuild", "--destdir", tmp_path / "staged")
    assert result.returncode == 0, result.stdout + result.stderr
    moved = (tmp_path / "staged").rename(tmp_path / "moved")
    command, = moved.glob("**/bin/fips")
    assert list(moved.glob("**/include/fips.h"))
    assert "whole run" in harness.run(command, *scripted.command("plain")).stderr
    assert str(moved) in harness.run(command, "printenv", "LD_PRELOAD").stdout
