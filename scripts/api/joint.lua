---@meta
-- A joint ties body `b` to body `a`, and goes when either body does. An end that is a vec is the world. A spring, rod
-- or rope holds a distance. A hinge, slider, wheel or weld holds the two together at one point, `at`.
--
-- Points and axes are given in world coordinates, as things lie when the joint is made. Angles, travel and motors are
-- those of `b` relative to `a`, and count from then. A field that a joint has no use for is an error to set. Any name
-- that is not listed here is a field of your own.
--
-- On a spring, rod or rope, `at_a`, `at_b`, `load`, `strength` and `broke` need `api = 2`, or a body with a `shape`.

---@class Joint
---@field a Body|Vec One end. Only on a spring, rod or rope can it change.
---@field b Body|Vec The other end.
---@field at Vec? Where the two are held. Default: the end that is a vec, or else `b.pos`. Read-only once made, when it follows `b`.
---@field at_a Vec? Where a spring, rod or rope is tied to `a`. Default `a.pos`. Read-only once made, when it follows `a`.
---@field at_b Vec? The same for `b`. Read-only once made.
---@field axis Vec? The direction of travel, which turns with `a`. Default: right for a slider, down for a wheel. Read-only once made.
---@field length number? Of a spring, rod or rope. Default: the distance when it is made. Changing a rod's or rope's is a jump.
---@field hertz number? Its spring's frequency. Default 4 for a spring or wheel, and 0, which is no spring, for a hinge or slider.
---@field damping number? That spring's damping ratio. At 1 it does not overshoot. Default 0.3, and 0.7 for a wheel.
---@field limits number[]? `{ low, high }` of a hinge's `angle`, or else of `travel`; `math.huge` is no limit. Assign a list, or nil.
---@field motor number? Its speed in radians a second, or for a slider pixels a second. 0 brakes, and nil lets it run free.
---@field torque number? The most that a hinge's or wheel's motor gives. Default `math.huge`: only a wall or a huge load stalls it.
---@field force number? The same for a slider's motor.
---@field strength number The `load` above which it breaks. Default `math.huge`.
---@field angle number? Read-only. How far `b` has turned, in radians, counting whole turns. nil once it is removed.
---@field travel number? Read-only. How far a slider or wheel has moved along `axis`. nil once it is removed.
---@field load number Read-only. The force that it bore in the last tick, or that broke it. A hanging body loads it with `mass * gravity`.
---@field collide boolean Whether its two bodies touch each other. Default false.
---@field color Color Default: a blue grey.
---@field visible boolean Default true.
---@field z number A higher one is drawn later. Default 0.
---@field id integer Read-only.
---@field alive boolean Read-only. False once it is removed.
---@field [string] any
local Joint = {}

---Callback. Its `load` went above its `strength`, and it has been removed. It runs after the physics, before that tick's
---`hit` callbacks. `at`, or `at_a` and `at_b`, say where it broke.
function Joint:broke() end

---Takes it out of the world.
function Joint:remove() end

---`a` and `b`, any other of a joint's fields, and any of your own.
---@class (partial) JointFields: Joint
