---@meta
-- A colour is a CSS name such as `"tomato"`, a string `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`, or
-- what these functions return. Components run from 0 to 1, and are kept to eight bits.

---@alias Color ColorValue|string

---What the functions of `color` return. It is immutable, and `==` compares two by their components.
---@class ColorValue
---@field r number Read-only.
---@field g number Read-only.
---@field b number Read-only.
---@field a number Read-only. The opacity.

---@class color
color = {}

---From red, green and blue.
---@param r number
---@param g number
---@param b number
---@param a? number Default 1.
---@return ColorValue
function color.rgb(r, g, b, a) end

---From hue, saturation and value.
---@param h number 0 is red, 1/3 green and 2/3 blue. It wraps round.
---@param s number
---@param v number
---@param a? number Default 1.
---@return ColorValue
function color.hsv(h, s, v, a) end

---Linear interpolation: `from` when `t` is 0, and `to` when it is 1.
---@param from Color
---@param to Color
---@param t number Clamped to between 0 and 1.
---@return ColorValue
function color.mix(from, to, t) end

---With its opacity multiplied.
---@param base Color
---@param opacity number
---@return ColorValue
function color.fade(base, opacity) end

---One of the ten colours that bodies get by default.
---@param index integer It wraps round.
---@return ColorValue
function color.palette(index) end
