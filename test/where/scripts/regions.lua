-- regions.lua STAGE_LIBRARY [end-frames]: uses every part of the Lua helper.
local ffi, fips = require("ffi"), require("fips")
ffi.cdef("void stage_open_loaded(void); void stage_draw(void); void stage_swap(void);")
local stage = ffi.load(arg[1], true)

local function draw(times)
    for _ = 1, times do stage.stage_draw() end
    return times, nil, "last"
end

local function fail()
    fips.region("failing", function()
        stage.stage_draw()
        error(arg)
    end)
end

stage.stage_open_loaded()
for _ = 1, 4 do
    fips.begin_region("outer")
    local times, _, last = fips.region("Level.draw", draw, 2) -- bare
    assert(times == 2 and last == "last")
    assert(select(2, pcall(fail)) == arg)
    fips.region("caf\xc3\xa9", draw, 1)
    fips.end_region()
    for _ = 1, arg[2] and 2 or 0 do fips.frame_end() end
    stage.stage_swap()
end
print(fips.is_active)
