local kit = require "kit"

-- Each tick draws with numbers from the ends of their ranges, under such a pen and camera.
local SCENE = [[
  local SIZES = { 0, 1e-300, 1e-9, 0.4, 1, 7, 50, 99.5, 9000, 1e6, 1e9 }
  local function size() return random.pick(SIZES) end
  local function any() return size() * random.pick { -1, 1, 1 } end
  local function at() return vec(any(), any()) end
  local function points()
    local list = {}
    for i = 1, random.int(0, 6) do list[i] = at() end
    return list
  end
  local sheet = draw.canvas(3, 2)
  function scene.init()
    world.box { 40, 40, 1e6, 1, radius = 1e3 }
    world.wall { vec(0, 0), vec(0, 0), vec(7, 7), vec(1e6, -1), radius = 1 }
    world.circle { x = 50, y = 9000, radius = 0.4, fixed = true }
  end
  local CALLS = {
    function() draw.circle(at(), size()) end,
    function() draw.glow(at(), size()) end,
    function() draw.ring(at(), size(), nil, size()) end,
    function() draw.arc(at(), size(), any(), any(), nil, size()) end,
    function() draw.arrow(at(), at(), nil, size()) end,
    function() draw.rect(at(), any(), any(), nil, { radius = size(), outline = size() }) end,
    function() draw.gradient(at(), any(), any(), "red", "blue") end,
    function() draw.polygon(points()) end,
    function() draw.path(points(), nil, size()) end,
    function() draw.text("a b\n\xFF", at(), { size = math.min(size(), 1e4), width = size() }) end,
    function() draw.image("a.png", at(), { scale = at(), angle = any(), pivot = at() }) end,
    function() for _ = 1, 70 do draw.circle(at(), size()) end end,
    function() for _ = 1, 70 do draw.image("a.png", 50, 50, { scale = at(), frame = { 2, 1, 0, 1 } }) end end,
    function()
      for _ = 1, 70 do draw.image("a.png", at(), { scale = math.max(1, size()), angle = any() }) end
    end,
    function() draw.ellipse(at(), vec(size(), size())) end,
    function() draw.mesh(points(), { image = random.pick { "a.png", sheet } }) end,
    function() draw.light(at(), size(), nil, { softness = math.min(size(), 1e4) }) end,
    function() draw.layer({ opacity = any() }, function() draw.circle(at(), size()) end) end,
    function() sheet:paint(function() draw.ring(at(), size(), nil, size()) end) end,
    function() particles.burst(at(), { count = 3, speed = any(), gravity = at(), lifetime = 0.04 }) end,
  }
  function scene.draw()
    camera.zoom, camera.angle = random.pick { 1e-4, 1, 1, 1, 1e4 }, random.pick { 0, 0, 1 }
    for _ = 1, 20 do
      draw.push()
      if random.int(1, 3) == 1 then draw.translate(at()) draw.rotate(any()) draw.scale(at()) end
      if random.int(1, 9) == 1 then for _ = 1, 6 do draw.scale(any()) end end
      if random.int(1, 9) == 1 then draw.clip(at(), size(), size()) end
      if random.int(1, 9) == 1 then draw.shader("a.glsl") end
      random.pick(CALLS)()
      draw.pop()
    end
  end
  function scene.hud() draw.polygon({ 0, 0, 30, 0, 10, 10, 0, 30 }, "lime") end]]

test("no numbers crash the renderer, or spoil what is drawn after them", function()
  local game = kit.scene(SCENE, {
    ["a.png"] = kit.plain_png(2, 2, kit.RED),
    ["a.glsl"] = "vec4 effect(vec2 uv) { return source(uv); }",
  })
  for _ = 1, 100 do
    kit.pixel(game, 3, 3, kit.GREEN)
    game:step()
  end
end)
