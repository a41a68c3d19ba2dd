---@meta
-- Ways round the walls and solid tiles, for a top-down game. Bodies, sensors and one-way walls are no obstacle.

---@class NavigationOptions
---@field radius? number Of the body that is to follow it. Default 0.
---@field cell_size? number Of the search's grid. Default: that of the oldest map, or else half of `radius`, but at least 12.

---A short way between two points: its corners, starting with `from`. It ends at `to`, or as near to it as the body
---fits. Nil if there is no way.
---@param from Vec
---@param to Vec
---@param options? NavigationOptions
---@return Vec[]?
---@overload fun(x1: number, y1: number, x2: number, y2: number, options?: NavigationOptions): Vec[]?
function world.path(from, to, options) end

---The way to one goal from everywhere, for a crowd. It follows the walls as they change. For a goal that moves, make
---a new one each tick.
---@param goal Vec
---@param options? NavigationOptions
---@return Flow
---@overload fun(x: number, y: number, options?: NavigationOptions): Flow
function world.flow(goal, options) end

---@class Flow
local Flow = {}

---Which way to go, of length 1. Zero at the goal, and where there is no way.
---@param pos Vec
---@return Vec
---@overload fun(self: Flow, x: number, y: number): Vec
function Flow:direction(pos) end

---Roughly how far there is to go, or nil where there is no way.
---@param pos Vec
---@return number?
---@overload fun(self: Flow, x: number, y: number): number?
function Flow:distance(pos) end
