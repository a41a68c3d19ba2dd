---@meta
-- A vec is an immutable pair of finite numbers, with `+ - * /`, unary minus, `==` and `..`. `*` and `/` take
-- a number, or a vec to work component-wise. To move a body, set `body.x` or assign a new `body.pos`.
-- y points down, so a positive angle turns clockwise on the screen.

---Makes a vec.
---@class vec
---@field zero Vec `vec(0, 0)`.
---@overload fun(x: number, y: number): Vec
vec = {}

---A vec from an angle and a length.
---@param angle number
---@param length? number Default 1.
---@return Vec
function vec.polar(angle, length) end

---@class Vec
---@field x number Read-only.
---@field y number Read-only.
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number|Vec): Vec
---@operator div(number|Vec): Vec
---@operator unm: Vec
---@operator concat(string|number|Vec): string
local Vec = {}

---Its length.
---@return number
function Vec:length() end

---Its length squared.
---@return number
function Vec:length2() end

---The distance to another point.
---@param other Vec
---@return number
function Vec:distance(other) end

---Scaled to length 1. Zero stays zero.
---@return Vec
function Vec:normalized() end

---Shortened to `length`, if it is longer.
---@param length number
---@return Vec
function Vec:limited(length) end

---The dot product.
---@param other Vec
---@return number
function Vec:dot(other) end

---The cross product, `x * other.y - y * other.x`.
---@param other Vec
---@return number
function Vec:cross(other) end

---Its direction, from -pi to pi. Right is 0, and down is pi / 2.
---@return number
function Vec:angle() end

---Turned by an angle.
---@param angle number
---@return Vec
function Vec:rotated(angle) end

---Turned a quarter turn clockwise. That is `vec(-y, x)`.
---@return Vec
function Vec:perpendicular() end

---Linear interpolation towards `other`.
---@param other Vec
---@param t number 0 gives this vec and 1 the other. It is not clamped.
---@return Vec
function Vec:lerp(other, t) end

---Bounced off a surface.
---@param normal Vec Of any length.
---@return Vec
function Vec:reflect(normal) end

---Its two numbers.
---@return number x
---@return number y
function Vec:unpack() end
