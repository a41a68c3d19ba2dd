---@meta
-- A spring, rod or rope joins the centres of two bodies, or a centre and a fixed point. It goes when either body
-- does. Any name that is not listed here is a field of your own.

---@class Joint
---@field a Body|Vec One end.
---@field b Body|Vec The other end.
---@field length number Default: the distance when it is made.
---@field hertz number A spring's frequency. Default 4.
---@field damping number A spring's damping ratio. At 1 it does not overshoot. Default 0.3.
---@field collide boolean Whether its two bodies touch each other. Default false.
---@field color Color Default: a blue grey.
---@field visible boolean Default true.
---@field z number A higher one is drawn later. Default 0.
---@field id integer Read-only.
---@field alive boolean Read-only. False once it is removed.
---@field [string] any
local Joint = {}

---Takes it out of the world.
function Joint:remove() end

---`a` and `b`, any other of a joint's fields, and any of your own.
---@class (partial) JointFields: Joint
