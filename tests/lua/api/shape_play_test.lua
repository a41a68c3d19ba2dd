-- What works on circles works on shapes: touches, sensors, layers, queries, dragging and the timeline.
local support = require "support"

local SETUP = [[
  scene.config { api = 2 }
  Crate = kind { shape = geom.box(40, 20), bounce = 0 }
  log = {}
  function Crate:hit(other, contact) table.insert(log, { "hit", other.id, contact }) end
  function Crate:leave(other) table.insert(log, { "leave", other.id }) end
  function ground(fields)
    world.gravity = vec(0, 1000)
    return world.wall { vec(-5000, 100), vec(5000, 100), bounce = 0, one_way = fields and fields.one_way }
  end
]]

local function play(line) return support.play(("%s function scene.init() %s end"):format(SETUP, line)) end

test("a crate lands with one hit, rests on its face, and leaves", function()
  local game = play("floor = ground() crate = Crate { y = 10 }")
  game:step(90)
  local log = game:eval("log")
  assert_equal({ #log, log[1][1], log[1][2] }, { 1, "hit", game:eval("floor.id") })
  assert_near(log[1][3].normal, vec(0, -1), 1e-6)
  assert_near(log[1][3].speed, math.sqrt(2 * 1000 * 80), 1000 / 60)
  assert_near(game:eval("{ crate.pos, crate.angle }"), { vec(0, 90), 0 }, 0.5)

  local contacts = game:eval("crate:contacts()")
  assert_equal(#contacts, 1)
  assert_near(contacts[1].normal, vec(0, -1), 1e-6)
  assert_near(contacts[1].point.y, 100, 0.5)

  game:eval("crate.vy = -500")
  game:step(5)
  assert_equal(game:eval("{ #log, log[2][1] }"), { 2, "leave" })
end)

test("a ball bounces off a loose plank as theory says", function()
  local game = play([[
    plank = world.circle { shape = geom.box(200, 10), mass = 12, friction = 0 }
    ball = world.circle { x = 60, y = -50, vy = 300, mass = 2, bounce = 1 }]])
  game:step(9)
  local inertia = 12 * (200 ^ 2 + 10 ^ 2) / 12
  local impulse = 2 * 300 / (1 / 2 + 1 / 12 + 60 ^ 2 / inertia)
  assert_near(
    game:eval("{ ball.vy, plank.vy, plank.spin }"),
    { 300 - impulse / 2, impulse / 12, impulse * 60 / inertia },
    1e-6
  )
end)

test("a shaped sensor senses by its outline, and pushes nothing", function()
  local game = play([[
    gate = Crate { shape = geom.box(10, 200), sensor = true }
    ball = world.circle { x = -60, y = 50, vx = 60 }
    box = world.circle { x = 50, y = -50, shape = geom.box(20, 20) }]])
  game:step(40)
  assert_equal(game:eval("#log"), 0)
  game:step(10)
  assert_equal(
    game:eval("{ #log, log[1][2] == ball.id, gate:contacts()[1].other == ball }"),
    { 1, true, true }
  )
  game:step(30)
  assert_equal(game:eval("{ log[2][1], ball.vel, gate.pos }"), { "leave", vec(60, 0), vec(0, 0) })
  game:eval("box.x = 10")
  game:step()
  assert(game:eval("log[3][2] == box.id"))
end)

test("layers, ignores and solid let shapes pass", function()
  for fields, passes in pairs {
    ["ignores = { 'crates' }"] = true,
    ["ignores = { crate }"] = true,
    ["solid = false"] = true,
    ["ignores = { 'other' }"] = false,
  } do
    for _, shape in ipairs { "nil", "geom.capsule(10, 5)" } do
      local game = play(([[
        crate = Crate { layer = "crates", fixed = true }
        b = world.circle { x = -100, vx = 200, shape = %s, %s }]]):format(shape, fields))
      game:step(60)
      assert_equal(game:eval("b.x > 0"), passes, fields)
    end
  end
end)

test("queries go by the outline", function()
  local game = play([[
    Ball = kind {}
    plank = Crate { shape = geom.box(200, 10), angle = math.pi / 2 }
    near = Crate { x = 60, shape = geom.box(10, 10) }
    Ball { x = 900 }]])
  assert(game:eval("world.at(4, 99) == plank and world.at(20, 0) == nil"))
  assert_equal(game:eval("{ #world.within(20, 50, 14), #world.within(20, 50, 16) }"), { 0, 1 })
  assert(game:eval("world.nearest(40, 0) == near and world.nearest(40, 0, Crate) == near"))
  assert(game:eval("world.nearest(25, 0, Crate) == plank"))
  assert(game:eval("world.nearest(25, 0, { kind = Crate, ignore = plank }) == near"))

  local hit = game:eval("world.raycast(-50, 70, 50, 70)")
  assert_near({ hit.point, hit.normal, hit.distance }, { vec(-5, 70), vec(-1, 0), 45 }, 1e-6)
  assert_near(game:eval("world.raycast(-50, 70, 50, 70, { radius = 8 }).distance"), 37, 1e-6)

  game:eval("function spot() return vec(-20, 0) end")
  assert_equal(game:eval("{ world.find_space(14, spot), world.find_space(16, spot) }"), { vec(-20, 0) })
  assert_equal(
    game:eval("{ world.find_space(geom.box(12, 16), spot), world.find_space(geom.box(24, 32), spot) }"),
    { vec(-20, 0) }
  )
end)

test("shapes attract, and orbit", function()
  local game = play([[
    sun = Crate { mass = 4e6, attracts = true, fixed = true }
    moon = Crate { x = 200, spin = 1 }:orbit(sun)]])
  game:step(300)
  assert_near(game:eval("moon.pos:length()"), 200, 0.5)
  assert_near(game:eval("moon.vel:length()"), math.sqrt(4e6 / 200), 0.5)
end)

test("a shape that pushes is moved out of overlap, and keeps its velocity", function()
  local game = play([[
    Crate { fixed = true }
    hero = Crate { x = -60, vx = 100, response = "push", upright = true }]])
  game:step(60)
  assert_near(game:eval("hero.pos"), vec(-40, 0), 0.5)
  assert_equal(game:eval("hero.vel"), vec(100, 0))
end)

test("a crate jumps through a one-way wall, and lands on it", function()
  local game = play("ground { one_way = true } crate = Crate { y = 150, vy = -500 }")
  game:step(120)
  assert_near(game:eval("crate.pos"), vec(0, 90), 0.5)
end)

test("a rolling ball slows at rolling * g", function()
  local game = play("ground() ball = world.circle { y = 90, vx = 300, spin = 30, rolling = 0.1, bounce = 0 }")
  game:step(60)
  assert_near(game:eval("ball.vx"), 200, 3)
  game:eval("ball.rolling = 0")
  game:step(60)
  assert_near(game:eval("ball.vx"), 200, 3)
end)

test("a dragged plank hangs from the point held", function()
  local game = play([[
    world.gravity = vec(0, 1000)
    plank = Crate { x = 400, y = 300, shape = geom.box(200, 20), draggable = true, spin_damping = 3 }]])
  game:mouse(480, 300)
  game:press("mouse1")
  game:step()
  game:mouse(500, 250)
  game:step(400)
  assert_near(game:eval("plank:to_world(80, 0)"), vec(500, 250), 2)
  assert_near(game:eval("plank.pos"), vec(500, 330), 3)
end)

test("a machine that changes and breaks rewinds and replays to the bit", function()
  local game = play([[
    ground()
    local last = vec(0, -200)
    for i = 1, 6 do
      local link = Crate { x = i * 40 - 20, y = -200 }
      world.hinge { a = last, b = link, at = vec(i * 40 - 40, -200), strength = 6e6, broke = function(joint)
        breaks = (breaks or 0) + 1
        Crate { pos = joint.at + vec(0, -60), shape = geom.polygon { 0, 0, 30, 0, 8, 8, 0, 30 } }
      end }
      last = link
    end
    timer.every(0.25, function()
      local body = random.pick(world.bodies())
      body.shape = random.pick { geom.capsule(20, 8), geom.box(30, 30), geom.circle(12) }
      world.circle { x = random.range(-50, 50), y = -300 }
    end)]])
  game:step(20)
  local start = game:hash()
  game:step(160)
  local finish = game:hash()
  assert(game:eval("breaks"), "nothing broke")

  game:rewind(160)
  assert_equal(game:hash(), start)
  game:play(160)
  assert_equal(game:hash(), finish)

  local path = os.tmpname()
  game:record(path)
  local again = replay(path, { threads = 2 })
  os.remove(path)
  again:play()
  assert_equal(again:hash(), finish)
end)
