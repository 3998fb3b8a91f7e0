-- errors.lua STAGE_LIBRARY: prints what a program sees of errors, results and yields in regions.
local ffi, fips = require("ffi"), require("fips")
ffi.cdef("void stage_open_loaded(void); void stage_draw(void); void stage_swap(void);")
local stage = ffi.load(arg[1], true)
stage.stage_open_loaded()

local function all(...) print(select("#", ...), ...) end
local function draw() stage.stage_draw() end
local function deepest() error("deep") end -- line 9
local function middle() deepest() end -- line 10
local function nested() fips.region("inner", function() middle() end) end
local function lines_of(traceback)
    return traceback:find("errors.lua:9: in") ~= nil, traceback:find("errors.lua:10: in") ~= nil
end

print(lines_of(select(2, xpcall(function() fips.region("outer", nested) end, debug.traceback))))
fips.region("after an error", draw)
local failing = coroutine.create(function() fips.region("outer", nested) end)
coroutine.resume(failing)
print(lines_of(debug.traceback(failing)))
fips.region("after a dead coroutine", draw)

fips.region("catching", function()
    for _, value in ipairs({42, false, "text"}) do
        all(pcall(function() fips.region("failing", function() error(value, 0) end) end))
    end
    all(pcall(function() fips.region("failing", function() error() end) end))
    all(pcall(function() fips.region("failing", function() error("blame", 2) end) end))
    fips.region("caught", draw)
end)
all(fips.region("results", function() end))
all(fips.region("results", function(...) return ... end, nil, 2, nil, nil))

local yielding = coroutine.wrap(function()
    return fips.region("yielding", function() draw() return coroutine.yield(1, nil) end)
end)
all(yielding())
fips.region("resuming", function() all(yielding(nil, 2)) draw() end)
fips.region("parent", function() coroutine.wrap(function() fips.region("child", draw) end)() end)
draw()
stage.stage_swap()
