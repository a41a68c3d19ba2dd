-- Small pictures, as shapes about their centre so that they are sharp at any scale.
local native = require "tools.native"

local function arc(radius, from, to)
  local points = { width = 1.6 }
  for i = 0, 16 do
    local angle = from + (to - from) * i / 16
    points[#points + 1] = radius * math.cos(angle)
    points[#points + 1] = radius * math.sin(angle)
  end
  return points
end

-- A shape with a width is a line, and one without is filled.
local ICONS = {
  play = { { -4, -6, 6, 0, -4, 6 } },
  pause = { { -5, -6, -1.5, -6, -1.5, 6, -5, 6 }, { 1.5, -6, 5, -6, 5, 6, 1.5, 6 } },
  back = { { 0, -5, -7, 0, 0, 5 }, { 7, -5, 0, 0, 7, 5 } },
  forward = { { 0, -5, 7, 0, 0, 5 }, { -7, -5, 0, 0, -7, 5 } },
  restart = { arc(5, -2.4, 2.7), { -6.5, -7, -6.2, -1, -0.8, -2.2 } },
  close = { { -3.5, -3.5, 3.5, 3.5, width = 1.5 }, { -3.5, 3.5, 3.5, -3.5, width = 1.5 } },
  folded = { { -1.5, -3.5, 2, 0, -1.5, 3.5, width = 1.4 } },
  unfolded = { { -3.5, -1.5, 0, 2, 3.5, -1.5, width = 1.4 } },
  fold = { { -3.5, 2, 0, -1.5, 3.5, 2, width = 1.5 } },
  plot = { { -5, 3, -2, -2, 1, 2, 5, -4, width = 1.4 } },
  target = { arc(4.5, 0, 2 * math.pi), { 0, 0, 0.1, 0, width = 3 } },
}

---@param name string
---@param tint integer
return function(name, x, y, tint)
  for _, shape in ipairs(ICONS[name]) do
    local points = {}
    for i = 1, #shape, 2 do
      points[i], points[i + 1] = x + shape[i], y + shape[i + 1]
    end
    native.shape(points, tint, shape.width)
  end
end
