---@meta
-- Shapes for bodies, as in `Plank = kind { shape = geom.box(196, 28) }`, and tests of overlap. A shape has up to 1,024
-- points in all. One that has no area, or is under 0.002 pixels across, is an error.

---@class geom
geom = {}

---A disc. A body with this shape moves exactly as one with that `radius`.
---@param radius number
---@return Shape
function geom.circle(radius) end

---@class BoxOptions
---@field radius? number Rounds the corners, within the size. Default 0.

---A rectangle, centred on its origin.
---@param width number
---@param height number
---@param options? BoxOptions
---@return Shape
function geom.box(width, height, options) end

---A bar with round ends, along x and centred on its origin.
---@param length number Between the centres of the two ends.
---@param radius number
---@return Shape
function geom.capsule(length, radius) end

---A polygon, convex or concave, in either winding. One that crosses itself is an error.
---@param points (Vec|number)[] Vecs, or numbers in pairs, that count from the shape's origin.
---@return Shape
function geom.polygon(points) end

---One part of a compound: `{ shape, pos = vec(0, 20), angle = 1 }`.
---@class ShapePart
---@field [1] Shape
---@field pos? Vec Where the part's origin goes. Default `vec(0, 0)`.
---@field angle? number Turns the part about its origin. Default 0.

---Several shapes as one. Where parts overlap, the area counts for each.
---@param parts (ShapePart|Shape)[]
---@return Shape
function geom.compound(parts) end

---What `overlaps`, `penetration` and `separate` take in place of a body: a circle, or with `shape` any shape.
---@class Circle
---@field pos Vec
---@field radius number With a `shape` it is optional, and scales it.
---@field shape? Shape
---@field angle? number Turns the `shape`.
---@field mass? number For `geom.separate`. Default 1.
---@field fixed? boolean `geom.separate` does not move it.

---Whether they overlap now, whatever their velocities. Touching is not overlapping.
---@param a Body|Circle
---@param b Body|Circle
---@return boolean
function geom.overlaps(a, b) end

---A move that takes `a` out of `b`, or nil. For convex shapes it is the shortest. When two circles' centres coincide it
---points right.
---@param a Body|Circle
---@param b Body|Circle
---@return Vec?
function geom.penetration(a, b) end

---Pushes both apart, the lighter one further. `a` takes the fraction `b.mass / (a.mass + b.mass)` of the move.
---@param a Body|Circle
---@param b Body|Circle
---@return boolean overlapped
function geom.separate(a, b) end

---An outline that cannot be changed. Two that were made alike are `==`. Any number of bodies can share one. `storage`
---does not take shapes: save the numbers that made them.
---@class Shape
---@field area number Read-only.
---@field radius number Read-only. How far it reaches from its origin.
---@field center Vec Read-only. Its centre of mass, from its origin.
