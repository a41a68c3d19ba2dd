local kit = require "kit"
local BLACK, WHITE, RED, GREEN, BLUE, YELLOW = kit.BLACK, kit.WHITE, kit.RED, kit.GREEN, kit.BLUE, kit.YELLOW
local CELLS = { RED, GREEN, BLUE, YELLOW }

local FILES = {
  ["strip.png"] = kit.png(16, 4, function(x) return CELLS[x // 4 + 1] end),
  ["grid.png"] = kit.png(8, 8, function(x, y) return CELLS[x // 4 + y // 4 * 2 + 1] end),
}

local function has_quarters(game, expected)
  for i, at in ipairs { { 47, 47 }, { 52, 47 }, { 47, 52 }, { 52, 52 } } do
    kit.pixel(game, at[1], at[2], expected[i])
  end
end

test("an image is centred, and can be turned, mirrored and tinted", function()
  for options, expected in pairs {
    [""] = CELLS,
    ["angle = math.pi / 2"] = { BLUE, RED, YELLOW, GREEN },
    ["flip = true"] = { GREEN, RED, YELLOW, BLUE },
    ["scale = vec(1, -1)"] = { BLUE, YELLOW, RED, GREEN },
    ["color = 'cyan'"] = { BLACK, GREEN, BLUE, GREEN },
    ["pivot = vec(0, 1)"] = { BLACK, BLUE, BLACK, BLACK },
    ["frame = { 4, 0, 4, 8 }, scale = 2"] = { GREEN, GREEN, YELLOW, YELLOW },
  } do
    local game = kit.drawing("draw.image('grid.png', 50, 50, { " .. options .. " })", FILES)
    has_quarters(game, expected)
  end
end)

test("an enlarged frame takes nothing from its neighbours", function()
  local game = kit.drawing("draw.image('strip.png', 50, 50, { frame = 2, scale = 25 })", FILES)
  for _, x in ipairs { 0, 1, 50, 98, 99 } do
    kit.pixel(game, x, 50, GREEN)
  end
end)

test("a sheet is cut along its rows, with a margin and spacing", function()
  local sheet = kit.png(12, 8, function(x, y)
    local inside = x > 0 and x < 11 and y > 0 and y < 7 and (x - 1) % 6 < 4 and (y - 1) % 4 < 2
    return inside and CELLS[(x - 1) // 6 + (y - 1) // 4 * 2 + 1] or WHITE
  end)
  local game = kit.scene(
    [[local sheet = assets.sprite("sheet.png", { width = 4, height = 2, margin = 1, spacing = 2 })
    function scene.draw()
      for i = 1, sheet.count do draw.image(sheet, i * 20, 50, { frame = i, scale = 5 }) end
    end]],
    { ["sheet.png"] = sheet }
  )
  assert_equal({ game:eval("sheet.count, sheet.width, sheet.height, sheet.path") }, { 4, 4, 2, "sheet.png" })
  for i, expected in ipairs(CELLS) do
    kit.pixel(game, i * 20 - 10, 45, expected)
    kit.pixel(game, i * 20 + 9, 54, expected)
  end
end)

test("a white sprite with a transparent edge has no dark fringe over white", function()
  local edged = kit.png(8, 8, function(x, y) return x % 7 > 0 and y % 7 > 0 and WHITE or { 0, 0, 0, 0 } end)
  for _, scale in ipairs { 7.3, 1.1, 0.3 } do
    local code = "draw.rect(0, 0, 100, 100) draw.image('a.png', 50.3, 50.6, { angle = 0.3, scale = %g })"
    assert_equal(kit.ink(kit.drawing(code:format(scale), { ["a.png"] = edged })), 10000)
  end
end)

test("a pixel-art sprite stays sharp beside a smooth one", function()
  local game = kit.scene(
    [[local sharp = assets.sprite("grid.png", { pixel_art = true, scale = 5 })
    function scene.draw()
      draw.image(sharp, 25, 50)
      draw.image(sharp:with { pixel_art = false }, 75, 50)
    end]],
    FILES
  )
  kit.pixel(game, 24, 35, RED)
  kit.pixel(game, 25, 35, GREEN)
  kit.pixel(game, 74, 35, { 255 * 0.6, 255 * 0.4, 0 }, 2)
end)

local ANIMATED = [[
  local walk = assets.sprite("strip.png", { frames = { 4, 1, 3 }, fps = 20 })
  local Hero = kind { radius = 20, sprite = walk }
  function scene.init() hero = Hero { pos = scene.center } end]]

test("a body's sprite spans its diameter, tinted only by a colour that it was given", function()
  local game = kit.scene(ANIMATED, FILES)
  kit.pixel(game, 30, 30, YELLOW)
  kit.pixel(game, 69, 69, YELLOW)
  kit.pixel(game, 70, 69, BLACK)
  game:eval("hero.color = 'red'")
  kit.pixel(game, 50, 50, RED)
  game:eval("hero.sprite = nil")
  kit.pixel(game, 31, 31, BLACK)
  kit.pixel(game, 50, 50, RED)
end)

test("an animation keeps its rate, loops and rewinds", function()
  local game = kit.scene(ANIMATED, FILES)
  assert_near(game:eval("walk.duration"), 0.15)
  for tick = 1, 20 do
    kit.pixel(game, 50, 50, ({ YELLOW, RED, BLUE })[tick // 3 % 3 + 1])
    game:step()
  end
  game:rewind(15)
  kit.pixel(game, 50, 50, BLUE)
end)

test("an animation starts over only when its frames change, and can stop on its last", function()
  local game = kit.scene(ANIMATED, FILES)
  game:step(3)
  game:eval("hero.sprite = walk:with { flip = true }")
  kit.pixel(game, 50, 50, RED)
  game:eval("hero.sprite = walk:with { frames = { 2, 3 }, loop = false }")
  kit.pixel(game, 50, 50, GREEN)
  game:step(6)
  kit.pixel(game, 50, 50, BLUE)
end)

test("draw.image plays by the scene's time, or by its own", function()
  local code = [[
    local all = assets.sprite("strip.png", { fps = 60 })
    draw.image(all, 20, 50)
    draw.image(all, 80, 50, { time = -1 / 60 })]]
  local game = kit.drawing(code, FILES)
  kit.pixel(game, 20, 50, GREEN)
  kit.pixel(game, 80, 50, YELLOW)
end)

test("sprites are values, which outlive a collection", function()
  local game = kit.scene(ANIMATED, FILES)
  assert(game:eval("hero.sprite == walk and walk == walk:with {} and walk ~= walk:with { fps = 1 }"))
  game:eval("hero.sprite = assets.sprite('strip' .. '.png', { frames = { 2 } }):with {} collectgarbage()")
  game:step()
  kit.pixel(game, 50, 50, GREEN)
end)

test("a new image appears, a half-written one leaves the old, and the past keeps its own", function()
  local game = kit.scene(ANIMATED, FILES)
  local white = kit.plain_png(4, 4, WHITE)
  for _, broken in ipairs { white:sub(1, 60), "" } do
    game:write("strip.png", broken)
    kit.has_note(game, "strip.png is")
    kit.pixel(game, 50, 50, YELLOW)
  end
  game:step()
  game:write("strip.png", kit.plain_png(16, 4, WHITE))
  game:step()
  kit.pixel(game, 50, 50, WHITE)
  game:rewind(2)
  kit.pixel(game, 50, 50, YELLOW)
end)

test("live bodies follow an edit of their kind's sprite", function()
  local game = kit.scene(ANIMATED, FILES)
  game:edit("main.lua", "{ 4, 1, 3 }", "{ 2 }")
  kit.pixel(game, 50, 50, GREEN)
end)

test("a recording carries its images", function()
  local game, path = kit.scene(ANIMATED, FILES), os.tmpname()
  game:write("strip.png", kit.plain_png(16, 4, WHITE))
  game:step()
  game:record(path)
  local again = replay(path)
  os.remove(path)
  kit.pixel(again, 50, 50, YELLOW)
  again:play()
  kit.pixel(again, 50, 50, WHITE)
end)

test("missing, damaged and oversized images are named", function()
  local whole = FILES["grid.png"]
  kit.refuses({
    { "draw.image('gone.png', 0, 0)", "gone.png" },
    { "draw.image('cut.png', 0, 0)", "cut.png is a damaged or incomplete PNG" },
    { "draw.image('text.png', 0, 0)", "text.png is not a PNG or JPEG" },
    { "draw.image('vast.png', 0, 0)", "vast.png is 100000x8 pixels" },
    { "world.circle { sprite = 'gone.png' }", "gone.png" },
    { "kind { sprite = 7 }", "sprite must be the path of an image, or a sprite" },
    { "draw.image('grid.png', 0, 0, { frame = 2 })", "grid.png has no frame 2" },
    { "draw.image('grid.png', 0, 0, { frame = { 4, 4, 5, 4 } })", "reaches outside grid.png" },
    { "assets.sprite('grid.png', { width = 4, frames = { 0, 1 } })", "it has frames 1 to 4" },
    { "assets.sprite('grid.png', { width = 9 })", "grid.png is 8x8 pixels" },
    { "assets.sprite('grid.png').width = 1", "cannot be changed" },
  }, {
    ["grid.png"] = whole,
    ["cut.png"] = whole:sub(1, 100),
    ["text.png"] = "hello",
    ["vast.png"] = whole:sub(1, 16) .. string.pack(">I4", 100000) .. whole:sub(21),
  })
end)

test("pixel art that keeps pace with the camera holds its place, and the scenery never steps back", function()
  local follows = {
    "camera.follow(hero)",
    "camera.follow(hero, { lag = 0 })",
    "function scene.update() camera.pos = hero.pos + vec(3.3, 0) end",
  }
  local files = { ["dot.png"] = kit.plain_png(5, 5, kit.RED), ["post.png"] = kit.plain_png(2, 2, kit.GREEN) }
  for i, follow in ipairs(follows) do
    local game = kit.scene(
      ([[scene.config { pixel_art = true }
      function scene.init()
        hero = world.circle { x = 0.3, radius = 2.5, vx = %d, sprite = "dot.png" } %s
      end
      function scene.draw() draw.image("post.png", hero.vx * 3.5 + 0.4, 20) end]]):format(
        17 + 24 * i,
        follow
      ),
      files
    )
    local function find(channel, y)
      for x = 0, 99 do
        if select(channel, game:pixel(x, y)) > 128 then return x end
      end
    end
    game:step(200)
    local place, post = assert(find(1, 50)), find(2, 70)
    for _ = 1, 12 do
      game:step()
      assert_equal(find(1, 50), place, follow)
      assert(find(2, 70) <= post)
      post = find(2, 70)
    end
  end
end)

test("a shrunken frame shows none of its neighbours, and is the average of its own texels", function()
  -- The middle frame is a fine green check, between red ones.
  local sheet = kit.png(138, 46, function(x, y)
    if x < 46 or x >= 92 then return kit.RED end
    return (x + y) % 2 == 0 and kit.GREEN or kit.BLACK
  end)
  for _, scale in ipairs { "0.4", "0.25", "0.11", "0.05", "vec(1, 0.1)" } do
    -- The small one turns on mipmaps for the whole draw call.
    local code = [[draw.image("sheet.png", 50.3, 50.4, { frame = 2, scale = %s, angle = 0.1 })
      draw.image("sheet.png", 5, 5, { scale = 0.05 })]]
    local game = kit.drawing(code:format(scale), { ["sheet.png"] = sheet })
    for x = 20, 80 do
      assert_equal((game:pixel(x, 50)), 0, scale)
    end
    kit.pixel(game, 50, 50, { 0, 128, 0 }, 40)
  end
end)
