-- The scene that compare.sh measures, with the arguments WORKLOAD COUNT. love/main.lua draws the same.
-- "lights" has eight among COUNT walls, and takes their radius too. It has no counterpart in LÖVE.
local workload, count = scene.args[1], tonumber(scene.args[2])
local sheet = assets.sprite("sheet.png", { width = 16 })
local xs, ys, colors, frames = {}, {}, {}, {}

-- These have no counterpart in LÖVE.
local SHAPES = {
  boxes = { geom.box(10, 10) },
  mixed = { geom.box(10, 10), geom.circle(5), geom.capsule(8, 3) },
  polygons = { geom.polygon { -6, -6, -2, -6, -2, 2, 6, 2, 6, 6, -6, 6 } },
}

local state = 1
local function uniform()
  state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
  return (state >> 8) / 2 ^ 24
end

function scene.init()
  for i = 1, 16 do
    colors[i], frames[i] = color.palette(i), sheet:with { frame = i }
  end
  for i = 1, count do
    xs[i], ys[i] = uniform() * scene.width, uniform() * scene.height
    local look = i % 16 + 1
    if workload == "circles" then
      world.circle { x = xs[i], y = ys[i], radius = 3, solid = false }
    elseif SHAPES[workload] then
      local shape = SHAPES[workload][i % #SHAPES[workload] + 1]
      world.circle { x = xs[i], y = ys[i], shape = shape, angle = i, solid = false }
    elseif workload == "lights" and i % 2 == 0 then
      world.box { xs[i], ys[i], 10 + 30 * uniform(), 10 + 30 * uniform() }
    elseif workload == "lights" then
      world.wall { vec(xs[i], ys[i]), vec(xs[i], ys[i]) + vec.polar(7 * uniform(), 50) }
    elseif workload == "sprites" then
      world.circle {
        x = xs[i],
        y = ys[i],
        radius = 8,
        solid = false,
        sprite = frames[look],
        color = colors[look],
      }
    end
  end
  if workload == "particles" then
    particles.burst(scene.center, "fire", {
      count = count,
      area = vec(scene.width, scene.height),
      radius = 3,
      grow = 1,
      speed = { 0, 10 },
      gravity = vec(0, 1),
      lifetime = 5,
    })
  end
end

function scene.draw()
  if workload == "draw.circle" then
    for i = 1, count do
      draw.circle(xs[i], ys[i], 3, colors[i % 16 + 1])
    end
  elseif workload == "lights" then
    draw.ambient("#202028")
    for i = 0, 7 do
      local home = vec(160 + i % 4 * 320, 180 + i // 4 * 360)
      draw.light(home + vec.polar(scene.time + i, 60), tonumber(scene.args[3] or 400), colors[i + 1])
    end
  elseif workload == "draw.image" then
    for i = 1, count do
      draw.image(sheet, xs[i], ys[i], { frame = i % 16 + 1, color = colors[i % 16 + 1] })
    end
  end
end
