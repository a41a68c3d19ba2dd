-- How two circles are found to overlap, and how they are pushed apart. Drag them into each other.
scene.config { api = 2, title = "Penetration", id = "penetration", background = "#0d1020" }

local BLUE, CORAL, GOLD, GREY = "#5cc8ff", "#ff7a70", "#ffd166", "#8b94b3"
local MODES = { "Equally", "By mass", "B is fixed" }

-- These are plain tables, not bodies, so nothing moves them but this file.
local a = { name = "A", pos = vec(520, 400), radius = tweak(110, 20, 200), color = BLUE }
local b = { name = "B", pos = vec(730, 330), radius = tweak(170, 20, 200), color = CORAL }
local mode, held, grip = 1, nil, vec(0, 0)

-- Where the two would be after a push.
local function separated()
  local new_a = { pos = a.pos, radius = a.radius, mass = mode == 2 and a.radius ^ 2 or 1 }
  local new_b = { pos = b.pos, radius = b.radius, mass = mode == 2 and b.radius ^ 2 or 1, fixed = mode == 3 }
  geom.separate(new_a, new_b)
  return new_a.pos, new_b.pos
end

function scene.update()
  for i = 1, #MODES do
    if input.pressed(tostring(i)) then mode = i end
  end
  for _, circle in ipairs { b, a } do
    if input.pressed("mouse1") and input.mouse:distance(circle.pos) < circle.radius then
      held, grip = circle, circle.pos - input.mouse
    end
  end
  if not input.down("mouse1") then held = nil end
  if held then held.pos = input.mouse + grip end
  if input.down("space") then
    a.pos, b.pos = separated()
  end
end

function scene.backdrop()
  for x = 0, scene.width, 40 do
    for y = 0, scene.height, 40 do
      draw.circle(x, y, 1, "#262c48")
    end
  end
end

local function label(text, pos, tint)
  draw.text(text, pos, { size = 17, color = tint, align = "center", valign = "middle" })
end

local function draw_circle(circle, pushed_to, outwards)
  local pos, radius, tint = circle.pos, circle.radius, circle.color
  local spoke = outwards:rotated(0.7) * radius
  draw.ring(pushed_to, radius, color.fade(tint, 0.3), 1.5)
  draw.circle(pos, radius, color.fade(tint, 0.16))
  draw.ring(pos, radius, tint, 2.5)
  draw.line(pos, pos + spoke, tint, 1.5)
  draw.circle(pos, 5, tint)
  label(("%s  %.0f"):format(circle.name, radius), pos + spoke / 2 + outwards:rotated(-0.87) * 28, tint)
end

function scene.draw()
  local apart = vec.polar((a.pos - b.pos):angle())
  local new_a, new_b = separated()
  draw_circle(a, new_a, apart)
  draw_circle(b, new_b, -apart)
  draw.line(a.pos, b.pos, "#ffffff90", 1.5)
  label(("%.0f"):format(a.pos:distance(b.pos)), a.pos:lerp(b.pos, 0.5) + apart:perpendicular() * 20, "white")

  local push = geom.penetration(a, b)
  local deepest = a.pos - apart * a.radius
  if push then draw.arrow(deepest, deepest + push, GOLD, 4) end
end

function scene.hud()
  local push = geom.penetration(a, b)
  local rows = {
    { "distance", ("%.1f"):format(a.pos:distance(b.pos)), "white" },
    { "sum of radii", ("%.1f"):format(a.radius + b.radius), "white" },
    { "penetration", push and ("%.1f  (%.1f, %.1f)"):format(push:length(), push.x, push.y) or "none", GOLD },
  }
  for i, row in ipairs(rows) do
    draw.text(row[1], 32, 30 * i, { size = 18, color = GREY })
    draw.text(row[2], 160, 30 * i, { size = 18, color = row[3] })
  end
  for i, name in ipairs(MODES) do
    draw.text(i .. "   " .. name, 1120, 30 * i, { size = 18, color = i == mode and GOLD or GREY })
  end
  local help = "Drag: move a circle   ·   1, 2, 3: how the push is shared   ·   Space: push apart"
  draw.text(help, 640, 688, { size = 15, color = GREY, align = "center" })
end
