-- No mistake ends a run: the game waits at its last good tick, and the fix carries on.
local support = require "support"
local start, edit, assert_contains = support.start, support.edit, support.assert_contains

local COUNTER = "local count = 0\nfunction scene.update() count = count + 1 end\n-- here\n"

test("the old code plays on after a syntax error or one at the top level, and the fix loads", function()
  for _, fault in ipairs { "if then", "error('no')", "local x = nil + 1", "require 'absent'" } do
    local game = start(COUNTER)
    game:step(2)
    assert_error(function() edit(game, "+ 1 end\n-- here", "+ 10 end\n" .. fault) end, "main.lua:3: ")
    game:step()
    assert_equal(game:eval("count"), 3)
    edit(game, fault, "")
    game:step()
    assert_equal(game:eval("count"), 13)
  end
end)

-- Each calls `step` on or after tick 10.
local CALLERS = {
  update = "function Ball:update() if scene.tick == 10 then step() end end",
  draw = "function scene.draw() if scene.tick == 10 then step() end end",
  hit = "function Ball:hit() step() end",
  timer = "function Ball:init() timer.after(10 / 60, step) end",
  task = "function Ball:init() timer.task(function() timer.wait(10 / 60) step() end) end",
}

for place, caller in pairs(CALLERS) do
  test("an error in " .. place .. " pauses at the last good tick, and the fix resumes", function()
    local source = [[
      local Ball, steps = kind {}, 0
      local function step() steps = steps + 1 FAULT end
      function scene.init()
        ball = Ball { pos = vec(0, 0), vel = vec(60, 0) }
        world.wall { vec(19.5, -50), vec(19.5, 50) }
      end
    ]] .. caller
    local game, sound = start((source:gsub("FAULT", "error('oops')"))), start((source:gsub("FAULT", "")))
    assert_error(function() game:step(20) end, "main.lua:2: oops")
    sound:step(9)
    assert_equal({ game:eval("scene.tick, steps, ball.x") }, { 9, 0, sound:eval("ball.x") })
    edit(game, "error('oops')", "")
    game:step(11)
    sound:step(11)
    assert_equal(game:eval("steps"), 1)
    assert_equal(game:hash(), sound:hash())
  end)
end

test("the fix to a waiting task's own body starts that task again", function()
  local game = start [[
    local started = 0
    function scene.init()
      world.circle({}):start_task(function(self)
        started = started + 1
        timer.wait(0.1)
        error("oops")
      end)
    end
  ]]
  assert_error(function() game:step(20) end, "main.lua:6: oops")
  edit(game, '"oops"', '"again"')
  assert_error(function() game:step(20) end, "main.lua:6: again")
  edit(game, 'error("again")', "done = self.alive")
  game:step(20)
  assert_contains(table.concat(game:notes()), "so it starts again")
  assert_equal({ game:eval("started, done") }, { 3, true })
end)

test("the fix to a runaway in a waiting task starts that task again", function()
  for fault, options in pairs {
    ["while true do end"] = { time_limit = 0.1 },
    ["local t while true do t = { t } end"] = { memory = 4 },
  } do
    local game =
      start("function scene.init() timer.task(function() timer.wait(0.1) " .. fault .. " end) end", options)
    assert_error(function() game:step(20) end, "main.lua:1: ")
    assert_contains(edit(game, fault, "done = true"), "so it starts again")
    game:step(20)
    assert(game:eval("done"))
  end
end)

-- Each fills the heap to within one tick's worth of its limit.
for name, leak in pairs {
  tables = "for i = 1, 500 do log[#log + 1] = { x = i } end",
  ["a chain, a little at a time"] = "for _ = 1, 20 do log = { log } end",
  strings = "log[#log + 1] = ('x'):rep(5000) .. #log",
  closures = "for i = 1, 200 do log[#log + 1] = function() return i end end",
} do
  test("the fix to a leak of " .. name .. " loads, after any number of saves that do not fix it", function()
    local game = start([[
      local log, tiles, try = {}, {}, 0
      for i = 1, 2000 do tiles[i] = { i } end
      function scene.layout() world.bounds() end
      function scene.update() ]] .. leak .. " end", { memory = 3 })
    for try = 1, 4 do
      assert_error(function() game:step(100000) end, "out of memory")
      edit(game, ("{}, %d"):format(try - 1), ("{}, %d"):format(try))
    end
    edit(game, leak, "log = nil log = {}")
    game:step(30)
    assert_equal(game:eval("#log, try"), 0)
  end)
end

-- Near its memory limit a game's working copies are kept as differences from an earlier snapshot.
test("a large game takes and refuses edits just as a small one does", function()
  local hashes = {}
  for i, memory in ipairs { 8, 1024 } do
    local game = start(
      [[
      scene.config { api = 2 }
      local log = {}
      function scene.layout() ball, log.runs = world.circle { x = 50, y = 50, vx = 60 }, 1 end
      function scene.update() for i = 1, 200 do log[#log + 1] = { i } end end
    ]],
      { memory = memory }
    )
    game:step(70)

    local before = game:hash()
    assert_error(function() edit(game, "vx = 60 }", "vx = error('no') }") end, "no")
    assert_equal(game:hash(), before)
    assert_contains(edit(game, "vx = error('no') }, 1", "vx = 30 }, 2"), "layout: 1 body changed")
    game:step(5)
    hashes[i] = game:hash()
  end
  assert_equal(hashes[1], hashes[2])
end)

test("the garbage of a large top level goes soon after each save", function()
  local game = start("local cells, try = {}, 0 for i = 1, 12000 do cells[i] = { x = i } end")
  local function kilobytes() return game:eval("collectgarbage('count')") end
  game:eval("collectgarbage()")
  local live = kilobytes()
  for try = 1, 3 do
    edit(game, ("{}, %d"):format(try - 1), ("{}, %d"):format(try))
    game:step(4)
    assert(kilobytes() < 1.1 * live, ("%d KB, where %d are live"):format(kilobytes() // 1, live // 1))
  end
end)

test("an edit whose top level does not fit the memory limit is refused", function()
  local game = start("local text, n = ('x'):rep(1e5), 1", { memory = 8 })
  local list = "{} for i = 1, 100 do T[i] = ('x'):rep(1e5) .. i end"
  assert_error(function() edit(game, ", 1", ", 2 T = " .. list) end, "--memory")
  assert_equal(game:eval("n"), 1)
end)

test("an error in a coroutine's old code says so, at today's line", function()
  local game = start [[
    local step = coroutine.wrap(function() coroutine.yield() error('oops') end)
    function scene.update() step() end
  ]]
  game:step()
  edit(game, "local step", "\n\nlocal step")
  assert_equal(assert_error(function() game:step() end):match("[^\n]*"), "main.lua:3: oops")
  edit(game, "error('oops')", "")
  assert_error(function() game:step() end, "main.lua:3: oops (in old code")
end)

test("the fix for an error on the first load starts the game", function()
  for _, fault in ipairs { "if then", "error('no')", "function scene.init() error('no') end" } do
    local game = start(COUNTER .. fault, { may_fail = true })
    assert_equal(game:error().line, 4)
    edit(game, fault, "")
    game:step(2)
    assert_equal(game:eval("count"), 2)
  end
end)

local function stops(name, code, message, options)
  test(name .. " is stopped at its line, and the next save resumes", function()
    local game = start(COUNTER, options)
    game:step(2)
    local runaway = "function scene.draw()\n" .. code .. "\nend"
    edit(game, "-- here", runaway)
    assert_contains(assert_error(function() game:step() end, "main.lua:4: "), message)
    edit(game, runaway, "")
    game:step()
    assert_equal(game:eval("count"), 3)
  end)
end

for name, code in pairs {
  ["a loop"] = "while true do end",
  ["a loop inside pcall in a loop"] = "while true do pcall(function() while true do end end) end",
  ["a loop in a coroutine"] = "coroutine.wrap(function() while true do end end)()",
  ["a loop in a task"] = "timer.task(function() while true do end end)",
  ["a loop in an xpcall handler"] = "xpcall(error, function() while true do end end)",
  ["a loop in a comparator"] = "table.sort({ 3, 2, 1 }, function() while true do end end)",
  ["a backtracking pattern"] = "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')",
} do
  stops(name, code, "--time-limit", { time_limit = 0.1 })
end

for name, code in pairs {
  ["a growing table"] = "local t = {} while true do t[#t + 1] = {} end",
  ["a growing table inside pcall"] = "local t = {} while true do pcall(table.insert, t, {}) end",
  ["a huge string"] = "local _ = ('x'):rep(1e12)",
  ["spawning without end"] = "for i = 1, math.huge do world.circle { x = i % 1000, y = i // 1000 } end",
} do
  stops(name, code, "--memory", { memory = 8, time_limit = 60 })
end

stops("endless recursion", "local function f() return 1 + f() end f()", "stack overflow", { time_limit = 60 })
stops("drawing without end", "while true do draw.circle(1, 1, 1, 'red') end", "", { time_limit = 0.2 })

test("a loop at the top level refuses the reload, or the start", function()
  local game = start(COUNTER, { time_limit = 0.1 })
  assert_error(function() edit(game, "-- here", "while true do end") end, "main.lua:3: still running")
  game:step()
  assert_equal(game:eval("count"), 1)
  assert_error(function() start("\nwhile true do end", { time_limit = 0.1 }) end, "main.lua:2: still running")
end)

test(
  "an empty string repeated without end is empty",
  function() assert_equal(start(""):eval("(''):rep(1e15)"), "") end
)

test("an option raises the limit for honest heavy work", function()
  local heavy = "function scene.init() size = #('x'):rep(20e6) end"
  assert_error(function() start(heavy, { memory = 16 }) end, "--memory")
  assert_equal(start(heavy, { memory = 64 }):eval("size"), 20e6)
end)

test("text as editors save it loads and reloads, with the right lines", function()
  local lines = { "local n = 1", "function fail() error('here') end", "" }
  for _, form in ipairs {
    { "\u{FEFF}", "\n" },
    { "", "\r\n" },
    { "", "\r" },
    { "#!/usr/bin/env orrery\n", "\n" },
  } do
    local game = start(form[1] .. table.concat(lines, form[2]))
    assert_equal(edit(game, "= 1", "= 2"), "n 1 -> 2")
    assert_error(function() game:eval("fail()") end, form[1]:find("#") and "main.lua:3: " or "main.lua:2: ")
  end
  local game = start { ["main.lua"] = "require 'm'", ["m.lua"] = "\u{FEFF}#!lua\r\nreturn 1\r\n" }
  assert_error(
    function() game:write("m.lua", "\xFF\xFEn\0=\0001\0") end,
    "m.lua:1: this file is encoded as UTF-16"
  )
  assert_error(function()
    game:write("m.lua", string.dump(function() end))
  end, "m.lua:1: this file is compiled bytecode")
end)
