local kit = ...
local test, equal = kit.test, kit.equal

local FIGHT = [[
scene.config { width = 800, height = 600 }
local hero = { hp = 100, name = "ann" }
local Ball = kind { radius = 20, bounce = 1 }
local ball, floor

local function hurt(who, damage)
  local left = who.hp - damage
  who.hp = left
  return left
end

function scene.init()
  floor = world.box { 0, 500, 800, 100 }
  ball = Ball { x = 400, y = 300 }
end

function scene.update()
  if input.pressed("a") then
    local left = hurt(hero, 7)
    print(left)
  end
  if input.pressed("d") then ball.vy = 600 end
  if input.pressed("r") then ball:remove() end
  if input.pressed("x") then hurt(hero, nil) end
  while input.pressed("l") do
    hero.spins = (hero.spins or 0) + 1
  end
end

function scene.draw()
  draw.circle(100, 100, 40, "red")
  draw.circle(200, 100, 40, "lime")
end

function strike(who) return hurt(who, 1) + 1 end
]]

local function picture(window, name)
  local folder = os.getenv("PICTURES")
  if not folder then return end
  window:run(2)
  window:picture(folder .. "/" .. name .. ".png")
end

local function ask(window, line)
  window:key("f2")
  window:enter(line)
  window:key("f2")
end

local function expect_line(window, line) window:expect("   ·   main.lua:" .. line .. " | ") end

local function hover(window, text, rows_below)
  local mark = window:find(text)
  window:move(mark.x + 2, mark.y + 18 * (rows_below or 0))
  window:frame()
end

test("the console's why lands on the line, with its locals and calls, and goes further back", function()
  local window = kit.open(FIGHT)
  for _ = 1, 2 do
    window:run(20)
    window:key("a")
  end
  window:run(70)
  window:key("f2")
  window:enter("why hero.hp")
  window:expect("hero.hp | 93 | → | 86")
  expect_line(window, 8)
  window:expect("damage = 7 | left = 86 | CALLS | main.lua:8 | hurt | main.lua:19 | scene.update")
  window:expect("hero.hp: 93 → 86, at tick")
  picture(window, "why")

  window:enter("why hero.hp")
  window:expect("hero.hp | 100 | → | 93")
  window:click("Before that?")
  window:expect("hero.hp had been 100 from the start")

  window:key("f2", "f2")
  window:enter("why (heor)")
  window:expect("(heor) has been nil from the start")
  window:enter("why hero.")
  window:expect("expected near")
  window:enter("why = 3")
  equal(window:number("why"), 3)
end)

test("an edit leaves the debugger in the code of that time, unless it replaces history", function()
  local source = FIGHT:gsub("x = 400", "x = START")
    :gsub("local ball, floor", "local START, ball, floor = 400")
  local window = kit.open(source)
  window:key("a")
  window:run(20)
  window:key("f2")
  window:enter("why hero.hp")
  window:key("left") -- with the console still open
  expect_line(window, 7)

  kit.edit("main.lua", "local hero", "\n\nlocal hero")
  window:expect("main.lua:7   ·   the file as it was then")
  window:key("right")
  window:expect("main.lua:8   ·   the file as it was then")
  window:expect("left = 93")

  kit.edit("main.lua", "floor = 400", "floor = 200")
  window:expect("Ran again from the start")
  assert(not window:shows("CALLS"))
end)

test("steps go into, over and out of calls, and back; a local's field can be asked about", function()
  local window = kit.open(FIGHT)
  window:key("a")
  window:run(5)
  window:key("a")
  window:run(5)
  ask(window, "why hero.hp")
  expect_line(window, 8)
  for _, step in ipairs {
    { "left", 7 },
    { "left", 19 },
    { "down", 20 },
    { "left", 9 },
    { "shift+down", 19 },
    { "right", 20 },
    { "up", 19 },
    { "right", 7 },
  } do
    assert(window:key(step[1]), "the key went to the game")
    expect_line(window, step[2])
  end

  hover(window, "LOCALS", 1)
  window:key("mouse1")
  hover(window, "LOCALS", 2)
  picture(window, "locals")
  window:click("Why?")
  window:expect("who.hp | 100 | → | 93")

  window:key("f6")
  window:run(2)
  assert(not window:shows("CALLS"))
end)

test("stepping on from the end of history runs new ticks, through the physics", function()
  local window = kit.open(FIGHT)
  window:run(9)
  window:key("shift+f7")
  expect_line(window, 18)
  local tick = tonumber(window:screen():match("Tick (%d+)"))
  window:key("shift+down")
  window:expect("the physics")
  window:key("right")
  expect_line(window, 31)
  window:key("shift+down")
  window:expect(("Tick %d   ·   main.lua:18"):format(tick + 1))
  window:key("escape")
  assert(not window:shows("CALLS"))
end)

test("the inspector asks about a field, the physics, and a body that has gone", function()
  local window = kit.open(FIGHT)
  window:key("f4")
  window:click_scene(400, 300)
  window:key("d")
  window:run(30)
  hover(window, "vel")
  window:click("Why?")
  window:expect("It was changed by the physics. | It touched floor (wall #1), made at main.lua:13")
  picture(window, "physics")
  window:click("Before that?")
  expect_line(window, 22)

  window:key("f6", "r")
  window:run(40)
  window:click("What removed it?")
  window:expect("Body #2 | Ball #2 | → | nil")
  expect_line(window, 23)
end)

test("an error can be stepped back from, and its fix still carries on", function()
  local window = kit.open(FIGHT)
  window:run(3)
  window:key("x")
  picture(window, "panel")
  window:click("Step back")
  expect_line(window, 7)
  window:expect("damage = nil")
  picture(window, "error")
  window:key("right")
  window:expect("This is where the game fails")
  window:key("left")
  expect_line(window, 24)

  kit.edit("main.lua", "hurt(hero, nil)", "hurt(hero, 50)")
  window:await(function() return not window:shows("CALLS") end, "end to the debugger")
  window:run(2)
  equal(window:number("hero.hp"), 50)
end)

test("so can a failed reload, a console line, and a start", function()
  local window = kit.open(FIGHT)
  window:run(3)
  window:key("f2")
  window:enter("strike({})")
  window:click("Step back")
  expect_line(window, "7, from the console")
  window:key("f2", "left")
  expect_line(window, "35, from the console")
  window:key("left")
  expect_line(window, 33)

  window:key("f6")
  kit.write("main.lua", FIGHT .. "local n = 4\nlocal m = n.size\n")
  window:expect("Not reloaded")
  window:key("shift+f7")
  expect_line(window, 37)
  window:key("left")
  expect_line(window, 36)

  window = kit.open("function scene.init()\n  local n = 4\n  return n.size\nend")
  window:click("Step back")
  expect_line(window, 3)
  window:expect("n = 4")
  for _ = 1, 8 do
    window:key("left")
  end
  window:expect("This is the first line")
end)

test("an endless loop, and drawing that fails while paused, can be stepped back from", function()
  local window = kit.open(FIGHT)
  window:key("f6")
  ask(window, "draw.circle = nil")
  window:expect("attempt to call a nil value")
  window:key("shift+f7")
  expect_line(window, 31)

  window = kit.open(FIGHT)
  window:key("l")
  window:click("Step back")
  window:await(function() return window:screen():find("main.lua:2[56] | scene.update") end, "loop")
  hover(window, "FROM OUTSIDE THE FUNCTION", 1)
  window:key("mouse1")
  local spins = tonumber(window:screen():match("spins = (%d+)"))
  window:key("left", "left")
  window:expect("spins = " .. spins - 1)
end)

test("steps go through layers, the painting of a canvas, and tasks", function()
  local window = kit.open [[
local canvas = draw.canvas(50, 50)
function scene.init()
  timer.task(function()
    for turn = 1, math.huge do
      timer.wait(0)
    end
  end)
end
function scene.draw()
  draw.layer(function()
    draw.image(canvas, 100, 100)
    canvas:paint(function()
      draw.circle(20, 20, 10, "red")
    end)
  end)
end]]
  window:run(5)
  window:key("shift+f7")
  local seen = {}
  for _ = 1, 30 do
    seen[tonumber(window:screen():match("·   main.lua:(%d+)")) or "physics"] = true
    window:key("right")
    window:picture("frame.png")
  end
  assert(seen[5] and seen[11] and seen[13] and seen.physics)
end)

test("a long search shows its progress, and can be cancelled", function()
  local window = kit.open("local fixed = 1\nfunction scene.update() end")
  window:run(5)
  window:tamper [[
    local debugger = require "debugger.native"
    function debugger.search()
      return { run = function() return "running", 2 end, close = function() end }
    end]]
  ask(window, "why fixed")
  window:expect("Looking for a change to fixed")
  picture(window, "progress")
  assert(window:key("escape"))
  window:frame()
  assert(not window:shows("Looking for"))
end)
