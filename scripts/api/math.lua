---@meta
-- Lua's `math` has four more functions.

---The nearest number to `value` from `min` to `max`.
---@param value number
---@param min number
---@param max number
---@return number
function math.clamp(value, min, max) end

---The number a share `t` of the way from one to the other.
---@param from number
---@param to number
---@param t number It is not clamped.
---@return number
function math.lerp(from, to, t) end

---The nearest whole number. Halves go away from zero.
---@param value number
---@return integer
function math.round(value) end

---1 above zero, -1 below it, and otherwise 0.
---@param value number
---@return integer
function math.sign(value) end
