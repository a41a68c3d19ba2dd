local kit = ...
local test, equal = kit.test, kit.equal

local LEVEL = [[
scene.config { api = 2, width = 800, height = 600 }
local Peg = kind { radius = 15, fixed = true }
local FLOOR, SPOTS = 550, { { 600, 100 }, { 700, 100 } }
local function ledge(x, y) return world.wall { vec(x, y), vec(x + 100, y) } end
function scene.layout()
  ramp = world.wall {
    vec(100, 200), vec(200, 200), -- flat
    vec(300.5, 250),
  }
  shelf = ledge(400, 400)
  floor = world.wall { vec(0, FLOOR), vec(800, FLOOR) }
  crate = world.box { 100, 400, 60, 40 }
  peg = Peg { y = 300, hp = 3, x = 500 }
  runner = world.circle { pos = vec(400, 100), radius = 15 }
  for i, spot in ipairs(SPOTS) do spots = Peg { x = spot[1], y = spot[2] } end
  row = Peg { x = 2 * 350, y = 300, limits = { 700, 300 } }
end
function scene.init() loose = world.circle { x = 600, y = 480, radius = 15 } end
]]

local function open(source)
  local window = kit.open(source or LEVEL)
  window:key("f6")
  window:run(30)
  return window
end

local function hold(window, x, y, to_x, to_y)
  window:move(window:to_window(x, y))
  window:run()
  window:down("mouse1")
  window:move(window:to_window(to_x, to_y))
  window:run()
end

local function drag(window, ...)
  hold(window, ...)
  window:let_go()
end

local function with(old, new)
  local first, last = LEVEL:find(old, 1, true)
  return LEVEL:sub(1, first - 1) .. new .. LEVEL:sub(last + 1)
end

test("a drag writes the numbers where they are, in any of their forms", function()
  for _, case in ipairs {
    {
      { 150, 200, 30, 230 },
      "(100, 200), vec(200, 200), -- flat\n    vec(300.5, 250)",
      "(-20, 230), vec(80, 230), -- flat\n    vec(180.5, 280)",
    },
    { { 200, 200, 210, 150 }, "vec(200, 200)", "vec(210, 150)" },
    { { 450, 400, 460, 380 }, "ledge(400, 400)", "ledge(410, 380)" },
    { { 130, 420, 150, 420 }, "{ 100, 400, 60", "{ 120, 400, 60" },
    { { 505, 300, 525, 340 }, "y = 300, hp = 3, x = 500", "y = 340, hp = 3, x = 520" },
    { { 700, 100, 720, 150 }, "{ 700, 100 }", "{ 720, 150 }" },
  } do
    local window = open()
    drag(window, table.unpack(case[1]))
    window:expect("saved to main.lua:")
    equal(kit.read("main.lua"), with(case[2], case[3]))
  end
end)

test("a drag finds its numbers after a save has only moved them to other lines", function()
  for _, edit in ipairs {
    { "function scene.layout()", "-- down\n\nfunction scene.layout()" },
    { "shelf = ledge(400, 400)", "\n\n  shelf =\n    ledge(400, 400)" },
  } do
    local window = open()
    kit.edit("main.lua", edit[1], edit[2])
    kit.edit("main.lua", "function scene.init", "SAVED = true function scene.init")
    window:await(function() return window:eval("SAVED") == "true" end, "the reload")

    local expected = kit.read("main.lua"):gsub("ledge%(400, 400%)", "ledge(410, 380)")
    drag(window, 450, 400, 460, 380)
    window:expect("saved to main.lua:")
    equal(kit.read("main.lua"), expected)
  end
end)

test("so does a drag of what a tail call made", function()
  local window = open(with("wall { vec(x, y), vec(x + 100, y) }", "box { 410, 390, 80, 20 }"))
  kit.edit("main.lua", "local function ledge", "local SPARE = { 410, 390 }\nlocal function ledge")
  window:await(function() return window:eval("SPARE ~= nil") == "true" end, "the reload")

  local expected = kit.read("main.lua"):gsub("box { 410, 390", "box { 420, 370")
  drag(window, 450, 400, 460, 380)
  window:expect("saved to main.lua:")
  equal(kit.read("main.lua"), expected)
end)

test("the game follows a drag and keeps its state, and the run replays", function()
  local window = open()
  window:eval("first = peg; peg.hp = 1; runner.x = 300; crate:remove()")
  hold(window, 500, 300, 520, 340)
  window:await(function() return window:eval("peg.x, peg.y") == "520.0, 340.0" end, "the peg to follow")
  equal(kit.read("main.lua"), LEVEL)
  window:up("mouse1")
  window:expect("The body is now at 520, 340, saved to main.lua:13")
  equal(window:eval("peg == first, peg.hp, crate.alive"), "true, 1, false")

  -- It starts where it is dropped, though play had moved it.
  drag(window, 300, 100, 310, 120)
  equal(window:eval("runner.x, runner.y"), "310.0, 120.0")
  assert(kit.read("main.lua"):find("pos = vec(310, 120)", 1, true))
  local replay = kit.replay(window)
  replay:expect("PAUSED")
  equal(replay:hash(), window:hash())
end)

test("what cannot be written says why, and changes nothing", function()
  local window = open()
  for _, case in ipairs {
    { { 300, 550, 300, 500 }, "Its place is computed at main.lua:11" },
    { { 700, 300, 650, 300 }, "Its place is computed at main.lua:16" },
    { { 600, 480, 650, 480 }, "Only what scene.layout makes" },
  } do
    drag(window, table.unpack(case[1]))
    window:expect(case[2])
    equal(kit.read("main.lua"), LEVEL)
  end
  equal(window:eval("floor.y, row.x, row.limits[1], loose.x"), "550.0, 700.0, 700, 600.0")

  window = open(with("api = 2, ", ""))
  drag(window, 500, 300, 520, 340)
  window:expect("Add scene.config { api = 2 }")
end)

test("a ghost follows a wall that is dragged under its body", function()
  local window = open [[
scene.config { api = 2, width = 800, height = 600 }
function scene.layout()
  world.wall { vec(100, 500), vec(700, 500) }
  world.circle { x = 400, y = 100, vy = 300, radius = 20, bounce = 0 }
end]]
  local function await_rest(y)
    window:tamper(([[
      local _, ghost = next(require("tools.native").ghosts())
      assert(ghost and #ghost.path > 0, "no ghost")
      local _, y = string.unpack("dd", ghost.path, #ghost.path - 15)
      assert(math.abs(y - %d) < 1, y)]]):format(y))
  end
  window:click_scene(400, window:number("world.bodies()[1].y"))
  window:run(60)
  await_rest(480)
  hold(window, 200, 500, 200, 400)
  window:run(60)
  await_rest(380)
end)

test("a saved edit of the layout holds in a loop", function()
  local window = kit.open(LEVEL .. [[
function scene.update()
  if scene.tick == 5 then crate:remove() end
  if scene.tick == 250 then print(("pass %g %s %d"):format(floor.y, crate.alive, floor.id)) end
end]])
  window:key("f2")
  window:run(260)
  window:expect("pass 550 false 3")
  window:key("f9")
  kit.edit("main.lua", "550,", "520,")
  window:run(200)
  window:expect("pass 520 false 3")
end)
