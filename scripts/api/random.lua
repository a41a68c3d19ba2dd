---@meta
-- These and `math.random` share one generator, which starts from `scene.seed` and rewinds with the game.

---@class random
random = {}

---A number between `min` and `max`.
---@param min number
---@param max number
---@return number
function random.range(min, max) end

---An integer from `min` to `max`, both included.
---@param min integer
---@param max integer
---@return integer
function random.int(min, max) end

---True with that probability.
---@param probability number From 0 to 1.
---@return boolean
function random.chance(probability) end

---One item of a list. An empty list gives nil.
---@generic T
---@param list T[]
---@return T
function random.pick(list) end

---Shuffles a list in place, and returns it.
---@generic T
---@param list T[]
---@return T[]
function random.shuffle(list) end

---A vec of length 1.
---@return Vec
function random.direction() end

---A point in a rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@return Vec
---@overload fun(corner: Vec, width: number, height: number): Vec
function random.in_rect(x, y, width, height) end

---A point in a circle, uniform by area.
---@param center Vec
---@param radius number
---@return Vec
---@overload fun(x: number, y: number, radius: number): Vec
function random.in_circle(center, radius) end

---A point between two circles, uniform by area.
---@param center Vec
---@param min_radius number
---@param max_radius number
---@return Vec
---@overload fun(x: number, y: number, min_radius: number, max_radius: number): Vec
function random.in_donut(center, min_radius, max_radius) end

---Perlin noise, from -1 to 1: smooth, with hills about 1 apart. It depends on `scene.seed`, and draws no random number.
---@param x number
---@param y? number
---@param z? number
---@return number
---@overload fun(pos: Vec, z?: number): number
function random.noise(x, y, z) end
