-- What a reload says.

local SCENE = [[
local COUNT, SPEED = 3, 1
local START = { x = 1 }
local config = { enemies = 2, gravity = 9 }
local function spawn(n) return n + config.enemies end
local function later() return "later" end
local function shared() return "shared" end
function scene.init()
  made = spawn(COUNT + SPEED) + START.x
  shared()
  held = { later, function() return "callback" end }
  library.call(function() return "at once" end)
end
function scene.update(self) return shared(), SPEED, config.gravity, self.x end
]]

local function restart_notes(old, new)
  local lines = {}
  for line in launch(SCENE):edit(old, new):gmatch("[^\n]*restart[^\n]*") do
    lines[#lines + 1] = line
  end
  return table.concat(lines, "\n")
end

test("an edit that only a restart shows says so", function()
  local init = "main.lua:7: scene.init runs only at the start, so a restart will show this edit"
  equal(restart_notes("+ START.x", "- START.x"), init)
  equal(restart_notes("at once", "now"), init)
  equal(
    restart_notes("n + config", "n - config"),
    "main.lua:4: spawn runs only at the start, so a restart will show this edit"
  )
  equal(restart_notes("= 3,", "= 4,"), ":0: COUNT is used only at the start, so a restart will show it")
  contains(restart_notes("x = 1", "x = 2"), "START.x is used only at the start")
  contains(restart_notes("enemies = 2", "enemies = 3"), "config.enemies is used only at the start")
end)

test("an edit that shows at once does not", function()
  for old, new in pairs {
    ["3, 1"] = "3, 2",
    ["= 9"] = "= 8",
    ['"later"'] = "1",
    ['"shared"'] = "1",
    ['"callback"'] = "1",
    ["  shared()"] = "  shared() -- why\n",
  } do
    equal(restart_notes(old, new), "")
  end
end)

test("values are named as the source names them", function()
  local game = launch {
    ["m.lua"] = "local PRIVATE = 1 return { size = 1 }",
    ["main.lua"] = "local m = require 'm' keys = { ['a b'] = 1, [0] = 1 } list = { 1, 2 } name = 'a'",
  }
  equal(
    game:edit("= 1 return { size = 1", "= 2 return { size = 2", "m.lua"),
    ":0: PRIVATE 1 -> 2\n:0: m.size 1 -> 2\n"
  )
  equal(game:edit("1, [0] = 1", "2, [0] = 2"), ':0: keys[0] 1 -> 2\n:0: keys["a b"] 1 -> 2\n')
  equal(game:edit("{ 1, 2 }", "{ 9 }"), ":0: list { 1, 2 } -> { 9 }\n")
  equal(game:edit("'a'", "'b'"), ':0: name "a" -> "b"\n')
end)

test("a long list is not spelt out", function()
  local game = launch("T = {} for i = 1, 100 do T[i] = i end")
  equal(game:edit("100", "200"), ":0: T is replaced\n")
end)

test("a class library's own tables are left out of a name", function()
  local game = launch("Class = { __own = {}, __all = {} } for _, t in pairs(Class) do t.rate = 1 end")
  equal(game:edit("= 1", "= 2"), ":0: Class.rate 1 -> 2\n")
end)

test("a flood of changes is cut short", function()
  local notes = launch("T = {} for i = 1, 100 do T['k' .. i] = 1 end"):edit("] = 1", "] = 2")
  equal(select(2, notes:gsub("\n", "")), 9)
  contains(notes, "and 92 more values")
end)

test("an edited list names each live value that it resets, and no other", function()
  local game = launch("local UP = { { taken = 0, at = vec(0, 0) }, { taken = 0, power = 2, row = { 1 } } }")
  game:run("UP[1].taken, UP[1].at, UP[1].added, UP[2].row[2] = 3, vec(0, 0), 1, 2")
  equal(
    game:edit("power = 2", "power = 5"),
    ":0: UP[1].taken is reset from 3 to 0\n:0: UP[2].power 2 -> 5\n"
      .. ":0: UP[2].row is reset from { 1, 2 } to { 1 }\n"
  )
  game:run("setmetatable(UP[1], {})")
  equal(game:edit("power = 5", "power = 6"), ":0: the metatable of UP[1] is reset\n:0: UP[2].power 5 -> 6\n")
end)

test("harmless edits do not crowd out a loss", function()
  local game = launch("T = {} for i = 10, 99 do T['k' .. i] = 1 end")
  game:run("T.k98 = 7")
  contains(game:edit("] = 1", "] = 2"), "T.k98 1 -> 2")
  game:run("for key in pairs(T) do T[key] = 7 end")
  contains(game:edit("] = 2", "] = 3"), "and 74 more live values are lost")
end)

test("a new table or function is named if it overwrites what play put there", function()
  local game = launch("local foes, spare function a() end function b() end function c() end state = a")
  game:run("foes, state = { 1 }, b")
  game:change("main.lua", "spare", "spare = {}, {}")
  local notes = game:edit("state = a", "state = c")
  contains(notes, ":0: foes nil -> {}\n:0: state ")
  assert(not notes:find("spare"), notes)
end)

test("an edit to a table that play has replaced is not reported as made", function()
  local game = launch("local state = { at = { x = 1 } }")
  game:run("old, state = state, { at = { x = 7 } }")
  equal(game:edit("1", "2"), ":0: state.at.x 1 -> 2, in a table that the game has since put elsewhere\n")
  game:run("old = nil")
  equal(
    game:edit("2", "3"),
    ":0: state.at.x is in a table that the game has replaced, so a restart will show the edit\n"
  )
end)

test("a table goes by the name that it still has", function()
  local game = launch("local current, menu menu = { size = 1 } current = menu")
  game:run("current = {}")
  equal(game:edit("1", "2"), ":0: menu.size 1 -> 2\n")
end)

test("a variable that loses its live value is named, wherever it was", function()
  local function notes(source, old, new)
    local game = launch(source)
    game:run("bump()")
    game:write("main.lua", (source:gsub(old, new)))
    return assert(game.host:reload())
  end
  local bump = "function bump() count = count + 1 end"
  equal(
    notes("do local count = 0 " .. bump .. " end", "count", "total"),
    ":0: count in main.lua has lost its live value\n"
  )
  equal(
    notes("local count = 0 " .. bump .. " T = { x = 1 }", "local.*", "T = { x = 1 } function f(count) end"),
    ":0: count is gone\n"
  )
  equal(notes("local count = 0 " .. bump, "local count = 0", ""), ":0: count is gone\n")
end)

test("a variable whose state lives on is not called gone", function()
  local game = launch { ["m.lua"] = "local M = { n = 0 } return M", ["main.lua"] = "m = require 'm'" }
  game:run("m.n = 1")
  game:write("m.lua", "local Level = { n = 0 } return Level")
  equal(assert(game.host:reload()), "")
  game:expect("m.n", "1")
end)
