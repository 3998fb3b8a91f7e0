"""An interactive bash or zsh on a terminal of its own, with the completion of fips loaded."""

import os
import pty
import re
import select
import subprocess
from pathlib import Path

import harness

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
SCRIPTS = harness.SOURCE / "completion"

# Ctrl-O inserts every match, and Ctrl-T prints the line. `mygame` has a completion of its own.
BASHRC = f"""
. {BASH_COMPLETION}
. "$SCRIPTS/fips.bash"
complete -W '--level --windowed' mygame
show() {{ printf '\\n<<%s>>\\n' "$READLINE_LINE"; READLINE_LINE=; }}
bind '"\\C-o": insert-completions'
bind -x '"\\C-t": show'
printf '<<%s>>' ready
"""
ZSHRC = """
fpath=(~/functions $fpath)
autoload compinit && compinit -uD
_mygame() { compadd -- --level --windowed }
compdef _mygame mygame
insert-all() { _main_complete; compstate[insert]=all; compstate[list]= }
show() { printf '\\n<<%s>>\\n' $BUFFER; BUFFER= }
zle -C insert-all complete-word insert-all
zle -N show
bindkey -e
bindkey '^O' insert-all '^T' show
printf '<<%s>>' ready
"""


class Shell:
    def __init__(self, name, home, folder):
        program = harness.need_program(name)
        harness.need(name != "bash" or BASH_COMPLETION.exists(), "bash-completion")
        (home / ".bashrc").write_text(BASHRC)
        (home / ".zshrc").write_text(ZSHRC)
        (home / "functions").mkdir()
        (home / "functions/_fips").symlink_to(SCRIPTS / "fips.zsh")
        (home / "bin").mkdir()
        (home / "bin/fips").symlink_to(harness.FIPS)
        (home / "bin/mygame").symlink_to("/bin/true")
        env = {"HOME": home, "ZDOTDIR": home, "SCRIPTS": SCRIPTS, "INPUTRC": "/dev/null",
               "TERM": "vt100", "PATH": f"{home}/bin:/usr/bin:/bin", "LC_ALL": "C",
               **harness.DRIVERS["llvmpipe"]}
        self.terminal, far_end = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", program, *(["--no-globalrcs"] if name == "zsh" else [])],
            stdin=far_end, stdout=far_end, stderr=far_end, cwd=folder, env=harness.environment(env))
        os.close(far_end)
        self.pending = b""
        self.read_until(rb"<<ready>>")
        # Keys typed before the line editor has the terminal would be taken by the kernel.
        self.read_until(rb"\x1b\[\?2004h")

    def read_until(self, pattern):
        while not (found := re.search(pattern, self.pending)):
            assert select.select([self.terminal], [], [], 180)[0], self.pending
            self.pending += os.read(self.terminal, 65536)
        self.pending = self.pending[found.end():]
        return found

    def after(self, keys):
        """The line after these keys."""
        os.write(self.terminal, keys.encode() + b"\x14")
        return self.read_until(rb"<<(.*)>>")[1].decode()

    def matches(self, line):
        """What the line's last word can become, or that word if there is nothing."""
        words = self.after(line + "\x0f").split()[len(line.split(" ")) - 1:]
        return {word.rstrip("=") for word in words}

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)
