-- Reading a ghost's path, which is a string of packed points, one for each tick.
local paths = {}

local POINT_SIZE = 16

---@param path string
---@return integer
function paths.length(path) return #path // POINT_SIZE end

---Past its end, a path stays at its last point.
---@param path string Not empty.
---@param index integer From 1.
---@return number x
---@return number y
function paths.point(path, index)
  local x, y = string.unpack("dd", path, POINT_SIZE * (math.min(index, paths.length(path)) - 1) + 1)
  return x, y
end

---@return number
function paths.distance(x1, y1, x2, y2) return math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2) end

---How near the line through its points comes to a place.
---@param path string
---@return number distance Infinite for an empty path.
---@return integer? index Of the point that is nearest to there.
function paths.nearest(path, x, y)
  local least, best = math.huge, nil
  for i = 1, paths.length(path) do
    local x1, y1 = paths.point(path, i)
    local x2, y2 = paths.point(path, i + 1)
    local dx, dy = x2 - x1, y2 - y1
    local along = ((x - x1) * dx + (y - y1) * dy) / math.max(dx * dx + dy * dy, 1e-18)
    along = math.max(0, math.min(1, along))

    local distance = paths.distance(x1 + along * dx, y1 + along * dy, x, y)
    if distance < least then
      least, best = distance, along > 0.5 and i + 1 or i
    end
  end
  return least, best
end

return paths
