-- Runaway scripts stop, with their line, whatever they do to carry on.

local function stops(kind, code, options)
  test(code, function()
    local limited = launch("alive = 1 function run()\n" .. code .. "\nend", options)
    local finished, report = limited.host:eval("run()")
    assert(not finished, "it was not stopped")
    equal(report:sub(1, 12), "main.lua:2: ")
    equal(limited.host:error():match("^%a+"), kind)
    limited:expect("alive", "1")
  end)
end

for _, code in ipairs {
  "while true do end",
  "while true do pcall(function() while true do end end) end",
  "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
  "coroutine.wrap(function() coroutine.wrap(function() repeat until false end)() end)()",
  "library.task(function() ::again:: goto again end)",
  "local f = coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end",
  "xpcall(error, function() while true do end end)",
  "while true do xpcall(function() while true do end end, function() while true do end end) end",
  "table.sort({ 3, 2, 1 }, function() while true do end end)",
  "local function f() return f() end f()",
  "local _ <close> = setmetatable({}, { __close = function() while true do end end }) error('x')",
  "local _ <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
  "local c = coroutine.create(function() local _ <close> ="
    .. " setmetatable({}, { __close = function() while true do end end })"
    .. " coroutine.yield() end) coroutine.resume(c) coroutine.close(c)",
  "error(setmetatable({}, { __tostring = function() while true do end end }))",
  "load(function() while true do end end)",
  "pcall(string.find, ('a'):rep(60), ('a*'):rep(30) .. 'b')",
  "(('a'):rep(1e6)):gsub('.-b', '')",
  "for _ in (('('):rep(1e6)):gmatch('%b()') do end",
  "table.move({}, 1, 1e15, 2)",
  "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, nil)",
  "table.remove(setmetatable({}, { __len = function() return 1 << 60 end }), 1)",
} do
  stops("time", code, { seconds = 0.05 })
end

for _, code in ipairs {
  "local t = {} while true do t[#t + 1] = 1 end",
  "local t while true do t = { t } end",
  "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(5000) .. #t end) end",
  "coroutine.resume(coroutine.create(function() local s = 'x' while true do s = s .. s end end))",
  "pcall(string.rep, 'x', 1e12)",
  "local s = 'x' while true do s = table.concat { s, s } end",
  "local s = 'xxxxxxxx' while true do s = s:gsub('.+', '%0%0') end",
  "pcall(string.pack, 'c100000000', '')",
  "local function f() return 1 + f() end while true do pcall(f) end",
} do
  stops("memory", code, { megabytes = 4 })
end

stops("limit", "while true do pcall(exceed) end")
stops("runtime", "local function f() return 1 + f() end f()", { megabytes = 256 })
stops("runtime", "local function f() coroutine.wrap(f)() end f()")
stops(
  "runtime",
  "local t = setmetatable({}, {}) getmetatable(t).__index = function(_, k) return t[k] + 1 end return t.x"
)
stops("runtime", "local function f() ('a'):gsub('a', f) end f()")

test("endless recursion has a short traceback", function()
  local report = failure("local function f() return 1 + f() end\nf()", { megabytes = 256 })
  contains(report, "main.lua:1: stack overflow")
  contains(report, " more calls\n")
  contains(report, "main.lua:2: in the top level\n")
end)

test("coroutines that close one another cannot overflow the C stack", function()
  local _, details = failure([[
    local last = coroutine.create(print)
    for _ = 1, 20000 do
      local previous = last
      last = coroutine.create(function()
        local _ <close> = setmetatable({}, { __close = function() coroutine.close(previous) end })
        coroutine.yield()
      end)
      coroutine.resume(last)
    end
    coroutine.close(last)
  ]])
  equal(details:match("^%a+"), "limit")
end)

test(
  "a limit at the top level names its line",
  function()
    contains(failure("\nwhile true do end", { seconds = 0.05 }), "main.lua:2: still running after 0.05 s")
  end
)

test("honest work near the limits goes through", function()
  local game = launch("", { megabytes = 4 })
  game:expect("(''):rep(1e15), ('ab'):rep(3, '-')", '"", "ab-ab-ab"')
  game:expect("for _ = 1, 200 do local _ = ('x'):rep(1e6) end", "")
  game:expect("local keep = ('x'):rep(1.5e6) for _ = 1, 1e5 do local _ = {} end return #keep", "1500000")
end)
