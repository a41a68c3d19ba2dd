-- Kinds, and the fields and methods of bodies.
local support = require "support"
local play, refuses = support.play, support.refuses

test("a body's defaults", function()
  local body = play():eval("world.circle()")
  assert_near(body.mass, math.pi * 100, 1e-9)
  assert_equal(body.color, color.palette(body.id))
  for name, value in pairs {
    pos = vec(0, 0),
    vel = vec(0, 0),
    angle = 0,
    spin = 0,
    radius = 10,
    bounce = 0.5,
    friction = 0.4,
    damping = 0,
    spin_damping = 0,
    gravity_scale = 1,
    upright = false,
    fixed = false,
    sensor = false,
    solid = true,
    attracts = false,
    response = "bounce",
    visible = true,
    z = 0,
    glow = 0,
    trail = 0,
    draggable = false,
    alive = true,
  } do
    assert_equal(body[name], value, name)
  end
  assert_equal({ body.lifetime, body.layer, body.ignores, body.kind }, {})
end)

local VALUES = {
  pos = "vec(1, 2)",
  x = "3",
  y = "4",
  vel = "vec(5, 6)",
  vx = "7",
  vy = "8",
  angle = "9",
  spin = "-1",
  radius = "2.5",
  mass = "11",
  bounce = "1.5",
  friction = "0",
  damping = "2",
  spin_damping = "3",
  gravity_scale = "-1",
  upright = "true",
  fixed = "true",
  sensor = "true",
  solid = "false",
  attracts = "true",
  response = "'push'",
  layer = "'red team'",
  lifetime = "3",
  color = "'teal'",
  visible = "false",
  z = "-4",
  glow = "0.5",
  trail = "2",
  draggable = "true",
  mine = "print",
}

test("each field reads back from a spawn, a kind or an assignment, and after removal", function()
  local game = play()
  for name, value in pairs(VALUES) do
    local code = [[
      local bodies = { world.circle { NAME = VALUE }, kind { NAME = VALUE } () }
      bodies[3], bodies[4] = world.circle(), world.circle()
      bodies[3].NAME = VALUE
      bodies[4]:remove()
      bodies[4].NAME = VALUE
      local same = {}
      for i, body in ipairs(bodies) do
        same[i] = body.NAME == VALUE
        body:remove()
        same[i] = same[i] and body.NAME == VALUE
      end
      return same
    ]]
    local same = game:eval((code:gsub("%u+", { NAME = name, VALUE = value })))
    assert_equal(same, { true, true, true, true }, name)
  end
end)

test("mass follows the area until it is set", function()
  local game = play("function scene.init() ball = world.circle { radius = 2 } end")
  assert_near(game:eval("ball.radius = 3 return ball.mass"), 9 * math.pi)
  assert_near(game:eval("ball.mass = 5 ball.radius = 4 return ball.mass"), 5)
  assert_near(game:eval("ball.mass = nil return ball.mass"), 16 * math.pi)
end)

test("a spawn overrides its kind, part by part", function()
  local game = play("A = kind { pos = vec(1, 2), vx = 3, vy = 4, hp = 5, layer = 'a' }")
  assert_equal(
    game:eval("local b = A { y = 9, vel = vec(7, 8), hp = false } return { b.pos, b.vel, b.hp }"),
    { vec(1, 9), vec(7, 8), false }
  )
  assert_equal(game:eval("local b = A() b.layer = nil return b.layer"), nil)
  assert_equal(game:eval("local b = A { hp = 1 } b.hp = nil return b.hp"), 5)
end)

test("each body has its own copy of a plain table, and shares an object", function()
  local game = play [[
    local shared = setmetatable({}, {})
    local cycle = { list = { 1 } }
    cycle.again = cycle
    A = kind { bag = cycle, owner = shared }
    function scene.init() a, b = A(), A() end
  ]]
  assert_equal(game:eval("a.bag.list[1] = 2 return { b.bag.list[1], A.bag.list[1] }"), { 1, 1 })
  assert(game:eval("a.bag.again == a.bag and a.owner == b.owner"))
  assert(game:eval("local bag = {} return A { bag = bag }.bag == bag"))
end)

test("kinds have methods, and merge", function()
  local game = play [[
    Enemy = kind { hp = 3, radius = 5 }
    function Enemy:init() self.born = scene.tick end
    function Enemy:hurt(amount) self.hp = self.hp - amount return self.hp end
    Boss = kind(Enemy, { hp = 30 })
  ]]
  game:step(2)
  assert_equal(
    game:eval("local b = Boss() return { b:hurt(4), b.radius, b.born, b.kind == Boss, Boss.hp }"),
    { 26, 5, 2, true, 30 }
  )
  assert_equal(game:eval("{ world.count(Boss), world.count(Enemy), world.count() }"), { 1, 1, 1 })
  assert_equal(game:eval("world.circle { init = function(self) self.x = 7 end }.x"), 7)
end)

test("an error's report calls a body by its kind", function()
  local game = play [[
    local Rock, Ship = kind {}, kind {}
    function scene.update() local a, b, c = Rock(), Ship(), kind {} () error("stop") end
  ]]
  assert_error(function() game:step() end, "stop")
  assert_equal(game:error().locals, { a = "Rock #1", b = "Ship #2", c = "body #3" })
end)

test("pairs gives a body's fields, its own and its kind's among them", function()
  local fields = play():eval [[
    local fields = {}
    for name, value in pairs(kind { hp = 3 } { name = "x", radius = 4 }) do fields[name] = value end
    return { fields.hp, fields.name, fields.radius }
  ]]
  assert_equal(fields, { 3, "x", 4 })
end)

test("updates run in order of creation, and a newcomer waits a tick", function()
  local game = play [[
    log = {}
    A = kind {}
    function A:update(dt)
      log[#log + 1] = self.name
      if self.name == "a" and scene.tick == 1 then
        b:remove()
        A { name = "d" }
      end
    end
    function scene.init()
      A { name = "a" }
      b = A { name = "b" }
      A { name = "c", update = function(self) log[#log + 1] = "own" end }
      A { name = "off", update = false }
    end
  ]]
  game:step(2)
  assert_equal(game:eval("log"), { "a", "own", "a", "own", "d" })
end)

test("a callback can come and go during play", function()
  local game = play("A = kind { n = 0 } function scene.init() a = A() end")
  game:eval("function A:update() self.n = self.n + 1 end")
  game:step(2)
  game:eval("function a:update() self.n = self.n + 10 end")
  game:step()
  game:eval("a.update = nil")
  game:step()
  game:eval("A.update = nil")
  game:step()
  assert_equal(game:eval("a.n"), 13)
end)

test("a lifetime of one second is 60 ticks, and counts down", function()
  local game =
    play("function scene.init() a, b = world.circle { lifetime = 1 }, world.circle { lifetime = 1 } end")
  game:step(45)
  assert_near(game:eval("a.lifetime"), 0.25)
  game:eval("b.lifetime = nil")
  game:step(14)
  assert(game:eval("a.alive"))
  game:step()
  assert_equal(game:eval("{ a.alive, b.alive, a.lifetime }"), { false, true, 0 })
end)

test("an impulse acts at once, and a force for one tick", function()
  local game = play("function scene.init() ball = world.circle { mass = 4 } end")
  assert_near(game:eval("ball:impulse(vec(8, 0)).vel"), vec(2, 0))
  game:eval("ball:force(vec(0, 120)):force(vec(0, 120))")
  game:step(3)
  assert_near(game:eval("ball.vel"), vec(2, 240 / 4 / 60), 1e-4)
  assert_equal(game:eval("ball:teleport(5, 6).pos"), vec(5, 6))
end)

test("an orbit has the speed of the vis-viva equation", function()
  local game = play [[
    world.G = 2
    function scene.init() sun = world.circle { mass = 5e5, attracts = true, fixed = true, vx = 3 } end
  ]]
  local orbit = "world.circle { x = 100 }:orbit(sun, %s).vel"
  assert_near(game:eval(orbit:format("nil")), vec(3, -100))
  assert_near(game:eval(orbit:format("{ clockwise = true, eccentricity = 0.44 }")), vec(3, 120))
end)

test("an old handle never reaches the body that took its place", function()
  local game = play [[
    function scene.init()
      old = world.circle { x = 5, name = "old" }
      old:remove()
      new = world.circle { x = 100 }
    end
  ]]
  game:step()
  game:eval [[
    old.x, old.radius, old.layer, old.ignores, old.hit, old.glow = 7, 50, "a", { new }, print, 1
    old:impulse(vec(9, 9)):force(vec(9, 9)):teleport(vec(9, 9)):orbit(new):remove()
    old:after(0, error) old:start_task(error)
    collectgarbage()
  ]]
  game:step(2)
  assert_equal(game:eval("{ new.pos, new.radius, new.alive, world.count() }"), { vec(100, 0), 10, true, 1 })
  assert_equal(game:eval("{ old.x, old.name, old.alive, #old:contacts() }"), { 7, "old", false, 0 })
  assert(game:eval("world.body(old.id) == nil and world.body(new.id) == new"))
end)

test("bodies that come and go leave no memory behind", function()
  local game = play [[
    function scene.update()
      for i = 1, 20 do
        local body = kind { trail = 1, lifetime = 0.1 } { x = 50 * i, layer = "a" }
        body:after(1000, print)
        timer.tween(body, 1000, { glow = 1 })
      end
    end
  ]]
  local function settled()
    local least = math.huge
    for _ = 1, 20 do
      game:step(10)
      game:eval("collectgarbage()")
      least = math.min(least, game:status().memory)
    end
    return least
  end
  game:step(50)
  local early = settled()
  assert_near(settled() / early, 1, 0.02)
end)

test(
  "a bad value is refused at its line, and nothing is spawned or changed",
  function()
    refuses("A = kind { hit = print } function scene.init() ball = A() end", {
      { "world.circle { radius = -1 }", "radius must be from 0.001" },
      { "world.circle { x = 0 / 0 }", "x must be a finite number, not NaN" },
      { "A { vy = -math.huge }", "not -infinity" },
      { "A { pos = { 1, 2 } }", "pos must be a vec, not a table" },
      { "A { pos = vec(1e10, 0) }", "within 1e+09" },
      { "A { mass = 0 }", "mass" },
      { "A { color = 'gren' }", "did you mean 'green'?" },
      { "A { response = 'psuh' }", "did you mean 'push'?" },
      { "A { id = 4 }", "id is read-only" },
      { "A(5)", "must be a table" },
      { "A { ignores = { 5 } }", "a layer's name or a body" },
      { "A { ignores = A }", "layers, not kinds" },
      { "kind { radius = 'big' }", 'radius must be a number, not "big"' },
      { "ball.radius = 0", "radius" },
      { "ball.x = nil", "x must be a number, not nil" },
      { "ball.vel = 5", "vel must be a vec, not 5" },
      { "ball.fixed = 1", "true or false" },
      { "ball.lifetime = 0 / 0", "NaN" },
      { "ball.alive = false", "read-only" },
      { "ball.hit = true", "would hide the kind's hit" },
      { "ball[nil] = 1", "nil" },
      { "ball.remove()", "call it with ':'" },
      { "ball.after(1, print)", "call it with ':'" },
      { "ball:impulse(1)", "must be a vec" },
      { "ball:teleport(0 / 0, 0)", "NaN" },
      { "ball:orbit(ball)", "attracts = true" },
      { "ball:orbit(ball, { clockwize = true })", "did you mean 'clockwise'?" },
      { "world.count(ball)", "must be a kind, not a body" },
      { "world.bodies(Missing)", "must be a kind, not nil" },
    })
  end
)
