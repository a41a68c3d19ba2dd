local kit = require "kit"
local BLACK, WHITE, RED, GREEN, BLUE = kit.BLACK, kit.WHITE, kit.RED, kit.GREEN, kit.BLUE

-- The declarations are on line 1, and the result on line 3.
local function glsl(declarations, result)
  return ("%s\nvec4 effect(vec2 uv) {\n  return %s;\n}\n"):format(declarations, result)
end

local function shaded(uniforms, declarations, result)
  local code = ("draw.shader('a.glsl', { %s }) draw.rect(0, 0, 100, 100)"):format(uniforms)
  local dots = kit.png(2, 1, function(x) return x == 0 and RED or BLUE end)
  return kit.drawing(code, { ["a.glsl"] = glsl(declarations, result), ["dots.png"] = dots })
end

test("every kind of uniform arrives", function()
  for _, case in ipairs {
    {
      "a = 0.2, b = 102, c = true",
      "uniform float a; uniform int b; uniform bool c;",
      "a, float(b) / 255.0, c ? 0.6 : 0.0",
    },
    { "a = vec(0.2, 0.4), b = 0.6", "uniform highp vec2 a; /* uniform float z; */ uniform float b;", "a, b" },
    { "a = '#336699'", "uniform vec3 a;", "a" },
    { "a = color.rgb(0, 0.2, 0.4, 0.6)", "uniform vec4 a;", "a.gba" },
    { "a = { 'red', '#336699' }", "uniform vec3 a[2];", "a[1]" },
    { "a = { { 0, 0.2 }, vec(0.4, 0.6) }", "uniform vec2[2] a;", "a[0].y, a[1]" },
    { "b = 0.4, c = 0.6", "uniform float a = max(0.1, 0.2), b, c = 1.0;", "a, b, c" },
    { "", "uniform float a[3] = float[](0.2, 0.4, 0.6);", "a[0], a[1], a[2]" },
  } do
    local game = shaded(case[1], case[2], "vec4(" .. case[3] .. ", 1.0)")
    kit.pixel(game, 50, 50, { 51, 102, 153 })
    assert_equal(game:notes(), {})
  end
  kit.pixel(shaded("a = 'dots.png'", "uniform sampler2D a;", "texture(a, vec2(0.75))"), 50, 50, BLUE)
end)

test("a shader knows its place and the time", function()
  local game = shaded("", "", "vec4(uv.x, scene_pixel.y / scene_size.y, scene_time, 1.0)")
  game:step(11)
  kit.pixel(game, 19, 79, { 255 * 0.195, 255 * 0.795, 51 }, 1)
end)

test("shapes and text keep their outline, and uv spans a whole text", function()
  local files = { ["a.glsl"] = glsl("", "vec4(1.0, uv, 1.0)"), ["block.ttf"] = kit.font(0.5) }
  assert_near(kit.ink(kit.drawing("draw.shader('a.glsl') draw.circle(50, 50, 20)", files)), math.pi * 400, 6)
  local game = kit.drawing("draw.shader('a.glsl') draw.text('AAAAA', 10, 10, { font = 'block.ttf' })", files)
  assert_near(kit.ink(game), 1000, 5)
  kit.pixel(game, 44, 14, { 255, 255 * 34.5 / 50, 255 * 4.5 / 20 }, 1)
end)

test("text under a shader takes nothing from the glyphs beside it in the atlas", function()
  local files = { ["a.glsl"] = glsl("", "source(uv)"), ["block.ttf"] = kit.font(1) }
  local code = [[
    if scene.tick == 1 then
      for size = 350, 381 do draw.text("A", 0, 0, { font = "block.ttf", size = size }) end
    else
      draw.shader(scene.tick == 2 and "a.glsl")
      draw.push(vec(10, 10), 0.3)
      draw.text("A", 0, 0, { font = "block.ttf", size = 20 })
    end]]
  local game, areas = kit.drawing(code, files), {}
  game:pixel(0, 0)
  for i = 1, 2 do
    game:step()
    areas[i] = kit.ink(game)
  end
  assert_near(areas[1], areas[2], 0.1)
end)

local BODIES = [[
  local Ember = kind { shader = "a.glsl", heat = 0.2, radius = 10 }
  function scene.init()
    Ember { pos = vec(20, 50) }
    Ember { pos = vec(50, 50), heat = 1, radius = 15 }
    plain = Ember { pos = vec(80, 50), shader = false, color = "blue" }
  end]]
local EMBER = glsl("uniform float heat, radius;", "vec4(heat, radius / 255.0, 0.0, 1.0)")

test("a body's uniforms are its fields, which follow edits", function()
  local game = kit.scene(BODIES, { ["a.glsl"] = EMBER })
  kit.pixel(game, 20, 50, { 51, 10, 0 })
  kit.pixel(game, 50, 50, { 255, 15, 0 })
  kit.pixel(game, 80, 50, BLUE)
  game:edit("main.lua", "0.2", "0.4")
  kit.pixel(game, 20, 50, { 102, 10, 0 })
end)

test("looking at a game does not change it", function()
  local code = BODIES .. " function scene.update() particles.emit(plain) mark = tostring({}) end"
  local files = { ["a.glsl"] = glsl("uniform vec2 pos;", "vec4(pos, 0.0, 1.0)") }
  local watched, unwatched = kit.scene(code, files), kit.scene(code, files)
  for _ = 1, 5 do
    watched:pixel(0, 0)
    watched:step()
  end
  unwatched:step(5)
  assert_equal(watched:hash(), unwatched:hash())
end)

test("a compile error names the user's line, and the last good shader stays", function()
  local game = kit.scene(BODIES, { ["a.glsl"] = EMBER })
  kit.pixel(game, 50, 50, { 255, 15, 0 })
  game:step()
  for _, ending in ipairs { "\n", "\r\n", "\r", "\n" } do
    game:write("a.glsl", "\u{FEFF}" .. EMBER:gsub("0.0", "oops", 1):gsub("\n", ending))
    kit.pixel(game, 50, 50, { 255, 15, 0 })
    kit.has_note(game, "a.glsl:3: ")
  end
  game:write("a.glsl", EMBER:sub(1, 12))
  kit.has_note(game, "a.glsl must define 'vec4 effect(vec2 uv)'; the old one stays")
  kit.pixel(game, 50, 50, { 255, 15, 0 })
  game:step()
  game:write("a.glsl", glsl("", "vec4(1.0)"))
  game:step()
  kit.pixel(game, 50, 50, WHITE)
  game:rewind(3)
  kit.pixel(game, 50, 50, { 255, 15, 0 })
end)

test("a shader that has never compiled is left out", function()
  local game =
    kit.drawing("draw.shader('new.glsl') draw.rect(0, 0, 9, 9)", { ["new.glsl"] = glsl("", "oops") })
  kit.pixel(game, 5, 5, WHITE)
  kit.has_note(game, "new.glsl:3: ")
end)

test("a misspelt or unsuitable uniform gets a note", function()
  kit.has_note(
    shaded("haet = 1", "uniform float heat;", "vec4(heat)"),
    "main.lua:1: a.glsl has no uniform 'haet'; did you mean 'heat'?"
  )
  for _, case in ipairs { { "a = 1", "vec2" }, { "a = vec(1, 1)", "float" } } do
    local game = shaded(case[1], ("uniform %s a;"):format(case[2]), "vec4(vec2(a), 0.0, 1.0)")
    game:pixel(0, 0)
    kit.has_note(game, "the uniform 'a' does not fit its type")
  end
end)

test("effects run in order, and cover the HUD only when called from it", function()
  local game = kit.scene(
    [[function scene.draw()
      draw.rect(0, 0, 50, 10, "red")
      draw.effect("turn.glsl")
      draw.effect("mirror.glsl")
    end
    function scene.hud()
      draw.rect(0, 90, 50, 10, "red")
      if scene.tick > 1 then draw.effect("turn.glsl") end
    end]],
    {
      ["turn.glsl"] = glsl("", "source(uv).brga"),
      ["mirror.glsl"] = glsl("", "source(vec2(1.0 - uv.x, uv.y))"),
    }
  )
  kit.pixel(game, 75, 5, GREEN)
  kit.pixel(game, 25, 95, RED)
  game:step()
  kit.pixel(game, 75, 5, BLUE)
  kit.pixel(game, 25, 95, GREEN)
end)

test("effects see a bare background in the first frame of a new size", function()
  local code = [[scene.config { background = "red", width = 77 }
    function scene.draw() for _ = 1, 2 do draw.effect("turn.glsl") end end]]
  kit.pixel(kit.scene(code, { ["turn.glsl"] = glsl("", "source(uv).brga") }), 50, 50, BLUE)
end)

test("bloom spreads what is bright evenly, and leaves the rest", function()
  local game = kit.drawing("draw.circle(50, 50, 6) draw.bloom()")
  assert(game:pixel(58, 50) > game:pixel(64, 50) and game:pixel(64, 50) > 0)
  kit.pixel(game, 41, 49, { game:pixel(58, 50) }, 1)
  kit.pixel(game, 50, 50, WHITE)
  game = kit.drawing("draw.circle(50, 50, 6, 'gray') draw.bloom { threshold = 0.6 }")
  kit.pixel(game, 58, 50, BLACK)
  kit.pixel(game, 50, 50, { 128, 128, 128 })
end)

test(
  "unusable shaders and values are errors",
  function()
    kit.refuses({
      { "draw.shader('gone.glsl')", "gone.glsl" },
      { "world.circle { shader = 'empty.glsl' }", "empty.glsl must define" },
      { "draw.effect('long.glsl')", "long.glsl is too long" },
      { "draw.effect('versioned.glsl')", "versioned.glsl must leave out its #version line" },
      { "draw.effect('wide.glsl')", "wide.glsl is UTF-16" },
      { "draw.shader('a.glsl', { heat = print })", "heat must be a number" },
      { "draw.shader('a.glsl', { heat = 0 / 0 })", "NaN" },
      { "local t = {} t[1] = t draw.shader('a.glsl', { heat = t })", "heat must be" },
      { "draw.shader('a.glsl', { heat = { ('x'):rep(257):byte(1, -1) } })", "more than the 256" },
      { "for _ = 1, 9 do draw.bloom() end", "limited to 8 effects" },
    }, {
      ["a.glsl"] = EMBER,
      ["empty.glsl"] = "",
      ["versioned.glsl"] = "#version 330\n" .. EMBER,
      ["long.glsl"] = (" "):rep(300000),
      ["wide.glsl"] = "\xFF\xFEv\0",
    })
  end
)
