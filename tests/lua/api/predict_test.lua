local support = require "support"
local play = support.play

local EMPTY = "scene.config { api = 2 }\nBall = kind { radius = 10, bounce = 1, friction = 0 }\n"

test("a prediction has a position for each tick, and its hits in order", function()
  local game = play(EMPTY)
  game:eval("wall, target = world.box { -100, -50, 40, 100 }, Ball { x = 125, fixed = true }")
  game:eval("path, hits = world.predict(Ball, 3, { vx = 100 })")
  assert_equal({ game:eval("#path, #hits, world.count(Ball)") }, { 180, 2, 1 })
  assert_near(game:eval("path[60]"), vec(100, 0))
  assert_near(game:eval("path[180]"), vec(-10, 0), 0.01)

  -- It meets the ball after 105 pixels, and the wall 155 pixels later.
  assert(game:eval("hits[1].other == target and hits[2].other == wall"))
  assert_near({ game:eval("hits[1].time, hits[2].time") }, { 1.05, 2.6 }, 1e-4)
  assert_near({ game:eval("hits[1].point, hits[2].point") }, { vec(115, 0), vec(-60, 0) }, 0.01)
  assert_near({ game:eval("hits[1].normal, hits[2].normal") }, { vec(-1, 0), vec(1, 0) })
  assert_near(game:eval("hits[1].speed"), 100)
  assert_equal(game:eval("#world.predict(Ball, 0)"), 0)

  game:eval("short, first = world.predict(Ball, 3, { vx = 100, x = 0.5 }, { hits = 1 })")
  assert_equal({ game:eval("#short, #first, first[1].other == target") }, { 63, 1, true })
  assert_equal(game:eval("#world.predict(Ball, 3, { vx = 100 }, { hits = 3 })"), 180)
end)

test("lifetimes run out, a frozen game thaws, and no callback runs", function()
  local game = play(EMPTY .. "function Ball.init() print('init') end function Ball.hit() print('hit') end")
  game:eval("world.circle { x = 100, fixed = true, lifetime = 0.5 } world.time_scale, world.paused = 0, true")
  game:eval("path, hits = world.predict(Ball, 5, { vx = 100, lifetime = 2 })")
  assert_equal({ game:eval("#path, #hits") }, { 119, 0 })
  assert_equal(game:eval("#select(2, world.predict(Ball, 1, { vx = 400 }))"), 1)
  assert_equal(game:printed(), "")
end)

test("a wall that a tween has moved in this tick strikes the body", function()
  local game = play(EMPTY .. [[
    function scene.init()
      ball = Ball { x = 62 }
      timer.tween(world.box { 0, -50, 50, 100 }, 1, { x = 325 })
    end
    function scene.update() foreseen = world.predict(ball, 1 / 60)[1] end]])
  for _ = 1, 5 do
    game:step()
    assert_equal(game:eval("foreseen"), game:eval("ball.pos"))
  end
  assert(game:eval("ball.vx") > 100)
end)

test("a time scale that this update has set counts from the next tick, as it does in the game", function()
  for _, scales in ipairs { { 0.1, 1 }, { 1, 0.25 }, { 0, 1 }, { 2, 1 } } do
    local before, after = table.unpack(scales)
    local game = play(EMPTY .. ([[
      world.time_scale, real = %g, {}
      function scene.init() ball = Ball { vx = 100 } Ball { x = 70, fixed = true } end
      function scene.update()
        if scene.tick > 1 then return end
        world.time_scale = %g
        path, hits = world.predict(ball, 1)
      end
      function scene.draw() real[#real + 1] = ball.pos end]]):format(before, after))
    game:step(1 + math.ceil((60 - before) / after))
    assert_equal(game:eval("path"), game:eval("real"), before .. " to " .. after)
    assert_near(game:eval("hits[1].time"), 0.5, 1e-4)
  end
end)

test("bad arguments are refused, and leave nothing behind", function()
  support.refuses(EMPTY .. "function scene.init() ball, gone = Ball(), Ball() gone:remove() end", {
    { "world.predict(gone, 1)", "a live body or a kind" },
    { "world.predict({}, 1)", "a live body or a kind" },
    { "world.predict(ball, -1)", "the seconds" },
    { "world.predict(ball, 1e6)", "limited to 100000 ticks" },
    { "world.predict(ball, 1, 5)", "the body's fields" },
    { "world.predict(ball, 1, { vx = 5, layer = 'new', ignores = 4 })", "ignores" },
    { "world.predict(ball, 1, nil, { hits = 0 })", "hits" },
    { "world.predict(ball, 1, nil, { hit = 1 })", "did you mean 'hits'" },
    { "world.predict(Ball, 1, { radius = -1 })", "radius" },
  })
  assert_error(function() play(EMPTY .. "world.predict(Ball, 1)") end, "main.lua:3:")
end)

test("a prediction counts against the time limit", function()
  local game = play(EMPTY, { time_limit = 0.05 })
  game:eval("function scene.update() while true do world.predict(Ball, 1000) end end")
  assert_error(function() game:step() end, "still running after 0.05 s")
end)

-- A world of everything, in which no script interferes. The question is asked at one tick, from `update`
-- or from `draw`, and then put into effect. The arguments are that callback, and whether to ask at all.
local MEDLEY = [[
scene.config { api = 2 }
local ASKS_IN, ASKS = scene.args[1], scene.args[2] == "yes"
local Shot = kind { radius = 14, mass = 2000, lifetime = 5 }
local Probe = kind(Shot)
local question, asked_at, subject
real_path, real_hits = {}, {}

local SHAPES = {
  false,
  false,
  geom.box(50, 24),
  geom.capsule(30, 9),
  geom.polygon { -20, 0, 30, -5, 0, 10, -5, 30 },
}

local function somewhere() return random.in_rect(60, 100, 500, 380) end
local function note_hit(_, other, contact)
  if asked_at and scene.tick >= asked_at then
    real_hits[#real_hits + 1] = { other.id, contact.point, contact.normal, contact.impulse }
  end
end
Probe.hit = note_hit

function scene.init()
  world.gravity = vec(0, random.pick { 0, 900, 900 })
  world.time_scale = random.pick { 1, 1, 0.7, 2 }
  world.bounds(0, 0, 620, 560)
  world.box { 100, 400, 150, 14, spin = random.pick { 0, 1 }, one_way = math.random() < 0.3 }
  world.box { 350, 250, 120, 120, sensor = true }
  world.map { tile = 30, pos = vec(0, 500), legend = { ["#"] = "solid" }, "##    #", "##### ####" }
  local bodies = {}
  for i = 1, random.int(3, 30) do
    local body = world.circle {
      pos = world.find_space(32, somewhere) or somewhere(),
      vel = random.direction() * random.pick { 0, 200 },
      shape = random.pick(SHAPES) or nil,
      bounce = random.pick { 0, 0.3, 1 },
      damping = random.pick { 0, 3 },
      rolling = random.pick { 0, 0.2 },
      sensor = math.random() < 0.08,
      response = math.random() < 0.1 and "push" or "bounce",
      attracts = math.random() < 0.1,
      lifetime = i > 1 and math.random() < 0.2 and random.range(0, 5) or nil,
      ignores = i > 1 and math.random() < 0.1 and bodies[i - 1] or nil,
    }
    -- Dust is left out of the copy, unless it is joined, attracts or is the one asked about.
    if math.random() < 0.15 then body.solid = false end
    for _ = 1, random.pick { 0, 0, 8 } do
      world.circle { pos = somewhere(), vx = random.int(0, 1), solid = false, lifetime = random.range(1, 9) }
    end
    local join = i > 1 and math.random() < 0.25 and random.pick { "spring", "rod", "rope", "hinge", "weld" }
    if join then world[join] { a = bodies[i - 1], b = body, strength = random.pick { 1e6, 1e12 } } end
    bodies[i] = body
  end

  local fields = { vel = random.direction() * random.range(0, 900) }
  if math.random() < 0.3 then fields.shape = geom.box(30, 20) end
  if math.random() < 0.3 then fields.layer = "only_now" end
  question = { what = random.pick { Shot, Probe, bodies[1] }, fields = fields, tick = random.int(2, 150) }
  if question.what ~= bodies[1] then fields.pos = somewhere() end
  if question.what == bodies[1] and math.random() < 0.4 then question.fields = nil end
  has_callback = question.what == Probe
end

local function ask()
  local path, hits = world.predict(question.what, 1.5 * world.time_scale, question.fields)
  local plain = {}
  for i, hit in ipairs(hits) do
    plain[i] = { hit.other.id, hit.point, hit.normal, hit.impulse }
  end
  return path, plain
end

local function answer(path, hits)
  if ASKS then foreseen_path, foreseen_hits = path, hits end
end

function scene.update()
  if scene.tick ~= question.tick then return end
  if ASKS and ASKS_IN == "update" then answer(ask()) end
  asked_at, subject = scene.tick, question.what
  if subject == Shot or subject == Probe then
    subject = subject(question.fields)
  else
    for _, name in ipairs(question.fields and { "vel", "layer", "shape" } or {}) do
      if question.fields[name] then subject[name] = question.fields[name] end
    end
  end
end

function scene.draw()
  if ASKS and ASKS_IN == "draw" and scene.tick == question.tick - 1 then answer(ask()) end
  if subject and subject.alive then real_path[#real_path + 1] = subject.pos end
  done = #real_path == 90
  if ASKS and scene.tick % 40 == 0 and (question.what ~= subject or subject.alive) then ask() end
end
]]

local function play_medley(seed, asks)
  local game = play(MEDLEY, { seed = seed, args = { seed % 2 == 0 and "update" or "draw", asks } })
  game:step(game:eval("question.tick") + 89)
  assert(game:eval("done"))
  return game
end

test(
  "in generated worlds a prediction is what then happens, to the bit, and asking changes no hash",
  function()
    local hits_compared = 0
    for seed = 1, tonumber(os.getenv("PREDICT_SEEDS")) or 24 do
      local label = "seed " .. seed
      local game, control = play_medley(seed, "yes"), play_medley(seed, "no")
      assert_equal(game:eval("foreseen_path"), game:eval("real_path"), label)
      if game:eval("has_callback") then
        assert_equal(game:eval("foreseen_hits"), game:eval("real_hits"), label)
        hits_compared = hits_compared + game:eval("#real_hits")
      end

      for _, each in ipairs { game, control } do
        each:eval("foreseen_path, foreseen_hits, ASKS = nil, nil, nil scene.args[2] = nil")
        each:eval("world.circle { layer = 'later' }")
      end
      assert_equal(game:hash(), control:hash(), label)
      game:close()
      control:close()
    end
    assert(hits_compared > 20)
  end
)
