-- The looks of shapes and joints.
local kit = require "kit"
local BLACK, WHITE, RED, GREEN, BLUE = kit.BLACK, kit.WHITE, kit.RED, kit.GREEN, kit.BLUE
local pi = math.pi

local FRAME = [[geom.compound {
  { geom.box(70, 10), pos = vec(0, -30) }, { geom.box(70, 10), pos = vec(0, 30) },
  { geom.box(10, 50), pos = vec(-30, 0) }, { geom.box(70, 10), pos = vec(30, 0), angle = math.pi / 2 } }]]
local CROSS = "geom.compound { geom.box(70, 20), geom.box(20, 70) }"
local ELL = "geom.polygon { -30, -30, -10, -30, -10, 10, 30, 10, 30, 30, -30, 30 }"

local function bodies(code, files) return kit.scene("function scene.init() " .. code .. " end", files) end

-- Black on white shows the coverage alone, without the rim. Gives its sum, and its greatest value.
local function coverage(code)
  local game = kit.drawing("draw.rect(0, 0, 100, 100) " .. code)
  local sum, most = 0, 0
  for y = 0, 99 do
    for x = 0, 99 do
      local share = 1 - game:pixel(x, y) / 255
      sum, most = sum + share, math.max(most, share)
    end
  end
  return sum, most
end

test("a translucent shape covers its area once, at any angle and mirrored", function()
  local lens = 2 * 400 * math.acos(0.5) - 10 * math.sqrt(1200)
  local shapes = {
    { "geom.box(60, 30)", 1800 },
    { "geom.box(60, 40, { radius = 10 })", 2400 - (4 - pi) * 100 },
    { "geom.capsule(40, 15)", 1200 + pi * 225 },
    { "geom.polygon { 0, -40, 30, 20, -30, 20 }", 1800 },
    { ELL, 2000 },
    { CROSS, 2400 },
    { FRAME, 4900 - 2500 },
    { "geom.compound { geom.box(40, 40), geom.box(40, 40), geom.circle(5) }", 1600 },
    {
      "geom.compound { { geom.circle(20), pos = vec(-10, 0) }, { geom.circle(20), pos = vec(10, 0) } }",
      800 * pi - lens,
    },
    {
      "geom.compound { { geom.box(30, 30), pos = vec(-15, -15) }, { geom.box(30, 30), pos = vec(15, 15) } }",
      1800,
    },
  }
  for i, shape in ipairs(shapes) do
    local pen = ("draw.push(50, 50, %g, vec(%d, 1))"):format(0.37 * i, i % 2 * 2 - 1)
    local area, most = coverage(("%s draw.shape(%s, '#00000080')"):format(pen, shape[1]))
    assert_near(area / (128 / 255), shape[2], shape[2] * 0.008, shape[1])
    assert_near(most, 128 / 255, 0.01, shape[1])
  end
end)

test("a stretched shape keeps its proportions, and an outline follows the whole edge", function()
  assert_near(
    coverage("draw.push(50, 50, 0, vec(2, 0.5)) draw.shape(geom.capsule(10, 15), 'black')"),
    300 + pi * 225,
    8
  )
  local area = coverage("draw.shape(" .. CROSS .. ", 'black', { pos = vec(50, 50), outline = 2 })")
  assert_near(area, 280 * 2, 6)
end)

test("a disc stays round among many small parts", function()
  local parts = "{ geom.circle(45) } for i = 2, 250 do parts[i] = { geom.box(2, 2), pos = vec(i % 9, 0) } end"
  local area =
    coverage("local parts = " .. parts .. " draw.shape(geom.compound(parts), 'black', { pos = vec(50, 50) })")
  assert_near(area, pi * 45 ^ 2, 20)
end)

test("a lattice with too many holes for one silhouette is still drawn", function()
  local game = kit.drawing [[
    local bars = {}
    for i = 0, 127 do
      bars[2 * i + 1] = { geom.box(2600, 8), pos = vec(1280, 20 * i) }
      bars[2 * i + 2] = { geom.box(8, 2600), pos = vec(20 * i, 1280) }
    end
    draw.shape(geom.compound(bars), "red")]]
  kit.pixel(game, 50, 40, RED)
  kit.pixel(game, 40, 50, RED)
  kit.pixel(game, 50, 50, BLACK)
end)

test("the rim parts two boxes, but not two parts of one body", function()
  local game = bodies [[
    local half = geom.box(30, 30)
    for x = 35, 65, 30 do world.circle { shape = half, x = x, y = 25, color = "white", fixed = true } end
    local both = geom.compound { { half, pos = vec(-15, 0) }, { half, pos = vec(15, 0) } }
    world.circle { shape = both, x = 50, y = 75, color = "white" }]]
  for x = 49, 50 do
    kit.pixel(game, x, 25, { 178, 178, 178 }, 2)
    kit.pixel(game, x, 75, WHITE)
  end
  kit.pixel(game, 35, 25, WHITE)
  kit.pixel(game, 20, 75, { 178, 178, 178 }, 2)
  kit.pixel(game, 19, 75, BLACK)
end)

test("a body, its own draw and draw.shape agree, about an origin that is not its centre", function()
  local fields = "shape = " .. ELL .. ", x = 45, y = 52, angle = 2, color = 'white'"
  local area, center = kit.ink(bodies("world.circle { " .. fields .. " }"))
  assert_near(center, vec(45, 52) + vec(-8, 8):rotated(2), 0.2)
  for _, game in ipairs {
    bodies("world.circle { " .. fields .. ", draw = function(self) draw.shape(self.shape, self.color) end }"),
    kit.drawing("draw.shape(" .. ELL .. ", nil, { pos = vec(45, 52), angle = 2 })"),
  } do
    assert_near({ kit.ink(game) }, { area, center }, 0.1)
  end
end)

test("a sprite is stretched over the shape's bounding box, and a shader's uv spans it", function()
  local files = {
    ["halves.png"] = kit.png(8, 8, function(x) return x < 4 and RED or BLUE end),
    ["uv.glsl"] = "vec4 effect(vec2 uv) { return vec4(uv, 0.0, 1.0); }",
  }
  local body = "world.circle { shape = geom.polygon { 0, 0, 80, 0, 0, 20 }, x = 10, y = 40, %s }"
  local game = bodies(body:format("sprite = 'halves.png'"), files)
  for _, case in ipairs {
    { 11, 41, RED },
    { 88, 58, BLUE },
    { 8, 50, BLACK },
    { 91, 50, BLACK },
    { 50, 38, BLACK },
    { 50, 61, BLACK },
  } do
    kit.pixel(game, table.unpack(case))
  end

  game = bodies(body:format("shader = 'uv.glsl'"), files)
  kit.pixel(game, 29, 49, { 255 * 19.5 / 80, 255 * 9.5 / 20, 0 }, 2)
  kit.pixel(game, 80, 55, BLACK)
end)

test("z, visible and glow apply to shapes", function()
  local game = bodies [[
    local Bar = kind { shape = geom.box(60, 8), solid = false, x = 50, y = 20 }
    Bar { color = "red", z = 1 }
    Bar { color = "blue" }
    Bar { color = "lime", z = 2, visible = false }
    Bar { color = "white", y = 70, glow = 1 }]]
  kit.pixel(game, 50, 20, RED)
  assert(game:pixel(50, 77) > 40)
  assert_near(game:pixel(50, 77), game:pixel(70, 77), 2, "the glow is level along the bar")
end)

test("pins lie over their bodies, and a rope runs between its anchors", function()
  local game = bodies [[
    local Slab = kind { shape = geom.box(40, 40), color = "blue" }
    world.hinge { a = vec(20, 20), b = Slab { x = 25, y = 25 }, color = "red" }
    world.weld { a = vec(70, 20), b = Slab { x = 75, y = 25 }, color = "lime" }
    world.rope { a = vec(95, 85), b = Slab { x = 25, y = 75 }, at_b = vec(35, 85), color = "white" }]]
  kit.pixel(game, 20, 20, RED)
  kit.pixel(game, 70, 20, GREEN)
  kit.pixel(game, 34, 84, WHITE)
  kit.pixel(game, 55, 85, WHITE)
  kit.pixel(game, 25, 75, BLUE)
end)

test(
  "draw.shape refuses what is no shape, and options that it lacks",
  function()
    kit.refuses {
      { "draw.shape({ 0, 0, 9, 0, 0, 9 })", "the shape" },
      { "draw.shape(geom.box(5, 5), 'red', { position = vec(1, 1) })", "position" },
      { "draw.shape(geom.box(5, 5), 'red', { angle = 0 / 0 })", "angle" },
    }
  end
)
