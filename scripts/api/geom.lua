---@meta
-- Two circles at one instant, whatever their velocities. Each is a body or a table.

---@class Circle
---@field pos Vec
---@field radius number
---@field mass? number For `geom.separate`. Default 1.
---@field fixed? boolean `geom.separate` does not move it.

---@class geom
geom = {}

---Whether they overlap. Touching is not overlapping.
---@param a Body|Circle
---@param b Body|Circle
---@return boolean
function geom.overlaps(a, b) end

---The shortest move that takes `a` out of `b`, or nil. When the centres coincide it points right.
---@param a Body|Circle
---@param b Body|Circle
---@return Vec?
function geom.penetration(a, b) end

---Pushes both apart, the lighter one further. `a` takes the fraction `b.mass / (a.mass + b.mass)` of the move.
---@param a Body|Circle
---@param b Body|Circle
---@return boolean overlapped
function geom.separate(a, b) end
