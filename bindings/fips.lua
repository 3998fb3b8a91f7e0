-- Regions and frame ends for the fips GPU profiler, in LuaJIT and LÖVE. Without fips they do nothing.
--
--     fips.region("water", draw_water, level)    -- calls draw_water(level), and returns its results
--
--     fips.begin_region("shadows")
--     ...
--     fips.end_region()
--
-- `fips --by group` shows each with its file and line. This file may be copied into a project.

local REGION_BEGIN, REGION_END, FRAME_END = 1, 2, 3

local is_active, entry = pcall(function()
    local ffi = require("ffi")
    ffi.cdef("void fips_event(int event, const char *name, const char *file, int line);")
    return ffi.C.fips_event
end)

if not is_active then
    local function nothing() end
    return {
        is_active = false,
        region = function(_, body, ...) return body(...) end,
        begin_region = nothing,
        end_region = nothing,
        frame_end = nothing,
    }
end

local function send(event, name, file, line)
    -- LÖVE holds draws back to batch them, which would charge them to a later region.
    local love = package.loaded.love
    local graphics = type(love) == "table" and love.graphics
    if graphics and graphics.flushBatch and graphics.isActive() then
        graphics.flushBatch()
    end
    entry(event, name, file, line)
end

local function begin_at(name, caller)
    caller = caller or {short_src = "?", currentline = 0}
    send(REGION_BEGIN, tostring(name), caller.short_src, caller.currentline)
end

local fips = {is_active = true}

function fips.begin_region(name)
    begin_at(name, debug.getinfo(2, "Sl"))
end

function fips.end_region()
    send(REGION_END, "", "", 0)
end

local function finish(succeeded, ...)
    fips.end_region()
    if not succeeded then
        error((...), 0)
    end
    return ...
end

function fips.region(name, body, ...)
    begin_at(name, debug.getinfo(2, "Sl"))
    return finish(pcall(body, ...))
end

-- Once a program has called it, swaps no longer end frames.
function fips.frame_end()
    send(FRAME_END, "", "", 0)
end

return fips
