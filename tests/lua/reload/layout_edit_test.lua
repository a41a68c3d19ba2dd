-- Under api = 2, an edit to scene.layout changes only what differs.
local support = require "support"
local edit, assert_contains = support.edit, support.assert_contains

local function start(source) return support.start("scene.config { api = 2 }\n" .. source) end

local LEVEL = [[
local Hero, Coin = kind { radius = 10 }, kind { fixed = true, sensor = true }
local floor, hero, coins, score, left
function scene.layout()
  coins, score, left = {}, 0, 0
  floor = world.wall { vec(0, 600), vec(1000, 600), friction = 0.5 }
  hero = Hero { x = 50, y = 100, vx = 60, hp = 3, bag = { keys = 0, size = 4 } }
  for i = 1, 5 do
    coins[i], left = Coin { x = 100 * i, y = 300 }, left + 1
  end
end
]]

-- The hero has walked 30 pixels, been hurt, and taken the second coin.
local function playing()
  local game = start(LEVEL)
  game:step(30)
  game:eval [[first = { floor, hero, table.unpack(coins) }
    hero.hp, hero.bag.keys, score, left = 2, 1, 10, 4
    table.remove(coins, 2):remove()]]
  return game
end

local function assert_played(game)
  assert_equal({ game:eval "floor == first[1], hero == first[2], floor.alive" }, { true, true, true })
  assert_equal({ game:eval "hero.bag.keys, score, first[4].alive" }, { 1, 10, false })
end

local function coins(game)
  return game:eval [[local xs = {}
    for i, coin in ipairs(coins) do xs[i] = coin.alive and coin.x end
    assert(#xs == world.count(Coin))
    return xs]]
end

test("moving a wall leaves all else as play had it", function()
  local game = playing()
  assert_equal(
    edit(game, "vec(0, 600), vec(1000, 600)", "vec(0, 500), vec(900, 500)"),
    "layout: 1 wall changed"
  )
  assert_played(game)
  assert_near(game:eval "world.raycast(vec(850, 400), vec(850, 700)).point.y", 500, 1e-6)
  assert_equal(game:eval "world.raycast(vec(950, 400), vec(950, 700))", nil)
  assert_near(game:eval "hero.x", 80, 1e-6)
  assert_equal({ game:eval "hero.hp, left", coins(game) }, { 2, { 100, 300, 400, 500 } })
end)

test("only the edited field of a body changes", function()
  for _, case in ipairs {
    { "hp = 3", "hp = 9", "hero.hp == 9 and hero.x > 79" },
    { "size = 4", "size = 5", "hero.bag.size == 5 and hero.hp == 2" },
    { "hp = 3,", "", "hero.hp == nil" },
    { "x = 50", "x = 40", "hero.pos == vec(40, 100) and hero.hp == 2" },
    { "vx = 60", "vx = 60, radius = 25", "hero.radius == 25 and hero.x > 79" },
    {
      "vx = 60",
      "vx = 60, shape = geom.box(30, 40)",
      "hero.shape == geom.box(30, 40) and hero.mass == 1200",
    },
    {
      "vx = 60",
      "vx = 60, color = 'red', layer = 'heroes'",
      "hero.color == 'red' and hero.layer == 'heroes'",
    },
  } do
    local game = playing()
    assert_equal(edit(game, case[1], case[2]), "layout: 1 body changed")
    assert(game:eval(case[3]), case[3])
    assert_played(game)
  end
end)

test("a field that is no longer given goes back to the kind's", function()
  local game = playing()
  edit(game, "vx = 60", "vx = 60, radius = 25, update = function() n = (n or 0) + 1 end")
  game:step(2)
  edit(game, ", radius = 25, update = function() n = (n or 0) + 1 end", "")
  game:step(2)
  assert_equal({ game:eval "hero.radius, n" }, { 10, 2 })
  edit(game, "radius = 10", "radius = 12")
  assert_equal(game:eval "hero.radius", 12)
end)

test("a save that leaves the layout's result alone changes nothing", function()
  for old, new in pairs {
    ["function scene.layout()"] = "\n\n-- a comment\nfunction scene.layout()",
    ["  hero = Hero"] = "  print('building') hero = Hero",
    ["100 * i"] = "i * 100",
  } do
    local game = playing()
    local hash = game:hash()
    assert_equal(edit(game, old, new), "")
    assert_equal({ game:hash(), game:printed() }, { hash, "" })
  end
end)

test("a loop that grows, shrinks or is spaced anew keeps its gap", function()
  local game = playing()
  assert_equal(edit(game, "1, 5 do", "1, 6 do"), "left is reset from 4 to 6\nlayout: 1 body added")
  assert_equal(coins(game), { 100, 300, 400, 500, 600 })
  assert_contains(edit(game, "1, 6 do", "1, 4 do"), "layout: 2 bodies removed")
  assert_equal(coins(game), { 100, 300, 400 })
  assert_equal(
    edit(game, "100 * i", "50 * i"),
    "layout: 3 bodies changed\nlayout: play has removed 1 of the things that were edited"
  )
  assert_equal(coins(game), { 50, 150, 200 })
  assert_equal(game:eval "coins[2] == first[5]", true)
  assert_played(game)
end)

test("things and variables may move to a module", function()
  local game = playing()
  game:write(
    "props.lua",
    "return function(y) return world.wall { vec(0, y), vec(1000, y), friction = 0.5 } end"
  )
  assert_equal(
    edit(game, "world.wall { vec(0, 600), vec(1000, 600), friction = 0.5 }", "require 'props'(550)"),
    "layout: 1 wall changed"
  )
  assert_played(game)
  assert_equal(game:eval "floor.y", 550)
end)

test("whatever holds a thing holds the one that is kept", function()
  local game = start [[
    local door, seen = nil, {}
    function scene.layout()
      door = world.box { 0, 0, 10, 10 }
      local rock = world.circle { x = 500 }
      --
    end]]
  local count = game:eval "first = door; rock = world.bodies()[1]; return world.count()"
  edit(
    game,
    "--",
    [[local switch = world.circle { x = 300, opens = door, ignores = { rock }, links = { [door] = rock } }
      switch.update = function() seen.closure = door end
      world.rod { a = switch, b = rock }
      timer.task(function() local held = rock; timer.wait(); seen.task = held end)
      by_id = { [rock.id] = true }]]
  )
  game:step(2)
  assert_equal(game:eval "world.count()", count + 1)
  assert(game:eval [[local switch = world.bodies()[2]
    return switch.opens == first and switch.links[first] == rock and seen.closure == first
      and seen.task == rock and by_id[rock.id] ]])
  game:eval "rock.vx = 100"
  game:step(30)
  assert_near(game:eval "rock.pos:distance(world.bodies()[2].pos)", 200, 0.5)
  assert(game:eval "world.bodies()[2].x > 310")
end)

test("records of things, and closures' variables, keep their live state", function()
  local game = start [[
    local enemies
    local function enemy(x, step)
      local ticks = 0
      local record = { body = world.circle { x = x }, hp = 3 }
      function record.body:update() ticks = ticks + step; self.ticks = ticks end
      table.insert(enemies, record)
    end
    function scene.layout()
      enemies = {}
      enemy(100, 1) enemy(200, 1)
    end]]
  game:step(10)
  game:eval "second = enemies[2]; second.hp = 1; table.insert(enemies, { hp = 7 })"
  edit(game, "enemy(100, 1) enemy(200, 1)", "enemy(50, 1) enemy(100, 1) enemy(200, 5)")
  game:step(1)
  assert_equal({ game:eval "#enemies, enemies[3] == second, second.hp, enemies[4].hp" }, { 4, true, 1, 7 })
  assert_equal({ game:eval "enemies[1].body.ticks, enemies[2].body.ticks, second.body.ticks" }, { 1, 11, 15 })
end)

test("a grid keeps its holes", function()
  local game = start [[
    local row
    function scene.layout()
      row = {}
      for i = 1, 3 do row[i] = world.circle { x = 50 * i } end
    end]]
  game:eval "row[2]:remove(); row[2] = nil"
  edit(game, "1, 3", "1, 4")
  assert_equal({ game:eval "row[1].x, row[2], row[3].x, row[4].x" }, { 50, nil, 150, 200 })
end)

test("a joint takes its edited options and points, and one that play made stays", function()
  local game = start [[
    local arm, hinge
    function scene.layout()
      arm = world.circle { pos = vec(100, 0), shape = geom.box(200, 10) }
      hinge = world.hinge { a = vec(0, 0), b = arm, motor = 1, limits = { -9, 9 } }
    end]]
  game:eval "first = hinge; rope = world.rope { a = arm, b = vec(0, 0), length = 900 }"
  game:step(30)
  local angle = game:eval "hinge.angle"
  assert_equal(
    edit(game, "motor = 1, limits = { -9, 9 }", "motor = 2, limits = { -9, 8 }"),
    "layout: 1 joint changed"
  )
  assert_equal(
    { game:eval "hinge == first, hinge.motor, hinge.limits, hinge.angle" },
    { true, 2, { -9, 8 }, angle }
  )

  assert_equal(edit(game, "a = vec(0, 0)", "a = vec(20, 0)"), "layout: 1 joint changed")
  game:step(60)
  assert_near(game:eval "arm.pos:distance(vec(20, 0))", 80, 0.5)
  assert_equal({ game:eval "hinge == first, rope.alive" }, { true, true })
end)

test("a chain closes over a deleted link, and a joint to a removed body is not made", function()
  local game = start [[
    local links, rods
    function scene.layout()
      links, rods = {}, {}
      for i, x in ipairs { 0, 50, 100, 150 } do
        links[i] = world.circle { x = x }
        if i > 1 then rods[i - 1] = world.rod { a = links[i - 1], b = links[i] } end
      end
    end]]
  edit(game, "50, 100", "100")
  assert(game:eval "#rods == 2 and rods[1].alive and rods[1].b == links[2] and rods[1].length == 100")
  game:eval "links[3]:remove()"
  assert_equal(edit(game, "150", "150, 200"), "layout: 1 body added")
  assert_equal(game:eval "rods[3].alive", false)
end)

test("timers and tweens run on, unless they are edited", function()
  local game = start [[
    local beats, lift = 0
    function scene.layout()
      world.circle { x = 900 }
      lift = world.box { 0, 0, 100, 10 }
      timer.every(1, function() beats = beats + 1 end)
      timer.task(function() timer.wait(timer.tween(lift, 2, { x = 120 }, "linear")) end)
    end]]
  game:step(45)
  assert_equal(edit(game, "900", "800"), "layout: 1 body changed")
  game:step(15)
  assert_equal(game:eval "beats", 1)
  assert_near(game:eval "lift.x", 60, 1e-6)

  game:step(30)
  assert_equal(edit(game, "every(1", "every(2"), "layout: 1 timer restarted")
  game:step(119)
  assert_equal({ game:eval "beats, lift.x" }, { 1, 120 })
  game:step(1)
  assert_equal(game:eval "beats", 2)

  assert_equal(edit(game, "x = 120", "x = 240"), "layout: 1 timer restarted")
  game:step(120)
  assert_equal(game:eval "lift.x", 240)
end)

test("the layout sees only what it makes, as at the start", function()
  local game = start [[
    function scene.layout()
      for _, body in ipairs(world.bodies()) do body:remove() end
      if floor then floor:remove() end
      world.bounds(0, 0, 400, 400)
      floor = world.box { 0, 390, 400, 10 }
      for _ = 1, 20 do
        local pos = world.find_space(20, function() return random.in_rect(0, 0, 400, 400) end)
        world.circle { pos = pos, radius = 20, number = world.count() }
      end
    end]]
  game:eval "ball = world.circle { x = 200, y = 200, radius = 5 }; first = floor"
  assert_equal(edit(game, "400, 10 }", "400, 10, bounce = 1 }"), "layout: 1 wall changed")
  assert_equal({ game:eval "world.count(), floor == first, floor.alive" }, { 21, true, true })
end)

test("the bounds and a box take a new size", function()
  local game = start [[
    function scene.layout()
      world.bounds(0, 0, 400, 400)
      box = world.box { 10, 10, 20, 20, vx = 60 }
    end
    function scene.init() ball = world.circle { x = 300, y = 300, radius = 10, bounce = 0 } end]]
  game:step(30)
  assert_equal(edit(game, "10, 20, 20", "10, 50, 20"), "layout: 1 wall changed")
  assert_near({ game:eval "box.x, box.width" }, { 40, 50 }, 1e-6)
  edit(game, "400, 400", "600, 400")
  game:eval "ball.vx = 600"
  game:step(60)
  assert_near(game:eval "ball.x", 590, 0.5)
end)

test("a body that rests on an untouched wall hears nothing of an edit", function()
  local game = start [[
    world.gravity = vec(0, 900)
    local calls = 0
    local function count() calls = calls + 1 end
    function scene.layout()
      camera.zoom = 2
      world.wall { vec(0, 600), vec(500, 600) }
      world.wall { vec(700, 100), vec(800, 100) }
      ball = world.circle { x = 100, y = 585, radius = 10, bounce = 0, hit = count, leave = count }
    end]]
  game:step(90)
  game:eval "calls, camera.zoom = 0, 3"
  edit(game, "800, 100", "900, 100")
  game:step(30)
  assert_equal({ game:eval "calls, camera.zoom" }, { 0, 3 })
  assert_equal(edit(game, "zoom = 2", "zoom = 4"), "layout: its settings changed")
  edit(game, "vec(0, 600), vec(500, 600)", "vec(0, 650), vec(500, 650)")
  game:step(60)
  assert_near({ game:eval "ball.y, camera.zoom, calls" }, { 640, 4, 2 }, 0.5)
end)

test("what the layout leaves out because of play is no edit", function()
  local game = start [[
    local taken, gems = {}, {}
    function scene.layout()
      for i = 1, 3 do
        if not taken[i] then gems[i] = world.circle { x = 100 * i, radius = 5 } end
      end
    end]]
  game:eval "taken[1] = true; gems[1]:remove(); third = gems[3]"
  assert_equal(edit(game, "radius = 5", "radius = 6"), "layout: 2 bodies changed")
  assert_equal({ game:eval "world.count(), third.radius, third.x, gems[3] == third" }, { 2, 6, 300, true })
end)

test("an error in the new layout refuses the whole reload", function()
  local game = playing()
  local hash = game:hash()
  assert_error(function() edit(game, "y = 300", "y = {}") end, "main.lua:9: ")
  assert_equal(game:hash(), hash)
end)

test("edits rewind, resume and replay", function()
  local game = playing()
  game:step(10)
  local before = game:hash()
  game:step(10)
  edit(game, "1, 5 do", "1, 6 do")
  game:step(10)
  edit(game, "vec(1000, 600)", "vec(900, 650)")
  game:step(10)

  local path = os.tmpname()
  game:record(path)
  local again = replay(path)
  again:play()
  os.remove(path)
  assert_equal(again:hash(), game:hash())

  game:rewind(30)
  assert_equal(game:hash(), before)
  game:step(1)
  assert_played(game)
  assert_equal(coins(game), { 100, 300, 400, 500, 600 })
  assert_near(game:eval "hero.x", 91, 1e-6)
end)
