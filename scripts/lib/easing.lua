-- The curves that a tween can follow, by name. Each maps 0 to 0 and 1 to 1.

---@alias Curve fun(t: number): number

---@param t number
---@return number
local function bounce_out(t)
  -- Four parabolas under one gravity, each a quarter as high as the one before.
  local time = t * 2.75
  if time < 1 then return time * time end
  if time < 2 then return (time - 1.5) ^ 2 + 0.75 end
  if time < 2.5 then return (time - 2.25) ^ 2 + 0.9375 end
  return (time - 2.625) ^ 2 + 0.984375
end

-- The forms that start slowly. The others follow from these.
---@type table<string, Curve>
local SHAPES = {
  quad = function(t) return t * t end,
  cubic = function(t) return t * t * t end,
  sine = function(t) return 1 - math.cos(t * math.pi / 2) end,
  expo = function(t) return (2 ^ (10 * t) - 1) / 1023 end,
  back = function(t) return t * t * (2.70158 * t - 1.70158) end,
  elastic = function(t) return (2 ^ (10 * t) - 1) / 1023 * math.cos((1 - t) * math.pi * 2 / 0.3) end,
  bounce = function(t) return 1 - bounce_out(1 - t) end,
}

---@type table<string, Curve>
local curves = { linear = function(t) return t end }

for name, shape in pairs(SHAPES) do
  curves[name .. "_in"] = shape
  curves[name .. "_out"] = function(t) return 1 - shape(1 - t) end
  curves[name .. "_in_out"] = function(t) return t < 0.5 and shape(2 * t) / 2 or 1 - shape(2 - 2 * t) / 2 end
end

return curves
