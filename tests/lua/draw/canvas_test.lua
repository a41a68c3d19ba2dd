local kit = require "kit"

local SHEET = "local sheet = draw.canvas(100, 100) function scene.hud() draw.image(sheet, 50, 50) end "

local function picture(game)
  local pixels = {}
  for y = 0, 99, 3 do
    for x = 0, 99, 3 do
      pixels[#pixels + 1] = string.char(game:pixel(x, y))
    end
  end
  return table.concat(pixels)
end

test("a painting lasts, the right way up, until it is cleared", function()
  local game = kit.scene(SHEET .. [[
    function scene.backdrop() draw.rect(0, 0, 100, 100, "blue") end
    function scene.init() sheet:paint(function() draw.rect(0, 0, 20, 10, "red") draw.rect(0,
      50, 9, 9, "#00ff0080") end) end]])
  game:step(5)
  kit.pixel(game, 15, 5, kit.RED)
  kit.pixel(game, 15, 95, kit.BLUE)
  kit.pixel(game, 5, 55, { 0, 128, 127 }, 1)
  game:eval("sheet:paint(function() draw.blend('erase') draw.rect(10, 0, 10, 10) end)")
  game:step()
  kit.pixel(game, 5, 5, kit.RED)
  kit.pixel(game, 15, 5, kit.BLUE)
  assert_equal({ game:eval("sheet:clear().width, tostring(sheet)") }, { 100, "canvas 100x100" })
  game:step()
  kit.pixel(game, 5, 5, kit.BLUE)
end)

test("it rewinds, and takes another course from there", function()
  local game = kit.scene(SHEET .. [[ink = "red" function scene.update()
    sheet:paint(function() draw.rect((scene.tick - 1) % 100, (scene.tick - 1) // 100, 1, 1, ink) end) end]])
  for _ = 1, 10 do
    game:step(100)
    kit.pixel(game, 0, game:eval("scene.tick") // 100, kit.RED)
  end
  game:rewind(451)
  kit.pixel(game, 49, 5, kit.RED)
  kit.pixel(game, 50, 5, kit.BLACK)
  game:eval("ink = 'lime'")
  game:step(450)
  kit.pixel(game, 49, 5, kit.RED)
  kit.pixel(game, 50, 5, kit.GREEN)
  kit.pixel(game, 99, 9, kit.GREEN)
end)

test("it is the same painted a tick at a time as all at once, whatever is on it", function()
  local code = SHEET
    .. [[local stamp = draw.canvas(9, 9)
    function scene.update()
      local pos, tint = random.in_rect(0, 0, 100, 100), color.hsv(math.random(), 1, 1, 0.6)
      stamp:clear():paint(function() draw.circle(4, 4, 4, tint) end)
      sheet:paint(random.pick {
        function() draw.circle(pos, 9, tint) end,
        function() for i = 1, 40 do draw.circle(pos.x + i, pos.y, 2, tint) end end,
        function() draw.text("ab", pos, { color = tint }) end,
        function() draw.image(stamp, pos, { scale = random.range(0.2, 3) }) end,
        function() draw.translate(pos) draw.polygon({ 0, 0, 20, 0, 0, 20, 20, 20 }, tint) end,
        function() draw.shape(geom.capsule(9, 3), tint, { pos = pos }) end,
        function() draw.blend("erase") draw.clip(0, 0, 50, 100) draw.glow(pos, 20) end,
        function() draw.layer({ opacity = 0.5 }, function() draw.ring(pos, 9, tint) end) end,
        function() draw.shader("time.glsl") draw.rect(pos, 9, 9) end,
        function() draw.translate(pos) draw.mesh({ 0, 0, 20, 0, 0, 20 }, { image = stamp }) end,
      })
    end]]
  local files = { ["time.glsl"] = "vec4 effect(vec2 uv) { return vec4(uv, fract(scene_time), 1.0); }" }
  local game, seen = kit.scene(code, files), {}
  for tick = 2, 300 do
    game:step()
    seen[tick] = tick % 50 == 0 and picture(game) or game:pixel(0, 0)
  end
  assert(seen[100] ~= seen[300])
  for tick = 250, 50, -50 do
    game:rewind(50)
    assert(picture(game) == seen[tick], tick)
  end
end)

test("a canvas goes wherever an image does, and each shows its latest state", function()
  local game = kit.scene(
    [[local tile = draw.canvas(20, 10)
    world.gravity = vec(0, 0)
    function scene.init()
      world.circle { x = 15, y = 15, radius = 10, sprite = tile }
      world.circle { x = 45, y = 15, radius = 10, sprite = assets.sprite(tile, { frame = 2 }) }
      particles.burst(75, 15, { sprite = tile, count = 1, speed = 0, radius = 10, grow = 1,
        fade = false, spin = 0 })
    end
    function scene.draw()
      draw.mesh({ 5, 40, 25, 40, 25, 50, 5, 50 }, { image = tile })
      draw.image(tile, 75, 45, { frame = { 10, 0, 10, 10 } })
      draw.image(tile, 15, 75, { scale = 0.4 })
      draw.shader("show.glsl", { picture = tile }) draw.rect(35, 40, 20, 10)
    end]],
    { ["show.glsl"] = "uniform sampler2D picture; vec4 effect(vec2 uv) { return texture(picture, uv); }" }
  )
  for name, expected in pairs { red = kit.RED, lime = kit.GREEN } do
    game:eval(("tile:paint(function() draw.rect(0, 0, 20, 10, '%s') end)"):format(name))
    game:step()
    for _, at in ipairs {
      { 15, 15 },
      { 45, 15 },
      { 75, 15 },
      { 15, 45 },
      { 45, 45 },
      { 75, 45 },
      { 15, 75 },
    } do
      kit.pixel(game, at[1], at[2], expected, 1)
    end
  end
end)

test("what is drawn is the canvas as it was at that call", function()
  local game = kit.scene(SHEET .. [[local brush = draw.canvas(10, 10)
    function scene.init()
      sheet:paint(function()
        for i, ink in ipairs { "red", "lime" } do
          brush:clear():paint(function() draw.rect(0, 0, 10, 10, ink) end)
          draw.image(brush, 10 * i - 5, 5)
          collectgarbage()
        end
      end)
      brush:clear()
      collectgarbage()
      sheet:paint(function() draw.image(sheet, 50, 70) end)
    end]])
  for _, y in ipairs { 5, 25 } do
    kit.pixel(game, 5, y, kit.RED)
    kit.pixel(game, 15, y, kit.GREEN)
  end
end)

test("redrawing a frame does not paint twice", function()
  local game = kit.scene(
    SHEET .. "function scene.draw() sheet:paint(function() draw.rect(0, 0, 9, 9, '#ffffff80') end) end"
  )
  game:step(3)
  game:rewind(3)
  kit.pixel(game, 5, 5, { 128, 128, 128 }, 1)
  game:eval("anything = 1")
  kit.pixel(game, 5, 5, { 128, 128, 128 }, 1)
end)

test(
  "a reload keeps a painting, for new code and new sprites too, unless the edit is to the canvas",
  function()
    local game = kit.scene(
      SHEET
        .. [[local other = draw.canvas(100, 100):paint(function() draw.rect(0, 0, 9, 9, "blue") end)
    function scene.init() sheet:paint(function() draw.rect(20, 0, 9, 9, "red") end) end
    local shown = { other }
    function scene.draw() for i, each in ipairs(shown) do draw.image(each, 50, 30 + 20 * i) end end]]
    )
    game:edit("main.lua", "{ other }", "{ other, assets.sprite(sheet) }")
    game:eval("collectgarbage()")
    game:step()
    kit.pixel(game, 25, 5, kit.RED)
    kit.pixel(game, 25, 25, kit.RED)
    kit.pixel(game, 5, 5, kit.BLUE)

    game:edit("main.lua", '"blue"', '"lime"')
    game:eval("collectgarbage()")
    game:step()
    kit.pixel(game, 5, 5, kit.GREEN)
    kit.pixel(game, 25, 25, kit.RED)
  end
)

test("a paint that fails adds nothing, and drawing goes back to the frame", function()
  local game = kit.scene(SHEET .. [[function scene.draw()
    pcall(sheet.paint, sheet, function() draw.rect(0, 0, 100, 100, "red") error("no") end)
    draw.rect(0, 0, 10, 10)
  end]])
  kit.pixel(game, 5, 5, kit.WHITE)
  kit.pixel(game, 50, 50, kit.BLACK)
end)

test(
  "bad canvases are refused",
  function()
    kit.refuses {
      { "draw.canvas(0, 5)", "the width" },
      { "draw.canvas(5, 4097)", "the height" },
      { "draw.canvas(5, 5).paint(print)", "call it with ':'" },
      { "draw.canvas(5, 5):paint(function() draw.bloom() end)", "cannot be painted on a canvas" },
      { "local c = draw.canvas(5, 5) local function again() c:paint(again) end again()", "4 deep" },
      {
        "local c = draw.canvas(5, 5) for _ = 1, 9 do c:paint(function() draw.image(c, 0, 0) end) end",
        "feed back",
      },
      {
        "local c, text = draw.canvas(5, 5), ('a'):rep(1 << 20) for _ = 1, 64 do \z
          c:paint(function() draw.text(text, 0, 0) end) end",
        "up to 64 MB",
      },
    }
  end
)
