---@meta
-- The world holds bodies, walls and joints, and moves them once a tick. Its settings may be assigned at the
-- top level too. Queries see every change made so far.

---@class world
---@field gravity Vec In pixels a second squared. Default `vec(0, 0)`.
---@field G number The strength of attraction. Default 1.
---@field softening number Attraction fades within this distance. Default 0.
---@field substeps integer More make piles and joints stiffer. From 1 to 64; default 10.
---@field sleep boolean Whether bodies at rest stop being simulated. Default true.
---@field time_scale number Scales physics, `dt` and timers. Default 1. At 0 `update` still runs.
---@field paused boolean Stops physics, the bodies' `update`, and scaled timers and particles. `scene.update` gets a `dt` of 0.
---@field dragged Body? Read-only. The body that the mouse holds.
world = {}

---Spawns a body that has no kind: a circle, or any `shape`.
---@param fields? BodyFields
---@return Body
function world.circle(fields) end

---A chain of segments through the listed points. It blocks from both sides. `closed = true` joins the last point
---to the first.
---@param fields WallFields Vecs, or numbers in pairs, then fields: `{ vec(0, 600), vec(400, 650), vec(800, 600), bounce = 1 }`.
---@return Wall
function world.wall(fields) end

---A solid rectangle. `x` and `y` are its top left corner.
---@param fields WallFields With `x`, `y`, `width` and `height`, by name or in that order.
---@return Wall
function world.box(fields) end

---Walls that nothing solid gets past. By default they are the screen's edges. They start invisible, and
---replace any earlier bounds.
---@param x? number
---@param y? number
---@param width? number
---@param height? number
---@return Wall
function world.bounds(x, y, width, height) end

---Pulls and pushes its ends towards `length`.
---@param fields JointFields
---@return Joint
function world.spring(fields) end

---Keeps its ends `length` apart.
---@param fields JointFields
---@return Joint
function world.rod(fields) end

---Keeps its ends at most `length` apart.
---@param fields JointFields
---@return Joint
function world.rope(fields) end

---A pin: `b` turns about the point `at`. It takes `limits`, a `motor` with its `torque`, and `hertz` and `damping`.
---@param fields JointFields
---@return Joint
function world.hinge(fields) end

---A rail: `b` moves along `axis`, and does not turn. It takes `limits`, a `motor` with its `force`, and `hertz` and
---`damping`.
---@param fields JointFields
---@return Joint
function world.slider(fields) end

---An axle with suspension: the wheel `b` turns, and is sprung along `axis` of the chassis `a`. It takes `hertz`,
---`damping`, `limits` of travel, and a `motor` with its `torque`.
---@param fields JointFields
---@return Joint
function world.wheel(fields) end

---Holds two bodies as they lie. Unlike a `geom.compound`, it can break.
---@param fields JointFields
---@return Joint
function world.weld(fields) end

---A new list of the bodies, oldest first.
---@param kind? Kind
---@return Body[]
function world.bodies(kind) end

---How many bodies there are.
---@param kind? Kind
---@return integer
function world.count(kind) end

---A list of the walls, oldest first. A map has two: its `solid` and its `one_way`.
---@return Wall[]
function world.walls() end

---A list of the joints, oldest first.
---@return Joint[]
function world.joints() end

---The live body with that `id`, or nil.
---@param id integer
---@return Body?
function world.body(id) end

---What a query may find. A kind alone is short for `{ kind = Kind }`. Only `world.raycast` finds walls; the
---other queries find bodies alone.
---@class Filter
---@field kind? Kind Only bodies of this kind, and no walls.
---@field layer? string Only bodies in this layer, and for `world.raycast` walls in it too.
---@field ignore? Body|Wall|Kind|string|(Body|Wall|Kind|string)[] Bodies, kinds or layers to leave out, and for `world.raycast` walls.
---@field sensors? boolean Whether to find sensors. Default true, but false for `world.raycast`.
---@field radius? number For `world.raycast` alone: casts a circle instead of a ray.

---The body at a point, or nil. Of several, the newest.
---@param pos Vec
---@param filter? Kind|Filter
---@return Body?
---@overload fun(x: number, y: number, filter?: Kind|Filter): Body?
function world.at(pos, filter) end

---The bodies that overlap a circle, oldest first.
---@param pos Vec
---@param radius number
---@param filter? Kind|Filter
---@return Body[]
---@overload fun(x: number, y: number, radius: number, filter?: Kind|Filter): Body[]
function world.within(pos, radius, filter) end

---The body whose edge is nearest, or nil.
---@param pos Vec
---@param filter? Kind|Filter
---@return Body?
---@overload fun(x: number, y: number, filter?: Kind|Filter): Body?
function world.nearest(pos, filter) end

---@class RayHit
---@field other Body|Wall
---@field point Vec On its surface.
---@field normal Vec Of length 1, out of its surface.
---@field distance number How far the ray, or the circle's centre, went.

---The first body or wall on a line, or nil. It skips sensors, bodies that are not solid, what it starts inside,
---and a one-way wall from below. It does not feel the seams between tiles that lie flush.
---@param from Vec
---@param to Vec
---@param filter? Kind|Filter
---@return RayHit?
---@overload fun(x1: number, y1: number, x2: number, y2: number, filter?: Kind|Filter): RayHit?
function world.raycast(from, to, filter) end

---A point from `sampler` where a circle fits, or nil. It gives up after 1,000 tries.
---@param radius number|Shape A shape needs room for its whole `radius`, so that it fits at any angle.
---@param sampler fun(): Vec
---@return Vec?
function world.find_space(radius, sampler) end

---@class PredictedHit
---@field other Body|Wall
---@field point Vec
---@field normal Vec Of length 1, towards the predicted body.
---@field speed number How fast the two close along the normal.
---@field impulse number
---@field time number Seconds from now.
---@field tick integer Its tick, as an index into the path.

---@class PredictOptions
---@field hits? integer It ends early, with the tick that brings that many hits.

---Where a body will go, for an aiming line. It runs the physics alone, on a copy of the world, and changes
---nothing. If no script interferes, the result is what then happens, to the bit. Lifetimes run out, and the path
---ends with the body's; `init`, `update`, `hit`, timers and tweens do not run. It takes as long as the physics of
---those ticks would, within the time limit. If `world.time_scale` is 0, it counts as 1, and `world.paused` does
---not stop it. For a slingshot: `local path = world.predict(Bird, 1.5, { pos = SLING, vel = SLING - input.mouse })`.
---@param what Body|Kind A live body, or a kind that would be spawned.
---@param seconds number Of game time, up to 100,000 ticks.
---@param fields? BodyFields Set on it first. In a drawing callback, that is as the next `update` would set them.
---@param options? PredictOptions
---@return Vec[] path Its position after each tick.
---@return PredictedHit[] hits In order. For a body with no `hit` or `leave`, they begin with what it is touching now.
function world.predict(what, seconds, fields, options) end
