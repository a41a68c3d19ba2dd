---@meta
-- Lua's `math` has four more functions.

---`value`, limited to the range from `min` to `max`.
---@param value number
---@param min number
---@param max number
---@return number
function math.clamp(value, min, max) end

---Linear interpolation: `from` when `t` is 0, and `to` when it is 1.
---@param from number
---@param to number
---@param t number It is not clamped.
---@return number
function math.lerp(from, to, t) end

---The nearest whole number. Halves go away from zero. The result is an integer if it fits in one; a value such as
---1e300, infinity or NaN is returned unchanged, as with `math.floor`.
---@param value number
---@return integer|number
function math.round(value) end

---1 above zero, -1 below it, and otherwise 0.
---@param value number
---@return integer
function math.sign(value) end
