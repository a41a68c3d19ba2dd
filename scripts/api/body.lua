---@meta
-- A body is a disc, or any `shape`. `Ball = kind { defaults }` declares a kind, and `Ball { fields }` spawns one of
-- it. Any name that is not listed here is a field of your own.
--
-- The callbacks are methods of a kind, or fields of a single body. Any of them may spawn, change or remove
-- anything. A body without callbacks costs no Lua time. A crowd of bullets should ignore its own layer, or each
-- calls `hit` for every other that it crosses.

---Declares a kind of body; call the kind to spawn one. A kind's functions are its bodies' methods, and each body
---gets its own copy of a default that is a plain table. Several arguments are merged, and later ones
---override earlier ones. A table's fields are copied. A kind becomes a parent: the new kind inherits its fields,
---even those added later, and counts as the parent in queries and for `is`. To turn off an inherited callback, set
---it to false.
---@param defaults? BodyFields|Kind
---@param ... BodyFields|Kind
---@return Kind
function kind(defaults, ...) end

---@class Body
---@field pos Vec Its centre, or the origin of its `shape`. Default `vec(0, 0)`.
---@field x number The x component of `pos`.
---@field y number The y component of `pos`.
---@field vel Vec Of its centre of mass, in pixels a second.
---@field vx number The x component of `vel`.
---@field vy number The y component of `vel`.
---@field angle number In radians.
---@field spin number In radians a second.
---@field shape Shape? From `geom.box` and the like; nil for a disc. A body that is given one has all that needs `api = 2`.
---@field radius number Default 10. How far a `shape` reaches from `pos`: setting it scales the shape, and a new shape resets it.
---@field mass number Its area, until it is set. nil makes it follow the area again.
---@field inertia number Read-only. Its moment of inertia about its centre of mass: for a disc, `mass * radius^2 / 2`. Needs `api = 2`.
---@field bounce number Restitution: the fraction of speed kept. Default 0.5; above 1 for a bumper. A pair uses the larger.
---@field friction number Default 0.4. A pair uses `sqrt(a * b)`.
---@field rolling number Rolling resistance: on level ground a rolling ball slows at `rolling * gravity`. Default 0. Needs `api = 2`.
---@field damping number Drag: speed decays as `exp(-damping * t)`. Default 0.
---@field spin_damping number The same for `spin`. Default 0.
---@field gravity_scale number Scales gravity and attraction. Default 1.
---@field upright boolean Fixed rotation: it never spins.
---@field fixed boolean Nothing pushes it: it is static, or kinematic if you give it a velocity. Its mass can still attract.
---@field sensor boolean It reports touches, and pushes nothing. It senses walls, fixed bodies and other sensors too.
---@field solid boolean When false, it touches nothing. Default true.
---@field attracts boolean It pulls every other body. The acceleration is `world.G * mass / distance^2`.
---@field response "bounce"|"push"|"slide" "push" undoes overlap but keeps velocity; "slide" makes a [character](characters.md).
---@field max_slope number The steepest ground that a character stands on, in radians. Default `math.rad(50)`. Needs `api = 2`.
---@field step_height number The highest step that a character walks up or down. Default 0. Needs `api = 2`.
---@field ground Contact? Read-only. What a character stands on; nil in the air. Needs `api = 2`.
---@field air_time number Read-only. The seconds since a character last had a `ground`. Needs `api = 2`.
---@field wall_side integer Read-only. -1 if a character touches a wall or a body on its left, 1 on its right, or else 0. Needs `api = 2`.
---@field layer string? A name for `ignores` and for queries. A world has up to 63.
---@field ignores (string|Body)[]? The layers and bodies that it passes through. To change it, assign a list.
---@field lifetime number? Seconds until it is removed. nil for never.
---@field color Color Default: one from the palette.
---@field visible boolean Default true.
---@field z number A higher one is drawn later. Default 0.
---@field glow number The strength of a halo. Default 0.
---@field trail number Seconds of trail behind it. Default 0.
---@field sprite (string|Sprite|Canvas)? An image in place of the circle or shape. A `color` tints it.
---@field shader string? A GLSL file that colours it. Its uniforms take the body's fields of the same names.
---@field draggable boolean The mouse can drag and throw it.
---@field shadows boolean While it is solid and visible, it casts shadows from `draw.light`. Default true. Needs `api = 2`.
---@field id integer Read-only. Unique among bodies, walls and joints.
---@field kind Kind? Read-only. nil for a `world.circle`.
---@field alive boolean Read-only. False once it is removed.
---@field [string] any
local Body = {}

---Callback. Runs when it is spawned.
function Body:init() end

---Callback. Runs every tick, after `scene.update`. Bodies take turns in order of creation, and one spawned
---during those turns starts on the next tick.
---@param dt number
function Body:update(dt) end

---Callback. Draws it, instead of the default look. The origin is its `pos`, and the axes turn with it.
function Body:draw() end

---Callback. A collision or overlap begins; every bounce calls it again. Collisions are reported after the physics, in
---the order they happened, to both objects. If an earlier callback removed either object, neither is called. If the
---first of the two calls removes the other object, that object is not called.
---@param other Body|Wall
---@param contact Hit
function Body:hit(other, contact) end

---Callback. It stops touching `other`, or `other` is removed while they touch.
---@param other Body|Wall
function Body:leave(other) end

---Takes it out of the world. Its joints and timers go too, and it gets no more callbacks. Its fields stay readable,
---and removing it again does nothing.
function Body:remove() end

---Adds `impulse / mass` to its velocity.
---@param impulse Vec
---@param at? Vec The point of the world that is struck, which spins it too. Default: its centre of mass. Needs `api = 2`.
---@return self
function Body:impulse(impulse, at) end

---Pushes it during this tick.
---@param force Vec
---@param at? Vec As for `impulse`.
---@return self
function Body:force(force, at) end

---Twists it during this tick: `spin` gains `torque / inertia` a second. Needs `api = 2`.
---@param torque number
---@return self
function Body:torque(torque) end

---Moves it, with no trail or interpolation between. Move what is joined to it as well.
---@param pos Vec
---@return self
---@overload fun(self: Body, x: number, y: number): Body
function Body:teleport(pos) end

---Makes a character fall through the one-way wall that it stands on. Otherwise it does nothing. Needs `api = 2`.
---@return self
function Body:drop() end

---Converts a point from local to world coordinates. Local coordinates have their origin at `pos`, and turn with
---`angle`. Needs `api = 2`.
---@param point Vec
---@return Vec
---@overload fun(self: Body, x: number, y: number): Vec
function Body:to_world(point) end

---Converts a point from world to local coordinates. Needs `api = 2`.
---@param point Vec
---@return Vec
---@overload fun(self: Body, x: number, y: number): Vec
function Body:to_local(point) end

---@class OrbitOptions
---@field clockwise? boolean Default false.
---@field eccentricity? number 0 is a circle, below 1 an ellipse, and from 1 it escapes. Default 0.

---Sets its velocity to orbit a body that `attracts`. Where it is now becomes the orbit's nearest point.
---@param other Body
---@param options? OrbitOptions
---@return self
function Body:orbit(other, options) end

---Whether it is of that kind, or of one made from it.
---@param kind Kind
---@return boolean
function Body:is(kind) end

---What it touches now, asleep or not. For a sensor, what it overlaps.
---@return Contact[]
function Body:contacts() end

---As `timer.after`, but cancelled on removal.
---@param seconds number
---@param action fun(body: Body)
---@param options? TimerOptions
---@return Timer
function Body:after(seconds, action, options) end

---As `timer.every`, but cancelled on removal.
---@param seconds number
---@param action fun(body: Body)
---@param options? TimerOptions
---@return Timer
function Body:every(seconds, action, options) end

---As `timer.task`, but cancelled on removal.
---@param action fun(body: Body)
---@param options? TimerOptions
---@return Timer
function Body:start_task(action, options) end

---The start of a touch.
---@class Hit
---@field point Vec
---@field normal Vec Of length 1, towards the object whose `hit` is running.
---@field speed number How fast the two were closing.
---@field impulse number The size of the impulse that the collision gave each of them.

---A touch that is going on.
---@class Contact
---@field other Body|Wall
---@field point Vec
---@field normal Vec Of length 1, towards the body whose `contacts` this is. Standing on the ground, `y < 0`.
---@field depth number The overlap.

---Any of a body's fields and callbacks, and any of your own.
---@class (partial) BodyFields: Body
---@field pos? Vec

---A table of defaults and methods. Calling it spawns a body.
---@class Kind: Body
---@overload fun(fields?: BodyFields): Body
