---@meta
-- The camera maps the world to the logical screen, for all but `scene.hud`. At first the two are the same.

---@class camera
---@field pos Vec The world point at the screen's centre.
---@field zoom number Above 1 magnifies. Default 1.
---@field angle number In radians. Default 0.
---@field controls boolean The wheel zooms, and a right-drag pans. Default false.
---@field bounds table|Map? The view stays in this map or `{ x, y, width, height }`, or is centred on it. Reads as those names.
camera = {}

---@class FollowOptions
---@field lag? number The seconds that it takes to close 63% of the gap. At 0 it is locked on. Default 0.15.

---Keeps a body in the centre; nil stops. In `scene.init` the camera starts on the body.
---@param body Body?
---@param options? FollowOptions
function camera.follow(body, options) end

---Shakes the picture for a moment. `camera.pos`, `input.mouse` and the random numbers are left alone.
---@param amount number In pixels of the screen.
function camera.shake(amount) end

---The world point at a point of the screen.
---@param pos Vec
---@return Vec
---@overload fun(x: number, y: number): Vec
function camera.to_world(pos) end

---Where a world point is on the screen.
---@param pos Vec
---@return Vec
---@overload fun(x: number, y: number): Vec
function camera.to_screen(pos) end
