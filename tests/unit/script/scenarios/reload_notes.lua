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
