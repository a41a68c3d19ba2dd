---@meta
-- A wall is static or kinematic: nothing pushes it. Move it with `vel` or `spin`, and it strikes and carries bodies.
-- Assigning `pos` or `angle` teleports it, which gives bodies no velocity. Any name that is not listed here is a
-- field of your own.

---@class Wall
---@field pos Vec Its pivot. Default: its first point, or a box's centre. At creation it only picks the pivot; later it moves the wall.
---@field x number The x component of `pos`; for a box, its left edge at an angle of 0.
---@field y number The y component of `pos`; for a box, its top edge at an angle of 0.
---@field vel Vec In pixels a second.
---@field vx number The x component of `vel`.
---@field vy number The y component of `vel`.
---@field angle number In radians, about its pivot.
---@field spin number In radians a second.
---@field width number Read-only. Of a box or the bounds.
---@field height number Read-only. Of a box or the bounds.
---@field radius number Half its thickness. It grows and rounds a box. Default 0.
---@field bounce number Restitution, as for a body. Default 0.
---@field friction number Default 0.4.
---@field one_way boolean It stops only what comes from above.
---@field sensor boolean It reports touches, and stops nothing.
---@field shadows boolean It casts shadows from `draw.light`, even when it is not visible. Default true. Needs `api = 2`.
---@field layer string? A name for `ignores` and for queries.
---@field color Color Default: a blue grey.
---@field visible boolean Default true.
---@field z number A higher one is drawn later. Default 0.
---@field id integer Read-only.
---@field alive boolean Read-only. False once it is removed.
---@field is_wall boolean Read-only. True, to tell it from a body.
---@field [string] any
local Wall = {}

---Callback. A body begins to touch it.
---@param other Body
---@param contact Hit
function Wall:hit(other, contact) end

---Callback. A body stops touching it.
---@param other Body
function Wall:leave(other) end

---Takes it out of the world.
function Wall:remove() end

---Converts a point from local to world coordinates. Local coordinates have their origin at `pos`, and turn with
---`angle`. Needs `api = 2`.
---@param point Vec
---@return Vec
---@overload fun(self: Wall, x: number, y: number): Vec
function Wall:to_world(point) end

---Converts a point from world to local coordinates. Needs `api = 2`.
---@param point Vec
---@return Vec
---@overload fun(self: Wall, x: number, y: number): Vec
function Wall:to_local(point) end

---Always false: a wall has no kind. It lets `hit` call `other:is(Kind)` on bodies and walls alike.
---@param kind Kind
---@return boolean
function Wall:is(kind) end

---Any of a wall's fields and callbacks, and any of your own.
---@class (partial) WallFields: Wall
---@field closed? boolean For `world.wall`: joins the last point to the first.
---@field [integer] Vec|number
