-- Dragging what the layout made, while paused. It edits the numbers in the source, as a slider does.
local Adjustment = require "tools.adjustment"
local coordinates = require "tools.coordinates"
local native = require "tools.native"
local selection = require "tools.selection"
local status = require "tools.status"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local ui = require "tools.ui"

local mover = {}

local HANDLE_RADIUS, HANDLE_REACH, HANDLE_LIMIT = 4, 9, 500
local LEAST_DRAG = 4 -- a shorter one is a click

---@class tools.Drag
---@field id integer
---@field handle? integer Which point of a wall, if not all.
---@field from tools.Point Where the pointer was, in the world.
---@field placement tools.Placement As it was at the start.
---@field written tools.Written
---@field adjustment tools.Adjustment
---@field decimals integer
---@field offset tools.Point To add to what was written.
---@field is_proven? boolean The numbers have been seen to move it.

local held ---@type tools.Drag?
local last_wall ---@type integer? Its handles stay within reach as the pointer leaves it.

local function tell(text) toasts.show("info", text, "slider") end

local function each_handle(placement, visit)
  if not placement or not placement.has_handles or #placement.points > HANDLE_LIMIT then return end
  for i, point in ipairs(placement.points) do
    local x, y = native.to_window(point.x + placement.drift.x, point.y + placement.drift.y)
    if x then visit(i, x, y) end
  end
end

---@return integer? index Of the nearest point within reach.
local function handle_at(placement, x, y)
  local best, least = nil, HANDLE_REACH
  each_handle(placement, function(i, handle_x, handle_y)
    local distance = math.sqrt((handle_x - x) ^ 2 + (handle_y - y) ^ 2)
    if distance < least then
      best, least = i, distance
    end
  end)
  return best
end

---@return integer? wall
function mover.pick(x, y) return last_wall and handle_at(native.placement(last_wall), x, y) and last_wall end

local function tell_computed(placement)
  local caller = placement.callers[1]
  local where = caller and (" at %s:%d"):format(caller.file, caller.line) or ""
  tell(("Its place is computed%s, so it can only be moved in the code"):format(where))
end

---@param drag { placement: tools.Placement, handle: integer? }
local function points_of(drag, placement)
  local points = (placement or drag.placement).points
  return drag.handle and { points[drag.handle] } or points
end

---@return tools.Drag?
local function begin(id, event)
  local placement, needs_api = native.placement(id)
  if needs_api then return tell("Add scene.config { api = 2 } to move things by hand") end
  if not placement then return tell("Only what scene.layout makes can be moved by hand") end

  local drag = { id = id, placement = placement, handle = handle_at(placement, event.x, event.y) }
  -- A helper may work out all a wall's points from the first.
  local points = points_of(drag)
  drag.written = coordinates.find(points, placement.callers)
    or #points > 1 and coordinates.find({ points[1] }, placement.callers)
  if not drag.written then return tell_computed(placement) end

  local x, y = native.to_world(event.x, event.y)
  drag.from, drag.decimals = { x = x, y = y }, coordinates.count_decimals(event.x, event.y)
  drag.offset = { x = 0, y = 0 }
  local is_body = placement.is_body
  local name = is_body and "The body" or drag.handle and "The point" or "The wall"
  if is_body and #selection.bodies == 0 then selection.choose(id) end
  drag.adjustment = Adjustment.begin(coordinates.span(drag.written, name), drag.written.version)
  return drag
end

---@param drag tools.Drag
local function follow(drag, pointer_x, pointer_y)
  local x, y = native.to_world(pointer_x, pointer_y)
  if not x then return end

  -- A new place takes effect at once, so it has to include how far play has moved the thing. A
  -- wall's first point is its pivot.
  local is_placed = not drag.handle or drag.handle == 1
  local drift = is_placed and drag.placement.drift or { x = 0, y = 0 }
  local scale = 10 ^ drag.decimals
  local function round(value) return math.floor(value * scale + 0.5) / scale end
  drag.offset = { x = round(x - drag.from.x + drift.x), y = round(y - drag.from.y + drift.y) }
  drag.adjustment.literal = coordinates.shift(drag.written, drag.adjustment.source, drag.offset)
end

-- Where one of the points that are held should now be.
local function goal_of(drag, i)
  local start = points_of(drag)[i]
  return { x = start.x + drag.offset.x, y = start.y + drag.offset.y }
end

local function has_followed(drag)
  local placement = native.placement(drag.id)
  if not placement or #placement.points ~= #drag.placement.points then return false end
  for i, point in ipairs(points_of(drag, placement)) do
    if not coordinates.are_same(point, goal_of(drag, i)) then return false end
  end
  return true
end

-- The numbers were found by their values, so they may turn out to be something else's.
---@param drag tools.Drag
---@return boolean is_still_held
local function apply(drag, is_urgent)
  local adjustment = drag.adjustment
  adjustment:apply(is_urgent)
  local is_current = adjustment.applied == adjustment.literal and not adjustment.problem
  if drag.is_proven or not is_current or adjustment.literal == adjustment.original then return true end

  drag.is_proven = has_followed(drag)
  if drag.is_proven then return true end

  adjustment.literal = adjustment.original
  adjustment:apply(true)
  tell_computed(drag.placement)
  return false
end

local function let_go()
  local drag = held
  held = nil
  if not drag or not apply(drag, true) then return end
  local goal = goal_of(drag, 1)
  drag.adjustment:finish(("%s is now at %.10g, %.10g"):format(drag.adjustment.tweak.name, goal.x, goal.y))
end

---Takes a press on a body or a wall.
---@param event tools.Event
---@param click fun() Called if the pointer is let go where it was pressed.
---@return tools.Region
function mover.grab(id, event, click)
  local press, has_moved = { x = event.x, y = event.y }, false
  local region = { x = 0, y = 0, w = 0, h = 0, cursor = "hand" }
  function region.drag(x, y)
    if not has_moved and math.abs(x - press.x) + math.abs(y - press.y) >= LEAST_DRAG then
      has_moved, held = true, status.mode == "paused" and begin(id, press) or nil
    end
    if held then follow(held, x, y) end
  end
  function region.release()
    if not has_moved then click() end
    let_go()
  end
  return region
end

function mover.update()
  if held and status.mode ~= "paused" then let_go() end
  if held and not apply(held) then held = nil end
end

---Draws the handles of the wall that is held, or else of the one under the pointer.
---@param wall integer?
function mover.draw(wall)
  last_wall = held and held.id or wall
  local placement = last_wall and native.placement(last_wall)
  if held and not held.placement.is_body then native.outline_wall(held.id, theme.teal, 1.5) end

  local active = held and held.handle or not held and handle_at(placement, ui.x, ui.y)
  each_handle(placement, function(i, x, y)
    local radius = HANDLE_RADIUS + (i == active and 2 or 0)
    native.circle(x, y, radius + 1.5, theme.well)
    native.circle(x, y, radius, i == active and theme.amber or theme.teal)
  end)
end

return mover
