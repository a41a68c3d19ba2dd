local kit = require "kit"

local HALF = { 128, 128, 128 }

test("a layer fades as one picture", function()
  local game = kit.drawing([[draw.layer({ opacity = 0.5 }, function()
    draw.rect(10, 10, 50, 20, "red") draw.rect(40, 10, 50, 20, "white") draw.polygon { 10, 50,
      90, 50, 10, 90, 90, 90 }
  end)]])
  kit.pixel(game, 20, 20, { 128, 0, 0 }, 1)
  kit.pixel(game, 50, 20, HALF, 1)
  kit.pixel(game, 50, 55, HALF, 1)
  kit.pixel(game, 20, 70, kit.BLACK)
end)

test("it takes one place in the order, and has its own order inside", function()
  local game = kit.drawing([[
    draw.layer(function()
      draw.z(9) draw.rect(0, 0, 60, 100, "red")
      draw.z(-9) draw.rect(0, 0, 80, 100, "lime")
    end)
    draw.rect(0, 0, 20, 100, "blue")
    draw.z(-1) draw.rect(0, 0, 100, 100, "yellow")]])
  for x, expected in pairs { [10] = kit.BLUE, [40] = kit.RED, [70] = kit.GREEN, [90] = kit.YELLOW } do
    kit.pixel(game, x, 50, expected)
  end
end)

test("layers nest, blend, clip, and erase only themselves", function()
  local game = kit.drawing([[
    draw.rect(0, 0, 100, 100, "blue")
    draw.clip(0, 0, 100, 80)
    draw.layer({ opacity = 0.5, blend = "add" }, function()
      draw.layer({ opacity = 0.5 }, function() draw.rect(0, 0, 100, 100, "red") end)
      draw.blend("erase") draw.circle(50, 50, 10)
    end)]])
  kit.pixel(game, 10, 10, { 64, 0, 255 }, 1)
  kit.pixel(game, 50, 50, kit.BLUE)
  kit.pixel(game, 10, 90, kit.BLUE)
end)

test("nothing is left over from the layer or the frame before", function()
  local game = kit.drawing([[
    draw.layer({ opacity = 0.5 }, function() draw.circle(20 * scene.tick, 20, 8) draw.rect(0, 99, 100, 1) end)
    draw.layer({ opacity = 0.5 }, function() draw.rect(0, 0, 100, 1) draw.rect(0, 90, 100, 1) end)]])
  kit.pixel(game, 20, 20, HALF, 1)
  game:step()
  kit.pixel(game, 20, 20, kit.BLACK)
  kit.pixel(game, 40, 20, HALF, 1)
end)

test("a crowd leaves the rest of its layer transparent", function()
  local game = kit.drawing([[draw.rect(0, 0, 100, 100, "blue") draw.layer(function()
    for i = 1, 400 do draw.circle(i % 2 * 80 + 10, 20, 5, "red") end
    for i = 1, 400 do draw.shape(geom.box(10, 10), "red", { pos = vec(i % 2 * 80 + 10, 70) }) end
  end)]])
  for _, y in ipairs { 20, 70 } do
    kit.pixel(game, 10, y, kit.RED)
    kit.pixel(game, 17, y, kit.BLUE)
  end
end)

test("a shader sees the layer whole, with its alpha, so two circles become one liquid", function()
  local game = kit.drawing(
    [[draw.layer({ shader = "liquid.glsl", uniforms = { level = 0.5 } }, function()
      draw.blend("add") draw.glow(32, 30, 30) draw.glow(68, 30, 30) draw.glow(32, 80, 30)
    end)]],
    {
      ["liquid.glsl"] = "uniform float level; vec4 effect(vec2 uv) { return vec4(0, 1, 0, \z
        step(level, source(uv).a)); }",
    }
  )
  -- A glow is smoothstep(0.4) = 0.35 at 18 from its centre: too little alone, and enough with another.
  kit.pixel(game, 50, 30, kit.GREEN)
  kit.pixel(game, 50, 80, kit.BLACK)
  kit.pixel(game, 32, 80, kit.GREEN)
end)

test("the pen comes back after a layer, even one that fails", function()
  local game = kit.drawing([[
    draw.translate(50, 0)
    pcall(draw.layer, { opacity = 0 }, function() draw.push(0, 50) error("no") end)
    draw.rect(0, 0, 10, 10)]])
  kit.pixel(game, 55, 5, kit.WHITE)
end)

test("an ellipse has the area pi a b", function()
  local area, center = kit.ink(kit.drawing("draw.ellipse(vec(50, 40), vec(80, 30)) draw.ellipse(9, 9, 0, 9)"))
  assert_near(area, math.pi * 40 * 15, 8)
  assert_near(center, vec(50, 40), 0.05)
end)

test("a mesh blends its colours, as a fan or by its indices", function()
  local square = "{ 0, 0, 100, 0, 100, 100, 0, 100 }"
  local game = kit.drawing("draw.mesh(" .. square .. ", { colors = { 'black', 'red', 'yellow', 'lime' } })")
  for _, at in ipairs { { 10, 80 }, { 70, 20 }, { 50, 50 } } do
    kit.pixel(game, at[1], at[2], { (at[1] + 0.5) * 2.55, (at[2] + 0.5) * 2.55, 0 }, 1)
  end
  assert_near(kit.ink(kit.drawing("draw.mesh(" .. square .. ", { indices = { 1, 2, 4 } })")), 5000, 51)
end)

test("a mesh shows an image by its uvs, beside a crowd of sprites", function()
  local colors = { kit.RED, kit.GREEN, kit.BLUE, kit.YELLOW }
  local game = kit.drawing(
    [[draw.mesh({ 0, 0, 40, 0, 40, 40, 0, 40 }, { image = "a.png" })
      draw.mesh({ 50, 0, 90, 0, 50, 40 }, { image = "a.png", uvs = { 1, 1, 0, 1, 1, 0 } })
      for _ = 1, 300 do draw.image("a.png", 80, 80) end]],
    { ["a.png"] = kit.png(8, 8, function(x, y) return colors[1 + x // 4 + y // 4 * 2] end) }
  )
  kit.pixel(game, 5, 5, kit.RED)
  kit.pixel(game, 35, 5, kit.GREEN)
  kit.pixel(game, 5, 35, kit.BLUE)
  kit.pixel(game, 55, 5, kit.YELLOW)
  kit.pixel(game, 77, 77, kit.RED)
end)

test("draw.font sets defaults that add up, and that push and pop keep", function()
  local game = kit.drawing(
    [[draw.font { font = "block.ttf", size = 20 }
      draw.push() draw.font { color = "red", align = "right" } draw.text("A", 50, 0) draw.pop()
      draw.text("A", 50, 0) draw.text("A", 0, 50, { size = 40 })
      width = draw.measure("AA")
      draw.font() plain = draw.measure("AA")]],
    { ["block.ttf"] = kit.font(1) }
  )
  kit.pixel(game, 40, 10, kit.RED)
  kit.pixel(game, 60, 10, kit.WHITE)
  kit.pixel(game, 35, 85, kit.WHITE)
  assert_equal({ game:eval("width, plain == draw.measure('AA')") }, { 40, true })
end)

test("bad layers, meshes and ellipses are refused", function()
  local mesh = "draw.mesh({ 0, 0, 1, 0, 1, 1 }, %s)"
  kit.refuses {
    { "draw.layer({ alpha = 1 }, print)", "alpha" },
    { "draw.layer({})", "what to draw" },
    { "draw.layer({}, function() draw.circle() end)", "the position" },
    { "local function deeper() draw.layer(deeper) end deeper()", "8 deep" },
    { "for _ = 1, 1001 do draw.layer(math.random) end", "1000 layers" },
    { mesh:format("{ indices = { 1, 2, 4 } }"), "each of the indices" },
    { mesh:format("{ indices = { 1, 2 } }"), "three to a triangle" },
    { mesh:format("{ uvs = { 0, 0 } }"), "as many uvs, not 1" },
    { mesh:format("{ colors = { 'red' } }"), "as many colors, not 1" },
    { "draw.ellipse(0, 0, -1, 1)", "negative" },
  }
end)
