local kit = require "kit"

-- One white disc of radius 4 that keeps its look, unless `options` says otherwise.
local function burst(options, files)
  local code = [[function scene.init()
    particles.burst(20, 50, { count = 1, radius = 4, grow = 1, lifetime = 1, speed = 0, damping = 0, %s })
  end]]
  return kit.scene(code:format(options), files)
end

local function place_after_half_a_second(options)
  local game = burst(options)
  game:step(29)
  return select(2, kit.ink(game))
end

test("a particle flies as the equations of motion say", function()
  local thrown = "speed = 100, angle = 0, spread = 0, vel = vec(0, -100), gravity = vec(0, 560)"
  assert_near(place_after_half_a_second(thrown), vec(70, 70), 0.05)
  -- With drag k, x = v (1 - e^-kt) / k + g (t - (1 - e^-kt) / k) / k.
  local coast = (1 - math.exp(-1.5)) / 3
  local expected = vec(20 + 100 * coast, 50 - 100 * coast + 560 * (0.5 - coast) / 3)
  assert_near(place_after_half_a_second(thrown .. ", damping = 3"), expected, 0.05)
end)

test("colour, size and opacity change over a life, which ends on time", function()
  local game = burst("color = { 'blue', 'red', 'lime' }, grow = 5")
  game:step(14)
  kit.pixel(game, 20, 50, { 127.5, 0, 127.5 }, 1)
  game:step(15)
  assert_near(kit.ink(game), math.pi * 12 ^ 2, 3)
  game:step(29)
  assert_equal(game:eval("particles.count()"), 1)
  game:step()
  assert_equal(game:eval("particles.count()"), 0)
  kit.pixel(game, 20, 50, kit.BLACK)

  game = burst("fade = true")
  game:step(41)
  kit.pixel(game, 20, 50, { 127.5, 127.5, 127.5 }, 1)
end)

test("ranges and areas are uniform", function()
  local game = burst("count = 10000, lifetime = { 0.5, 1.5 }")
  game:step(44)
  assert_near(game:eval("particles.count()"), 7500, 4 * math.sqrt(10000 * 0.75 * 0.25))
  -- Discs of radius 2 that fill a place cover it and a border of 2.
  assert_near(kit.ink(burst("count = 20000, radius = 2, area = 15")), math.pi * 17.2 ^ 2, 40)
  local area, center = kit.ink(burst("count = 20000, radius = 2, area = vec(20, 60)"))
  assert_near(area, 24.4 * 64.4, 60)
  assert_near(center, vec(20, 50), 0.2)
end)

test("a stream keeps its rate, however slow, and stops with time", function()
  for _, rate in ipairs { 3, 100, 1000 } do
    local code = "function scene.update() particles.emit(50, 50, 'smoke', { rate = %d, lifetime = 9 }) end"
    local game = kit.scene(code:format(rate))
    game:step(119)
    assert_equal(game:eval("particles.count()"), 2 * rate)
    game:eval("world.time_scale = 0")
    game:step(20)
    assert_equal(game:eval("particles.count()"), 2 * rate)
    assert_equal(game:eval("particles.clear() return particles.count()"), 0)
  end
end)

test("a fast body leaves a stream without gaps", function()
  local game = kit.scene [[
    function scene.init() ball = world.circle { pos = vec(0, 50), vel = vec(1800, 0), visible = false } end
    function scene.update() particles.emit(ball, { rate = 600, radius = 3, speed = 0, grow = 1 }) end]]
  game:step(3)
  for x = 0, 99 do
    kit.pixel(game, x, 50, kit.WHITE)
  end
end)

test("particles can be sprites, squares or on the HUD", function()
  kit.pixel(burst("sprite = 'a.png'", { ["a.png"] = kit.plain_png(2, 2, kit.RED) }), 16, 46, kit.RED)
  assert_equal(kit.ink(burst("shape = 'square', palette = { 'red', 'yellow' }")), 64)
  local game = burst("plane = 'hud'")
  game:eval("camera.pos = vec(900, 900)")
  kit.pixel(game, 20, 50, kit.WHITE)
end)

test("each preset shows, and rewinds to the same picture", function()
  for _, preset in ipairs { "sparks", "explosion", "fire", "smoke", "dust", "confetti" } do
    local game = kit.scene(("function scene.update() particles.burst(scene.center, %q) end"):format(preset))
    game:step(4)
    local ink = { kit.ink(game) }
    assert(ink[1] > 20, preset)
    game:step(40)
    game:rewind(40)
    assert_equal({ kit.ink(game) }, ink)
  end
end)

test("particles take none of the game's random numbers", function()
  local with = kit.scene("function scene.update() particles.burst(1, 1) end")
  assert_equal(with:eval("math.random()"), kit.scene(""):eval("math.random()"))
end)

test("past the limit particles are left out with a note, and their memory comes back", function()
  local game = kit.scene("")
  game:eval("for _ = 1, 3 do particles.burst(-999, 0, { count = 200000, lifetime = 0.02 }) end")
  assert_equal(game:eval("particles.count()"), 400000)
  kit.has_note(game, "some particles are left out")
  game:step(2)
  assert_equal(game:eval("particles.burst(0, 0, { count = 500000 }) return particles.count()"), 500000)
end)

test(
  "bad particles are errors",
  function()
    kit.refuses {
      { "particles.burst(0, 0, 'spark')", "did you mean 'sparks'" },
      { "particles.burst(0, 0, { life = 1 })", "no option 'life'" },
      { "particles.burst(0, 0, { count = 1e9 })", "count must be from 0 to 500000" },
      { "particles.emit(0, 0, { speed = { 1, 2, 3 } })", "a number or { min, max }" },
      { "particles.emit(0, 0, { radius = { -1, 2 } })", "radius" },
      { "particles.emit(0, 0, { color = {} })", "from 1 to 8 colors" },
      { "particles.emit(0, 0, { sprite = 'gone.png' })", "gone.png" },
      { "end particles.burst(0, 0) do", "at the top level" },
    }
  end
)
