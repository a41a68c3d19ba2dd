-- Aseprite's files, as its specification describes them.
local support = require "support"
local kit, aseprite, chunk, layer, cel =
  support.kit, support.aseprite, support.chunk, support.ase_layer, support.ase_cel

local function tag(first, last, direction, name, repeats)
  return string.pack("<I2I2BI2xxxxxxxxxxs2", first, last, direction, repeats or 0, name)
end
local TAGS = tag(1, 2, 0, "run") .. tag(0, 2, 2, "sway") .. tag(0, 2, 1, "back")
TAGS = TAGS .. tag(2, 3, 0, "twice", 2) .. tag(0, 2, 2, "there", 1) .. tag(2, 3, 2, "and back", 2)
local LINK_TO_FIRST = chunk(0x2005, "I2i2i2BI2i2xxxxxI2", 0, 0, 0, 255, 1, 0, 0)

local HERO = aseprite(4, 4, {
  {
    layer("body"),
    layer("hat", { hidden = true }),
    chunk(0x2018, "I2xxxxxxxxc" .. #TAGS, 6, TAGS),
    cel(0, kit.RED, 4),
    cel(1, kit.WHITE, 4),
  },
  { cel(0, kit.GREEN, 4), duration = 200 },
  { cel(0, kit.BLUE, 4), duration = 50 },
  { LINK_TO_FIRST },
})

local function show(file, options)
  return kit.scene(
    ([[sprite = assets.sprite("a.aseprite", { %s })
    function scene.draw() draw.image(sprite, 50, 50, { scale = 10 }) end]]):format(options or ""),
    { ["a.aseprite"] = file }
  )
end

-- The colour's initial at each twentieth of a second.
local function film(options)
  local game, initials = show(HERO, options), ""
  for _ = 1, 12 do
    local red, green = game:pixel(50, 50)
    initials = initials .. (red > 0 and "r" or green > 0 and "g" or "b")
    game:step(3)
  end
  return initials
end

test("frames play for their durations, by tag and direction", function()
  assert_equal(film(), "rrggggbrrrrg")
  assert_equal(film('tag = "run"'), "ggggbggggbgg")
  assert_equal(film('tag = "run", loop = false'), "ggggbbbbbbbb")
  assert_equal(film('tag = "sway"'), "rrggggbggggr")
  assert_equal(film('tag = "back"'), "bggggrrbgggg")
  assert_equal(film('tag = "run", fps = 10'), "ggbbggbbggbb")
  assert_equal(film("frames = { 3, 4 }"), "brrbrrbrrbrr")
  assert_equal(film("frame = 3"), "bbbbbbbbbbbb")
  assert_near(
    show(HERO, 'tag = "sway"'):eval("{ sprite.width, sprite.count, sprite.duration }"),
    { 4, 4, 0.55 },
    1e-9
  )
end)

test("a tag's repeats run out, and each way of a ping-pong is one", function()
  assert_equal(film('tag = "twice"'), "brrbrrrrrrrr")
  assert_equal(film('tag = "there"'), "rrggggbbbbbb")
  assert_equal(film('tag = "and back"'), "brrbbbbbbbbb")
end)

test("layers can be chosen, even hidden ones", function()
  kit.pixel(show(HERO, 'layers = { "body", "hat" }'), 50, 50, kit.WHITE)
  kit.pixel(show(HERO, 'layers = "hat", frame = 2'), 50, 50, kit.BLACK)
  assert_error(function() show(HERO, 'layers = "hut"') end, "did you mean 'hat'")
  assert_error(function() show(HERO, 'tag = "runn"') end, "did you mean 'run'")
end)

test("blend modes, opacity, z-index and groups", function()
  local BACK, TOP = { 200, 100, 50 }, { 51, 102, 255 }
  local function blended(options, z_index)
    return aseprite(4, 4, { { layer("a"), layer("b", options), cel(0, BACK, 4), cel(1, TOP, 4, z_index) } })
  end
  -- Multiply, screen, darken, difference, addition, and luminosity, which lowers 124.5 to 103.5.
  for mode, expected in pairs {
    [1] = { 40, 40, 50 },
    [2] = { 211, 162, 255 },
    [4] = { 51, 100, 50 },
    [10] = { 149, 2, 205 },
    [16] = { 251, 202, 255 },
    [15] = { 179, 79, 29 },
  } do
    kit.pixel(show(blended { mode = mode }), 50, 50, expected)
  end
  kit.pixel(show(blended { opacity = 51 }), 50, 50, { 170, 100, 91 }, 1)
  kit.pixel(show(blended({}, -1)), 50, 50, BACK)

  local function grouped(options, flags)
    options.type = 1
    return aseprite(4, 4, {
      {
        layer("g", options),
        layer("a", { level = 1 }),
        layer("b", { level = 1 }),
        cel(1, kit.RED, 4),
        cel(2, kit.BLUE, 4),
      },
    }, flags)
  end
  kit.pixel(show(grouped { hidden = true }), 50, 50, kit.BLACK)
  kit.pixel(show(grouped { opacity = 0 }), 50, 50, kit.BLUE)
  kit.pixel(show(grouped({ opacity = 51 }, 3)), 50, 50, { 0, 0, 51 })
end)

test("no z-index takes a cel behind the background", function()
  local frame = { layer("a", { background = true }), layer("b"), cel(0, kit.RED, 4), cel(1, kit.BLUE, 4, -5) }
  kit.pixel(show(aseprite(4, 4, { frame })), 50, 50, kit.BLUE)
end)

test("a linked cel has its own place and opacity, and a cel may be empty", function()
  local file = aseprite(4, 4, {
    { layer("a"), cel(0, kit.RED, 4) },
    { chunk(0x2005, "I2i2i2BI2i2xxxxxI2", 0, 2, 0, 51, 1, 0, 0) },
    { chunk(0x2005, "I2i2i2BI2i2xxxxxI2I2", 0, 0, 0, 255, 2, 0, 0, 0) },
  })
  local game = show(file, "frame = 2, pixel_art = true")
  kit.pixel(game, 45, 50, kit.BLACK)
  kit.pixel(game, 55, 50, { 51, 0, 0 })
  kit.pixel(show(file, "frame = 3"), 50, 50, kit.BLACK)
end)

test("indexed and grey pixels, with either sort of palette", function()
  local function shown(depth, palette, pixel)
    local one = chunk(0x2005, "I2i2i2BI2i2xxxxxI2I2c" .. #pixel, 0, 0, 0, 255, 0, 0, 1, 1, pixel)
    local file = aseprite(1, 1, { { palette, layer("a"), one } })
    return show(file:sub(1, 12) .. string.pack("<I2", depth) .. file:sub(15), "pixel_art = true")
  end
  local OLD = chunk(0x0004, "I2BBBBBBBB", 1, 0, 2, 9, 9, 9, 10, 20, 30)
  local NEW = chunk(0x2019, "I4I4I4xxxxxxxxI2BBBBs2", 2, 1, 1, 1, 255, 0, 0, 51, "rose")
  kit.pixel(shown(8, OLD, "\1"), 50, 50, { 10, 20, 30 })
  kit.pixel(shown(8, OLD, "\0"), 50, 50, kit.BLACK)
  kit.pixel(shown(8, NEW, "\1"), 50, 50, { 51, 0, 0 })
  kit.pixel(shown(16, OLD, "\80\255"), 50, 50, { 80, 80, 80 })
end)

test("a tilemap layer, with a flip", function()
  local tiles = kit.zlib(("\0"):rep(16) .. "\255\0\0\255" .. ("\0\0\255\255"):rep(3))
  local cells = kit.zlib(string.pack("<I4I4I4I4", 1, 1 | 1 << 31, 0, 0))
  local game = show(
    aseprite(4, 4, {
      {
        chunk(0x2023, "I4I4I4I2I2i2c14s2s4", 0, 2, 2, 2, 2, 1, "", "tiles", tiles),
        layer("map", { type = 2 }),
        chunk(
          0x2005,
          "I2i2i2BI2i2xxxxxI2I2I2I4I4I4I4c10c" .. #cells,
          0,
          0,
          0,
          255,
          3,
          0,
          2,
          2,
          32,
          0x1FFFFFFF,
          1 << 31,
          1 << 30,
          1 << 29,
          "",
          cells
        ),
      },
    }),
    "pixel_art = true"
  )
  for x, expected in pairs { [35] = kit.RED, [45] = kit.BLUE, [55] = kit.BLUE, [65] = kit.RED } do
    kit.pixel(game, x, 35, expected)
  end
  kit.pixel(game, 35, 55, kit.BLACK)
end)

test("a tileset is the first frame, and a file that is cut short leaves the old one", function()
  local level = support
    .tmx(support.layer("4,0,0,0"))
    :gsub("sheet.png", "a.aseprite")
    :gsub('tilewidth="10" tileheight="10"><', 'tilewidth="2" tileheight="2"><')
  local game = support.show(level, "", { ["a.aseprite"] = HERO })
  for size = 1, #HERO - 1, 7 do
    game:write("a.aseprite", HERO:sub(1, size))
    kit.has_note(game, "the old map stays")
  end
  game:step()
  kit.pixel(game, 1, 9, kit.RED)
  assert_error(function() show(aseprite(5000, 5000, { {}, {} })) end, "together they must fit in 8192x8192")
end)
