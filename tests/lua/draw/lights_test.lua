local kit = require "kit"

-- A white floor under whatever `setup` builds, which is hidden or white too, so pixels show the light alone.
local function lit(setup, lights)
  return kit.scene(([[scene.config { api = 2, background = "white" } world.gravity = vec(0, 0)
    function scene.init() %s end function scene.draw() %s end]]):format(setup, lights))
end

local function falloff(x, y, light, radius)
  return 255 * math.max(0, 1 - (vec(x + 0.5, y + 0.5):distance(light) / radius) ^ 2) ^ 2
end

local function assert_lit(game, x, y, light, radius)
  assert_near(game:pixel(x, y), falloff(x, y, light, radius), 1.5, ("pixel %d, %d"):format(x, y))
end

local LEFT = vec(10, 50)
local LAMP = "draw.light(10, 50, 400)"

test("the ambient colour multiplies the world, and not the HUD", function()
  local game = kit.scene([[
    function scene.draw() draw.rect(0, 0, 50, 100, "#c8c8c8") draw.ambient("#ff8000") end
    function scene.hud() draw.rect(0, 0, 10, 10, "blue") end]])
  kit.pixel(game, 30, 30, { 200, 200 * 128 / 255, 0 }, 1)
  kit.pixel(game, 5, 5, kit.BLUE)
  game:eval("scene.draw = function() draw.rect(0, 0, 50, 100, 'white') end")
  game:step()
  kit.pixel(game, 30, 30, kit.WHITE)
end)

test("lights fall off as (1 - x^2)^2, and add to each other and the ambient colour", function()
  local game =
    lit("", "draw.ambient('#000020') draw.light(30, 50, 40, 'red') draw.light(60, 50, 50, '#00ff0080')")
  for x = 0, 99, 3 do
    local red, green = falloff(x, 44, vec(30, 50), 40), falloff(x, 44, vec(60, 50), 50) * 128 / 255
    kit.pixel(game, x, 44, { red, green, 32 }, 1.5)
  end
end)

test("a beam lights only within its spread, and turns with the pen", function()
  local MIDDLE = vec(50, 50)
  for _, case in ipairs {
    { "draw.light(50, 50, 400, nil, { angle = 2, spread = 1.2 })", 2, 1.2 },
    { "draw.light(50, 50, 400, nil, { angle = -1 })", -1, 0.6 },
    { "draw.light(50, 50, 400, nil, { spread = 4, shadows = false })", 0, 4 },
    { "draw.push(vec(50, 50), 1) draw.light(0, 0, 400, nil, { angle = 2, spread = 1 }) draw.pop()", 3, 1 },
    {
      "draw.push(vec(50, 50), 0, vec(-1, 1)) draw.light(0, 0, 400, nil, { angle = 0 }) draw.pop()",
      math.pi,
      0.6,
    },
    { "draw.light(50, 50, 400, nil, { angle = 0, spread = 0 })", 0, 0 },
  } do
    local game, angle, spread = lit("", case[1]), case[2], case[3]
    for turn = -3.1, 3.1, 0.1 do
      local at = MIDDLE + vec.polar(angle + turn, 45)
      local x, y = math.floor(at.x), math.floor(at.y)
      if math.abs(turn) > spread / 2 + 0.02 then kit.pixel(game, x, y, kit.BLACK) end
      if math.abs(turn) < 0.7 * spread / 2 then assert_lit(game, x, y, MIDDLE, 400) end
    end
  end
end)

test("each sort of wall and solid body casts a shadow", function()
  for _, caster in ipairs {
    "world.box { 40, 40, 10, 20, visible = false }",
    "world.box { 42, 44, 6, 12, radius = 4, angle = 0.3, visible = false }",
    "world.wall { vec(45, 40), vec(45, 60), visible = false }",
    "world.wall { vec(45, 60), vec(45, 40), radius = 3, visible = false }",
    "world.wall { vec(45, 40), vec(50, 50), vec(45, 60), closed = true, visible = false }",
    "world.map({ tile = 10, legend = { ['#'] = 'solid' }, '', '', '', '', '    #', '    #' })",
    "world.circle { x = 45, y = 50, radius = 10, color = 'white' }",
    "world.circle { x = 45, y = 50, shape = geom.box(20, 6), angle = math.pi / 2 }",
    "world.circle { x = 45, y = 50, shape = geom.polygon { 0, -10, 8, -10, 2, 0, 8, 10, 0, 10 } }",
  } do
    local game = lit(caster, LAMP)
    for _, y in ipairs { 38, 50, 62 } do
      kit.pixel(game, 80, y, kit.BLACK)
    end
    assert_lit(game, 25, 50, LEFT, 400)
    assert_lit(game, 60, 5, LEFT, 400)
  end
end)

-- The tiles of `rows` are 10 pixels wide and white, so only the light shows them.
local function cave(rows, lamp)
  local map = "world.map { tile = 10, legend = { ['#'] = { 'solid', color = 'white' } }, '%s' }"
  return lit(map:format(table.concat(rows, "', '")), lamp)
end

test("tiles that touch are lit as one mass, however they are merged", function()
  -- Each row is a box of its own. The last cell is alone, behind a gap.
  local rows = { "", "", "     ##", "    ####", "   ##### #", "  ######", " #######", "########" }
  local game = cave(rows, "draw.light(15, 15, 400)")
  for y = 42, 78, 4 do
    for x = 42, 78, 4 do
      assert_lit(game, x, y, vec(15, 15), 400)
    end
  end
  kit.pixel(game, 60, 90, kit.BLACK)
  kit.pixel(game, 95, 48, kit.BLACK)
end)

test("a light within tiles shines out of them, and the next tiles shade it", function()
  local rows = { "", "", "", "#", "##   #", "###  #", "####" }
  for _, at in ipairs { vec(5, 55), vec(15, 50), vec(29, 55) } do
    local game = cave(rows, ("draw.light(%d, %d, 400)"):format(at.x, at.y))
    assert_lit(game, 40, 10, at, 400)
    assert_lit(game, 15, 90, at, 400)
    assert_lit(game, 55, 50, at, 400)
    kit.pixel(game, 75, 50, kit.BLACK)
  end
end)

test("no ray escapes by a corner of a room of tiles", function()
  local rows = { "", "", "  #####", "  #   ##", " ##   #", "  #   #", "  #####" }
  for _, at in ipairs { vec(45, 45), vec(40, 40), vec(50, 40) } do
    local game = cave(rows, ("draw.light(%d, %d, 400)"):format(at.x, at.y))
    for i = 0, 99 do
      for _, outside in ipairs { vec(i, 5), vec(i, 90), vec(2, i), vec(95, i) } do
        kit.pixel(game, outside.x, outside.y, kit.BLACK)
      end
    end
  end
end)

test("what is not solid, or says shadows = false, casts none", function()
  for _, caster in ipairs {
    "world.box { 40, 40, 10, 20, sensor = true }",
    "world.box { 40, 40, 10, 20, shadows = false }",
    "world.bounds(40, 40, 10, 20)",
    "world.circle { x = 45, y = 50, radius = 10, solid = false }",
    "world.circle { x = 45, y = 50, radius = 10, sensor = true }",
    "world.circle { x = 45, y = 50, radius = 10, visible = false }",
    "kind { radius = 10, shadows = false } { x = 45, y = 50 }",
    "world.circle { x = 45, y = 50, radius = 10 }.shadows = false",
  } do
    assert_lit(lit(caster, LAMP), 80, 50, LEFT, 400)
  end
  local game = lit("world.box { 40, 40, 10, 20 }", "draw.light(10, 50, 400, nil, { shadows = false })")
  assert_lit(game, 80, 50, LEFT, 400)
end)

test("without api = 2, shadows is the scene's own field", function()
  local game =
    kit.scene("function scene.init() ball = world.circle { shadows = 3 } box = world.box { 0, 0, 5, 5 } end")
  assert_equal({ game:eval("ball.shadows, box.shadows == nil") }, { 3, true })
end)

test("a caster is lit itself, and does not shade a light that it holds", function()
  assert_lit(lit("world.box { 40, 20, 20, 60, color = 'white' }", LAMP), 50, 50, LEFT, 400)
  local pair = "geom.compound { geom.circle(4), { geom.box(4, 30), pos = vec(10, 0) } }"
  for _, shape in ipairs { "geom.circle(8)", pair } do
    assert_lit(lit("world.circle { x = 10, y = 50, shape = " .. shape .. " }", LAMP), 80, 50, LEFT, 400)
  end
end)

test("a concave shape does not shade its own inside", function()
  local corner = "geom.polygon { 0, 0, 40, 0, 40, 10, 10, 10, 10, 40, 0, 40 }"
  local game = lit(
    "world.circle { x = 50, y = 50, color = 'white', shape = " .. corner .. " }",
    "draw.light(10, 55, 400)"
  )
  for _, at in ipairs { { 54, 54 }, { 70, 54 }, { 54, 75 } } do
    assert_lit(game, at[1], at[2], vec(10, 55), 400)
  end
  kit.pixel(game, 75, 80, kit.BLACK)
end)

test("no pixel is lit twice", function()
  local game = lit(
    "for _ = 1, 8 do world.circle { pos = random.in_rect(0, 0, 100, 100), radius = 3, color = 'white' } end",
    "draw.light(random.in_rect(0, 0, 100, 100), 1e4, '#404040')"
  )
  for _ = 1, 8 do
    game:step()
    for i = 0, 9999 do
      assert(game:pixel(i % 100, i // 100) <= 0x40)
    end
  end
end)

test("a penumbra is as wide as shadows.h says, and rises steadily", function()
  -- The edge is 30 from the light, straight along y = 50.
  for _, softness in ipairs { 4, 16 } do
    local game = lit(
      "world.wall { vec(40, 50), vec(40, -500), visible = false }",
      ("draw.light(10, 50, 1e5, nil, { softness = %d })"):format(softness)
    )
    local function nearness(distance) return softness / (distance + 3 * softness) end
    local width = 85 * math.tan(nearness(30) - nearness(85))
    kit.pixel(game, 95, 49, kit.BLACK)
    kit.pixel(game, 95, math.ceil(50 + 1.1 * width), kit.WHITE, 1)
    assert_near(game:pixel(95, math.floor(50 + width / 2)), 128, 45)
    for y = 50, 70 do
      assert(game:pixel(95, y) >= game:pixel(95, y - 1))
    end
  end
end)

test("no light leaks out of a closed room, wherever the light is in it", function()
  local game = lit(
    "world.wall { vec(30, 30), vec(70, 35), vec(50, 50), vec(68, 70), vec(30, 70), closed = \z
      true, visible = false }",
    "draw.light(random.in_rect(30.01, 33, 18, 36.99), 500, nil, { softness = random.range(0, 60) })"
  )
  for _ = 1, 25 do
    game:step()
    for along = 0, 99, 3 do
      for _, at in ipairs {
        { along, 28 },
        { along, 71 },
        { 28, along },
        { 71, along },
        { along, 98 },
        { 98, along },
      } do
        kit.pixel(game, at[1], at[2], kit.BLACK)
      end
    end
  end
end)

test("lights follow the pen, a body's frame and the camera", function()
  local game = kit.scene([[scene.config { api = 2, background = "white" } world.gravity = vec(0, 0)
    local Lamp = kind { radius = 2 }
    function Lamp:draw() draw.scale(2) draw.light(0, 5, 100) end
    function scene.init()
      Lamp { x = 1000, y = 1010 }
      world.box { 995, 1000, 10, 2, visible = false }
      camera.pos, camera.zoom, camera.angle = vec(1000, 1000), 2, -math.pi / 2
    end]])
  assert_lit(game, 25, 50, LEFT, 400)
  kit.pixel(game, 80, 50, kit.BLACK)
end)

test("a thousand lights each keep their own shadows", function()
  local game = lit(
    "world.box { 40, 40, 10, 20, visible = false }",
    "for _ = 1, 999 do draw.light(90, 10, 20, 'black') end " .. LAMP
  )
  kit.pixel(game, 80, 50, kit.BLACK)
  assert_lit(game, 60, 5, LEFT, 400)
end)

test("shadows move with their walls, and rewind", function()
  local game = lit("world.box { 40, 40, 10, 20, vy = 600, visible = false }", LAMP)
  kit.pixel(game, 80, 70, kit.BLACK)
  game:step(20)
  assert_lit(game, 80, 70, LEFT, 400)
  game:rewind(20)
  kit.pixel(game, 80, 70, kit.BLACK)
end)

test(
  "bad lights are refused",
  function()
    kit.refuses {
      { "draw.light(0, 0, -1)", "the radius" },
      { "draw.light(0, 0, 5, 'red', { shadow = false })", "did you mean 'shadows'" },
      { "draw.ambient()", "the color" },
      { "for _ = 1, 1001 do draw.light(0, 0, 5) end", "1000 lights" },
      { "draw.canvas(5, 5):paint(function() draw.light(0, 0, 5) end)", "cannot be painted on a canvas" },
    }
  end
)
