---@meta
-- Nothing pushes a wall. Give it `vel` or `spin` and it strikes and carries bodies; assigning `pos` or
-- `angle` is a jump, which does neither. Any name that is not listed here is a field of your own.

---@class Wall
---@field pos Vec Its pivot. Default: its first point, or a box's centre. Given at creation, it chooses the pivot and moves nothing.
---@field x number Part of `pos`, or a box's left edge before it is turned.
---@field y number Part of `pos`, or a box's top edge before it is turned.
---@field vel Vec In pixels a second.
---@field vx number Part of `vel`.
---@field vy number Part of `vel`.
---@field angle number About its pivot.
---@field spin number In radians a second.
---@field width number Read-only. Of a box or the bounds.
---@field height number Read-only. Of a box or the bounds.
---@field radius number Half its thickness. It grows and rounds a box. Default 0.
---@field bounce number Default 0.
---@field friction number Default 0.4.
---@field one_way boolean It stops only what comes from above.
---@field sensor boolean It reports touches, and stops nothing.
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

---Where a point of its own frame is in the world. That frame has its origin at `pos`, and turns with
---`angle`. Needs `api = 2`.
---@param point Vec
---@return Vec
---@overload fun(self: Wall, x: number, y: number): Vec
function Wall:to_world(point) end

---Where a point of the world is in its own frame. Needs `api = 2`.
---@param point Vec
---@return Vec
---@overload fun(self: Wall, x: number, y: number): Vec
function Wall:to_local(point) end

---False, so that `hit` can ask it of whatever it touches.
---@param kind Kind
---@return boolean
function Wall:is(kind) end

---Any of a wall's fields and callbacks, and any of your own.
---@class (partial) WallFields: Wall
---@field closed? boolean
---@field [integer] Vec|number
