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

-- An error must reach the program's own handler with the stack intact, so fips.region catches none.
-- Instead, each call of this module first ends the regions whose bodies have failed or yielded.
local open = {} -- those of fips.region, innermost last
local MAIN = {} -- stands for the main coroutine, which has no handle
local is_runner = {} -- the functions that call bodies

local function bodies_on_stack()
    local count, level = 0, 2
    local frame = debug.getinfo(level, "f")
    while frame do
        count = count + (is_runner[frame.func] and 1 or 0)
        level = level + 1
        frame = debug.getinfo(level, "f")
    end
    return count
end

local function is_running(region)
    if region.coroutine == (coroutine.running() or MAIN) then
        return bodies_on_stack() >= region.depth
    end
    return region.coroutine == MAIN or coroutine.status(region.coroutine) == "normal"
end

local function end_innermost()
    table.remove(open).has_ended = true
    send(REGION_END, "", "", 0)
end

local function end_abandoned()
    while #open > 0 and not is_running(open[#open]) do
        end_innermost()
    end
end

local function finish(region, ...)
    while not region.has_ended do
        end_innermost()
    end
    return ...
end

-- The frame that calls the body has the caller's file and line, so that error(message, 2) in the
-- body names the same place as it does without fips.
local runners = {}
local function runner_at(caller)
    local key = caller.short_src .. ":" .. caller.currentline
    if not runners[key] then
        local source = string.rep("\n", caller.currentline - 1) .. "local finish = ... " ..
            "return function(region, body, ...) return finish(region, body(...)) end"
        runners[key] = assert(loadstring(source, "=" .. caller.short_src))(finish)
        is_runner[runners[key]] = true
    end
    return runners[key]
end

local function begin_at(name, caller)
    end_abandoned()
    send(REGION_BEGIN, tostring(name), caller.short_src, caller.currentline)
end

local NO_CALLER = {short_src = "?", currentline = 0}
local fips = {is_active = true}

function fips.begin_region(name)
    begin_at(name, debug.getinfo(2, "Sl") or NO_CALLER)
end

function fips.end_region()
    end_abandoned()
    send(REGION_END, "", "", 0)
end

function fips.region(name, body, ...)
    local caller = debug.getinfo(2, "Sl") or NO_CALLER
    begin_at(name, caller)
    local region = {coroutine = coroutine.running() or MAIN, depth = bodies_on_stack() + 1}
    open[#open + 1] = region
    return runner_at(caller)(region, body, ...)
end

-- Once a program has called it, swaps no longer end frames.
function fips.frame_end()
    end_abandoned()
    send(FRAME_END, "", "", 0)
end

return fips
