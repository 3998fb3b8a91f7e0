"""Writes the files that directed.c draws from, and runs experiments on it."""

import json

import harness

WIDTH, HEIGHT = 61, 47
OTHER = 7  # the program that is not labelled "subject"
COLOUR0, DEPTH, STENCIL, DEPTH_STENCIL = 0x8CE0, 0x8D00, 0x8D20, 0x821A
RGBA8, DEPTH24_STENCIL8 = 0x8058, 0x88F0
BLEND, DEPTH_TEST, STENCIL_TEST = 0x0BE2, 0x0B71, 0x0B90
COLOUR_BIT, PLANE_BITS = 0x4000, 0x500

VERTEX = ("void main() {\n"
          "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }\n")
GREY = "out vec4 colour;\nvoid main() { colour = vec4(0.2); }\n"


def header(words):
    if "gles" in words:
        return "#version 320 es\nprecision highp float;\nprecision highp int;\n"
    return "#version 430\n"


def draw(left=0, bottom=0, width=WIDTH, height=HEIGHT, program=0):
    return ("draw", program, left, bottom, width, height)


class Director:
    def __init__(self, folder, start):
        self.folder, self.start_program = folder, start

    def write(self, words, fragment=GREY, setup=(), frame=(draw(),), vertex=VERTEX):
        """`words` are the program's arguments. Each source gets a #version line for them."""
        self.words = words
        for name, steps in ("setup", setup), ("frame", [*frame, ("note",)]):
            (self.folder / name).write_text("".join(
                " ".join(map(str, step)) + " \n" for step in steps))
        for name, source in (("0.vert0", vertex), ("0.frag0", fragment),
                             (f"{OTHER}.vert0", VERTEX), (f"{OTHER}.frag0", GREY)):
            self.write_source(name, header(words) + source)

    def write_source(self, name, source):
        (self.folder / f"program{name}").write_bytes(source.encode())

    def start(self, *options, driver="llvmpipe"):
        return self.start_program(self.words, *options, program="directed", driver=driver)

    def listing(self):
        capture = self.folder / "listed.jsonl"
        harness.profile(capture, harness.need_built("experiments/directed"), *self.words.split(),
                        env=harness.DRIVERS["llvmpipe"], cwd=self.folder)
        return harness.run(harness.FIPS, "report", capture, "--shader", "subject").stdout

    def try_files(self, files, driver="llvmpipe"):
        """Tries them all in one run, and returns the trials by the names of the files."""
        for name, text in files.items():
            (self.folder / name).write_bytes(text.encode())
        self.run = self.start(*(f"--try=subject={name}" for name in files), driver=driver)
        for number in range(1, len(files) + 1):
            self.run.wait_for(f"fips: trial {number},")
        trials = {trial["file"].rpartition("/")[2]: trial for trial in self.run.finish()["trials"]}
        assert trials.keys() == files.keys()
        return trials

    def try_fragments(self, *fragments, driver="llvmpipe"):
        files = {f"{i}.frag": header(self.words) + text for i, text in enumerate(fragments)}
        trials = self.try_files(files, driver)
        return [trials[name] for name in files]

    def explain(self):
        self.run = self.start("--control")
        self.run.wait_for('"type":"frame"', self.run.capture)
        reply = json.loads(self.run.ctl("why", "--format", "json").stdout)
        self.run.finish()
        return next(why for why in reply["why"] if why["text"].startswith("subject"))
