local kit = require "kit"
local BLACK, WHITE, RED, GREEN, BLUE = kit.BLACK, kit.WHITE, kit.RED, kit.GREEN, kit.BLUE
local pi = math.pi

test("each shape covers its area, about its centre", function()
  local shapes = {
    { "draw.circle(40.3, 60.7, 20)", pi * 400, vec(40.3, 60.7) },
    { "draw.ring(vec(50, 50), 30, 'white', 4)", 2 * pi * 30 * 4 },
    { "draw.line(20, 10, 80, 90, 'white', 6)", 100 * 6 + pi * 9 },
    { "draw.rect(80, 70, -60, -40)", 2400 },
    { "draw.rect(20, 30, 60, 40, nil, { radius = 10 })", 2400 - (4 - pi) * 100 },
    { "draw.rect(20, 30, 60, 40, nil, { outline = 5 })", 2400 - 50 * 30 },
    { "draw.polygon { 10, 10, 90, 10, 70, 50, 90, 90, 10, 90, 30, 50 }", 6400 - 2 * 800 },
    { "draw.polygon({ 20, 20, 80, 20, 80, 80, 20, 80 }, nil, { outline = 4 })", 240 * 4 - (4 - pi) * 4 },
    { "draw.path({ vec(20, 50), vec(50, 50), vec(80, 50) }, nil, 4)", 60 * 4 + pi * 4 },
    { "draw.arc(50, 50, 15, 0, math.pi, nil, 30)", pi * 450, vec(50, 50 + 40 / pi) },
    { "draw.scale(2, 0.5) draw.circle(25, 100, 20)", pi * 400 },
    -- A smoothstep from the rim, half a pixel out, to the centre holds 0.3 of the disc.
    { "draw.glow(50, 50, 39.5)", 0.3 * pi * 1600 },
    { "draw.push(50, 50, 1, vec(1, 0.5)) draw.glow(0, 0, 39.5)", 0.3 * pi * 800 },
  }
  for _, shape in ipairs(shapes) do
    local area, center = kit.ink(kit.drawing(shape[1]))
    assert_near(area, shape[2], shape[2] * 0.005, shape[1])
    assert_near(center, shape[3] or vec(50, 50), 0.1, shape[1])
  end
end)

test("a gradient is linear, and fades out without darkening", function()
  local game = kit.drawing [[
    draw.gradient(0, 0, 50, 100, "red", "blue")
    draw.rect(50, 0, 50, 100)
    draw.gradient(50, 0, 50, 100, "white", "transparent")]]
  for y = 0, 99, 11 do
    local share = (y + 0.5) / 100
    kit.pixel(game, 25, y, { 255 * (1 - share), 0, 255 * share }, 2)
    kit.pixel(game, 75, y, WHITE, 1)
  end
end)

test("transforms nest, and pop restores the whole pen", function()
  local game = kit.drawing [[
    draw.push(50, 50, math.pi / 2, 2)
    draw.translate(10, 0)
    draw.blend("add")
    draw.clip(0, 60, 100, 40)
    draw.rect(-2, -2, 4, 4, "red")
    draw.pop()
    draw.rect(0, 0, 9, 9, "blue")
    draw.rect(0, 0, 9, 9, "lime")]]
  kit.pixel(game, 46, 66, RED)
  kit.pixel(game, 53, 73, RED)
  kit.pixel(game, 54, 73, BLACK)
  kit.pixel(game, 4, 4, GREEN)
end)

test("blend modes follow their formulas", function()
  local game = kit.drawing [[
    draw.rect(0, 0, 100, 100, "#c86432")
    for i, mode in ipairs { "alpha", "add", "multiply" } do
      draw.blend(mode)
      draw.rect(i * 10, 0, 10, 10, "#ff803380")
    end]]
  local a = 128 / 255
  kit.pixel(game, 15, 5, { 200 + 55 * a, 100 + 28 * a, 50 + a }, 1)
  kit.pixel(game, 25, 5, { 255, 100 + 128 * a, 50 + 51 * a }, 1)
  kit.pixel(game, 35, 5, { 200, 100 * (1 - a + a * 128 / 255), 50 * (1 - a + a * 0.2) }, 1)
end)

test("things are shown by plane, then z, then as drawn", function()
  local game = kit.scene [[
    function scene.init() world.circle { pos = vec(50, 50), radius = 45, color = "blue", z = 5 } end
    function scene.backdrop() draw.z(99) draw.rect(20, 45, 10, 10, "red") end
    function scene.update() draw.rect(30, 45, 10, 10, "red") end
    function scene.draw()
      draw.z(1) draw.rect(40, 45, 10, 10, "lime")
      draw.z() draw.rect(40, 45, 10, 10, "red")
      draw.plane("bodies")
      draw.z(4) draw.rect(50, 45, 10, 10, "red")
      draw.z(6) draw.rect(60, 45, 10, 10, "lime")
    end]]
  for i, expected in ipairs { BLUE, RED, GREEN, BLUE, GREEN } do
    kit.pixel(game, 15 + 10 * i, 50, expected)
  end
end)

test("the camera moves the world, and not the sky, the HUD or a clip", function()
  local game = kit.scene [[
    camera.pos, camera.zoom = vec(1000, 0), 4
    function scene.draw()
      draw.clip(0, 0, 55, 100)
      draw.clip(45, 0, 100, 100)
      draw.circle(1000, 0, 5, "red")
      draw.clip()
      draw.translate(500, 0)
      draw.plane("hud")
      draw.rect(0, 0, 10, 10, "lime")
      draw.plane("sky")
      draw.rect(0, 60, 50, 10, "blue")
    end]]
  for x, expected in pairs { [44] = BLUE, [45] = RED, [54] = RED, [55] = BLACK } do
    kit.pixel(game, x, 65, expected)
  end
  kit.pixel(game, 9, 9, GREEN)
end)

test("a body draws in its own frame, until draw.origin", function()
  local game = kit.scene [[
    local Dial = kind { angle = math.pi / 2 }
    function Dial:draw()
      draw.circle(20, 0, 4, "red")
      draw.origin()
      draw.circle(20, 10, 4, "lime")
    end
    function scene.init() Dial { pos = vec(50, 50) } end]]
  kit.pixel(game, 50, 70, RED)
  kit.pixel(game, 20, 10, GREEN)
  kit.pixel(game, 50, 50, BLACK)
end)

test("a trail lies behind its body, and a teleport breaks it", function()
  local game = kit.scene [[
    function scene.init()
      ball = world.circle { pos = vec(10, 50), vel = vec(120, 0), radius = 6, trail = 0.25, color = "white" }
    end]]
  game:step(29)
  assert(game:pixel(60, 50) > game:pixel(50, 50) and game:pixel(50, 50) > 0)
  kit.pixel(game, 38, 50, BLACK)
  game:eval("ball:teleport(vec(20, 20))")
  game:step()
  kit.pixel(game, 60, 50, BLACK)
end)

test(
  "bad arguments are errors at the caller's line",
  function()
    kit.refuses {
      { "draw.circle(0 / 0, 1, 1)", "NaN" },
      { "draw.glow(1, 1, -1)", "the radius" },
      { "draw.gradient(0, 0, 1, 1, 'red')", "the bottom color" },
      { "draw.scale(1 / 0)", "infinity" },
      { "draw.blend('ad')", "did you mean 'add'" },
      { "draw.plane('above')", "sky, backdrop, bodies, front, hud" },
      { "draw.pop()", "no draw.push" },
      { "for _ = 1, 65 do draw.push() end", "more than 64 deep" },
      { "draw.polygon { 1, 2, 3 }", "the last point has an x but no y" },
      { "while true do pcall(draw.circle, 1, 1, 1) end", "too much drawing" },
    }
  end
)

test("the world's own looks take nothing from a scene's limit", function()
  local game = kit.scene [[
    local points = {}
    for i = 1, 4000 do points[i] = vec(-9, -9) end
    function scene.init() world.wall { vec(0, 50), vec(100, 50), radius = 5, color = "red" } end
    function scene.draw() for _ = 1, scene.tick == 2 and 1000 or 0 do draw.path(points) end end]]
  game:step()
  kit.pixel(game, 50, 50, RED)
end)

test("polygons that share edges show no seams, in either winding, opaque or not", function()
  for tint, level in pairs { white = 255, ["#ffffff80"] = 128 } do
    local fan = [[local function rim(i) return vec(50, 50) + vec.polar(i * math.pi / 16, 45) end
      for i = 1, 32 do draw.polygon({ vec(50, 50), rim(i + i %% 2), rim(i + 1 - i %% 2) }, %q) end]]
    local game = kit.drawing(fan:format(tint))
    for y = 20, 80 do
      for x = 20, 80 do
        kit.pixel(game, x, y, { level, level, level }, 1)
      end
    end
    assert_near(kit.ink(game) * 255 / level, 16 * 45 ^ 2 * math.sin(math.pi / 16), 10)
  end
end)

test("a concave polygon meets its neighbour with no seam", function()
  local game = kit.drawing [[draw.push(50, 50, 0.3)
    draw.polygon({ -40, -40, 40, -40, 40, 40, 30, 40, 30, -30, -30, -30, -30, 40, -40, 40 }, "#ffffff80")
    draw.polygon({ 30, 40, 30, -30, -30, -30, -30, 40 }, "#ffffff80")]]
  for x = 13, 87 do
    kit.pixel(game, x, 50, { 128, 128, 128 }, 1)
  end
end)

test("a shared edge between two colours is smooth, and hides the background", function()
  local game = kit.drawing [[draw.rect(0, 0, 100, 100, "#0000ff")
    draw.polygon({ 0, 0, 100, 0, 100, 70, 0, 30 }, "#ff0000")
    draw.polygon({ 0, 100, 100, 100, 100, 70, 0, 30 }, "#00ff00")]]
  local mixed = 0
  for x = 10, 89 do
    for y = 25, 75 do
      local red, green, blue = game:pixel(x, y)
      assert_equal(blue, 0)
      if red > 0 and green > 0 then mixed = mixed + 1 end
    end
  end
  assert(mixed >= 70, mixed)
end)
