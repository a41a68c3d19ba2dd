-- hit, leave and contacts, and what may be done inside them.
local play = require("support").play

local LOGGED = [[
  log = {}
  Ball = kind { bounce = 1, friction = 0, mass = 1 }
  function Ball:hit(other, contact)
    log[#log + 1] = self.name .. " hit " .. other.name
    self.contact = contact
    if self.on_hit then self:on_hit(other) end
  end
  function Ball:leave(other) log[#log + 1] = self.name .. " left " .. other.name end
]]

local function after(ticks, init)
  local game = play(("%s function scene.init() %s end"):format(LOGGED, init))
  game:step(ticks)
  return game
end

test("each side hears of a bounce once, with the normal towards itself", function()
  local game = after(60, "a, b = Ball { name = 'a', vx = 100 }, Ball { name = 'b', x = 50 }")
  assert_equal(game:eval("log"), { "a hit b", "b hit a", "a left b", "b left a" })
  local expected = { point = vec(40, 0), normal = vec(-1, 0), speed = 100, impulse = 100 }
  assert_near(game:eval("a.contact"), expected, 0.05)
  assert_near(game:eval("b.contact.normal"), vec(1, 0), 1e-6)
end)

test("a wall is called too, and tells that it is one", function()
  local game = after(
    60,
    [[
    a = Ball { name = "a", vy = 100 }
    floor = world.wall { vec(-50, 50), vec(50, 50), name = "floor", hit = Ball.hit, leave = Ball.leave }
  ]]
  )
  assert_equal(game:eval("log"), { "a hit floor", "floor hit a", "a left floor", "floor left a" })
  assert_near(game:eval("{ a.contact.normal, floor.contact.normal }"), { vec(0, -1), vec(0, 1) }, 1e-6)
  assert_equal(game:eval("{ floor.is_wall, a.is_wall }"), { true })
end)

test("Galperin's balls hit 31 times at a ratio of 100", function()
  local game = after(
    1200,
    [[
    world.wall { vec(0, -50), vec(0, 50), friction = 0 }
    hits = 0
    Ball { x = 100, hit = function() hits = hits + 1 end, leave = false }
    Ball { x = 200, vx = -50, mass = 100, hit = false, leave = false }
  ]]
  )
  assert_equal(game:eval("hits"), 31)
end)

test("touches within one tick come in time order", function()
  local game = after(
    1,
    [[
    Ball { name = "late", x = 90, sensor = true, leave = false }
    Ball { name = "early", x = 40, sensor = true, leave = false }
    world.circle { name = "bullet", vx = 10000, radius = 2 }
  ]]
  )
  assert_equal(game:eval("log"), { "early hit bullet", "late hit bullet" })
end)

test("merging in hit drops the count by one, also when three touch at once", function()
  for _, places in ipairs { "vec(0, 0), vec(15, 0)", "vec(0, 0), vec(15, 0), vec(7, 12)" } do
    local game = after(
      0,
      ([[
      function Ball:on_hit(other)
        self:remove()
        other:remove()
        merged = world.circle { x = 500 }
      end
      old = {}
      for i, pos in ipairs { %s } do old[i] = Ball { pos = pos, name = i } end
    ]]):format(places)
    )
    local count = game:eval("world.count()")
    game:step(5)
    game:eval("for _, body in ipairs(old) do body.radius = 3 end")
    assert_equal(game:eval("{ world.count(), #log, merged.radius }"), { count - 1, 1, 10 })
  end
end)

test("a bullet that removes itself still hits its target, whichever is older", function()
  local bullet, target =
    "Ball { name = 'bullet', vx = 100, on_hit = function(self) self:remove() end }",
    "Ball { name = 'target', x = 50 }"
  assert_equal(
    after(60, bullet .. target):eval("log"),
    { "bullet hit target", "target hit bullet", "target left bullet" }
  )
  assert_equal(
    after(60, target .. bullet):eval("log"),
    { "target hit bullet", "bullet hit target", "target left bullet" }
  )
end)

test("removal sends the survivor leave, and the removed one nothing", function()
  local game = after(
    5,
    [[
    zone = Ball { name = "zone", sensor = true, radius = 50 }
    a, b = Ball { name = "a", x = -20 }, world.circle { name = "b", x = 20, lifetime = 0.2 }
    wall = world.wall { vec(0, 30), vec(5, 30), name = "wall" }
  ]]
  )
  assert_equal(game:eval("#log"), 4)
  game:eval("log = {} a:remove() wall:remove() a, wall = nil collectgarbage()")
  game:step(20)
  assert_equal(game:eval("log"), { "zone left a", "zone left wall", "zone left b" })
end)

test("a resting touch is one hit, and stays among the contacts while asleep", function()
  local game = after(
    300,
    [[
    world.gravity = vec(0, 900)
    a = Ball { name = "a", bounce = 0 }
    floor = world.box { -50, 30, 100, 20, name = "floor" }
  ]]
  )
  assert_equal(game:eval("log"), { "a hit floor" })
  local contacts = game:eval("a:contacts()")
  assert_equal({ #contacts, contacts[1].other.name }, { 1, "floor" })
  assert_near(
    { contacts[1].normal, contacts[1].point, contacts[1].depth },
    { vec(0, -1), vec(0, 30), 0 },
    0.5
  )
end)

test("what is ignored or not solid is passed through in silence", function()
  for _, fields in ipairs {
    "solid = false",
    "ignores = { 'wall' }",
    "ignores = 'wall'",
    "ignores = { 'x', b }",
  } do
    local game = after(60, ("b = Ball { x = 50, layer = 'wall' } a = Ball { vx = 100, %s }"):format(fields))
    assert_near(game:eval("{ a.x, #log }"), { 100, 0 }, 1e-3, fields)
  end
end)

test("a hit given to a kind or a body during play is heard", function()
  local game = play [[
    A = kind {}
    function scene.init()
      A { vx = 100 }
      b = world.circle { x = 50 }
    end
  ]]
  game:step()
  game:eval("function A:hit() by_kind = true end function b:hit() by_body = true end")
  game:step(60)
  assert(game:eval("by_kind and by_body"))
end)

test("anything may be spawned, changed or removed in any callback", function()
  local source = [[
    world.gravity = vec(0, 500)
    local things = {}
    local Ball = kind {}
    calls = 0
    local function somewhere() return random.in_rect(0, 0, 200, 200) end
    local DEEDS = {
      function() return world.count() < 40 and Ball { pos = somewhere(), sensor = random.chance(0.2) } end,
      function() return world.wall { somewhere(), somewhere(), hit = Ball.hit, leave = Ball.leave } end,
      function() return world.rope { a = world.nearest(somewhere()) or somewhere(), b = somewhere() } end,
      function() if things[1] then table.remove(things, random.int(1, #things)):remove() end end,
      function() while #things > 50 do table.remove(things, 1):remove() end end,
      function(self) self.radius, self.pos = random.range(2, 20), somewhere() end,
      function(self) self.sensor = not self.sensor end,
      function(self) if random.chance(0.3) then self:remove() end end,
    }
    local function meddle(self)
      assert(self.alive, "a removed one was called")
      calls = calls + 1
      local made = random.chance(0.2) and random.pick(DEEDS)(self)
      if made then table.insert(things, made) end
    end
    Ball.init, Ball.update, Ball.draw, Ball.hit, Ball.leave = meddle, meddle, meddle, meddle, meddle
    function scene.update()
      local ball = DEEDS[1]()
      if ball then table.insert(things, ball) end
      assert(#world.bodies(Ball) == world.count() and #world.bodies() == world.count(Ball))
      if scene.tick % 10 == 0 then collectgarbage() end
    end
  ]]
  for seed = 1, 3 do
    local game = play(source, { seed = seed })
    game:step(200)
    assert(game:eval("calls") > 2000)
    local hash = game:hash()
    game:rewind(77)
    game:play()
    assert_equal(game:hash(), hash)
  end
end)
