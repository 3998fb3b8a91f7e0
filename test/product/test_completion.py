import pytest

from product import help_text
from product.shells import Shell


@pytest.fixture(scope="module", params=["bash", "zsh"])
def shell(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "run one.jsonl").touch()
    (folder / "play.sh").touch(0o755)
    (folder / "before").mkdir()
    shell = Shell(request.param, tmp_path_factory.mktemp("home"), folder)
    yield shell
    shell.close()


def test_completion_agrees_with_help(shell):
    for command in help_text.every_command():
        expected = help_text.read(command)
        line = f"fips {command}".strip()
        assert shell.matches(f"{line} -") == set(expected.options), line
        if expected.commands:
            assert shell.matches(f"{line} ") == set(expected.commands), line
        for option, value in expected.options.items():
            if option in expected.words:
                assert shell.matches(f"{line} {option} ") == set(expected.words[option]), line
            elif value == "FILE":
                assert shell.matches(f"{line} {option} pl") == {"play.sh"}, (line, option)
            elif value:
                assert shell.matches(f"{line} {option} pl") == {"pl"}, (line, option)


def test_program_is_found_after_any_option(shell):
    for option, value in help_text.read().options.items():
        if option not in ("-h", "--help", "--version"):
            line = f"fips {option} {'1 ' if value else ''}mygame --"
            assert shell.matches(line) == {"--level", "--windowed"}, line


@pytest.mark.parametrize("typed, added", [
    ("fips --method=se", "rial"),
    ("fips report run", "\\ one.jsonl"),
    ("fips top --by op run", "\\ one.jsonl"),
    ("fips oa -t run", "\\ one.jsonl"),
    ("fips diff a b --vs bef", "ore"),
    ("fips report run.jsonl --format ht", "ml"),
    ("fips ctl --pid 1 ma", "rk"),
    ("fips ctl mark sto", ""),
    ("fips doctor pl", ""),
    ("fips --counters overdraw,vertex_re", "use"),
    ("fips --counters overdraw,pipeline.vertex_re", "use"),
    ("~/bin/fips --counters overd", "raw"),
    ("fips -qo x mygame --w", "indowed"),
    ("fips ctl enable overd", "raw"),
    ("fips docto", "r"),
    ("fips mygam", "e"),
    ("fips -q mygam", "e"),
    ("fips -- mygam", "e"),
    ("fips ./pl", "ay.sh"),
    ("fips mygame --w", "indowed"),
    ("fips mygame --sam", ""),
    ("fips mygame --by --w", "indowed"),
    ("fips --by=site -o a:b -- mygame --level --w", "indowed"),
    ("fips -o report mygame --w", "indowed"),
])
def test_tab(shell, typed, added):
    assert shell.after(typed + "\t").rstrip(" ,/") == typed + added
