"""A LÖVE game with planted problems, which one default run must find."""

import re
import shutil

import pytest

import harness
import live
from cpu.runs import sentences

GAME = """
local fips = require("fips")
local frame, litter, images, canvas, blur = 0, {}, {}
function love.load()
  love.window.setMode(512, 384, {vsync = 0})
  for i = 1, 2 do images[i] = love.graphics.newImage(love.image.newImageData(4, 4)) end
  for i = 1, 1200000 do litter[i] = {i} end
  canvas = love.graphics.newCanvas()
  blur = love.graphics.newShader([[
    vec4 effect(vec4 tint, Image image, vec2 at, vec2 pixel) {
      vec4 sum = vec4(0);
      for (int i = 0; i < 12; i++) sum += Texel(image, at + vec2(i) / 512.0);
      return sum / 12.0;
    }]])
end
local function think()
  local sum, stop = 0, os.clock() + 0.012
  repeat for i = 1, 100000 do sum = (sum + i) % 977 end until os.clock() > stop
  return sum
end
function love.update()
  frame = frame + 1
  fips.region("think", think)
  if frame % 30 == 0 then for _ = 1, 6 do collectgarbage() end end
  if frame == 100 then love.event.quit() end
end
function love.draw()
  love.graphics.setCanvas(canvas)
  for i = 1, 2000 do love.graphics.draw(images[i % 2 + 1], i % 500, i % 380) end
  love.graphics.setCanvas()
  love.graphics.setShader(blur)
  love.graphics.draw(canvas)
  love.graphics.setShader()
end
"""


@pytest.mark.alone
def test_one_run_finds_them(tmp_path, x11):
    """A report has three findings, so the shader is well below the rest, and shows as a row."""
    (tmp_path / "main.lua").write_text(GAME)
    (tmp_path / "conf.lua").write_text("function love.conf(t) t.modules.audio = false end")
    shutil.copy(harness.SOURCE / "bindings/fips.lua", tmp_path)

    def check():
        run = harness.profile(tmp_path / "capture.jsonl", harness.need_program("love"), tmp_path,
                              options=(), env={**x11, **harness.DRIVERS["llvmpipe"]})
        report = sentences(run.stderr.rpartition("fips: ")[2])
        assert re.search(r"200\d small draws .* glBindTexture.* them apart", report), report
        assert re.search(r"own code .* in JIT code of libluajit.* Region think ", report), report
        assert re.search(r"ms in lua_gc .*; 3 times", report), report
        assert any(row["calls"] < 2 and row["percent"] > 10 for row in run.report["rows"][:2])
    live.judge(check)
