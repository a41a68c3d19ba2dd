-- Turns the mouse, keys, pads and fingers into what happens to widgets.
--
-- Input is read once a tick, against the widgets as they were shown on the tick before. So a widget never
-- hears the key that opened its menu, and a pointer hits what the player saw.

---@class UiTarget A widget as it was shown.
---@field id string
---@field label string
---@field sort string
---@field root string The id of its outermost container.
---@field low Vec Its corners on the screen.
---@field high Vec
---@field takes_focus boolean

local REPEAT_DELAY, REPEAT_EVERY = 0.4, 0.08 -- Seconds.
local DRAG = 12 -- A pointer that moves further while it is down may scroll.
local CONFIRM = { "enter", "num_enter", "space", "pad_a" }
local DIRECTIONS = {
  { way = vec(0, -1), keys = { "up", "pad_up", "w" } },
  { way = vec(0, 1), keys = { "down", "pad_down", "s" } },
  { way = vec(-1, 0), keys = { "left", "pad_left", "a" } },
  { way = vec(1, 0), keys = { "right", "pad_right", "d" } },
}

local focus = {
  tick = -1,
  ---@type UiTarget[] Of the tick before, and so far of this one.
  shown = {},
  showing = {},
  ---@type table<string, { low: Vec, high: Vec, overflows: boolean }> Outermost containers, likewise.
  areas = {},
  new_areas = {},
  ---@type table<string, table<string, boolean>> The labels in each, even in one that a modal one hides.
  pages = {},
  new_pages = {},
  ---@type string? The widget that keys go to, and the one that the pointer holds down.
  id = nil,
  held = nil,
  ---@type Vec? Where the pointer went down.
  grip = nil,
  is_scrolling = false,
  ---@type table<string, number> When each held key next repeats.
  repeats = {},

  -- What has happened on this tick.
  ---@type string? The widget that was pressed.
  chosen = nil,
  ---@type "keys" | "pad" | "pointer" | nil
  chosen_by = nil,
  slide = 0, -- Left or right, on a widget that uses those.
  has_moved = false, -- Keys have moved the focus.
}

---@param id string?
---@return UiTarget?
function focus.find(id)
  for _, target in ipairs(focus.shown) do
    if target.id == id then return target end
  end
end

---@param area { low: Vec, high: Vec }
---@return boolean
function focus.points_at(area)
  local x, y = input.mouse_screen:unpack()
  return x >= area.low.x and x < area.high.x and y >= area.low.y and y < area.high.y
end

-- True when something goes down, and then at intervals while it is held.
---@param name string
---@param is_pressed boolean
---@param is_down boolean
---@return boolean
local function repeats(name, is_pressed, is_down)
  local due, now = focus.repeats[name], os.clock()
  local fires = is_pressed or is_down and due ~= nil and now >= due
  if fires then due = now + (is_pressed and REPEAT_DELAY or REPEAT_EVERY) end
  focus.repeats[name] = is_down and due or nil
  return fires
end

---@param key Key
---@return boolean
function focus.key(key) return repeats(key, input.pressed(key), input.down(key)) end

---@param is_typing boolean Letters are then not directions.
---@return Vec?
local function read_direction(is_typing)
  local stick, found = vec(input.axis("left_x"), input.axis("left_y")), nil
  for _, direction in ipairs(DIRECTIONS) do
    local way, name = direction.way, "stick " .. direction.keys[1]
    local is_held = focus.repeats[name] ~= nil
    local is_pushed = stick:dot(way) > math.max(is_held and 0.3 or 0.5, math.abs(stick:cross(way)))
    if repeats(name, is_pushed and not is_held, is_pushed) then found = way end
    for i = 1, is_typing and 2 or 3 do
      if focus.key(direction.keys[i]) then found = way end
    end
  end
  return found
end

-- The nearest widget that way, or else the furthest the other way. Being out of line counts against both.
---@param from UiTarget
---@param way Vec
---@return UiTarget
local function neighbour(from, way)
  local WRAPPED = 1e6
  local center, best, least = from.low:lerp(from.high, 0.5), from, math.huge
  for _, target in ipairs(focus.shown) do
    local offset = target.low:lerp(target.high, 0.5) - center
    local reach = (target.high - target.low + from.high - from.low) / 2
    local ahead, aside = offset:dot(way), math.abs(offset:cross(way))
    local is_in_line = aside < math.abs(reach:cross(way))
    local cost = ahead + aside * (is_in_line and 0.01 or 4) + (ahead < 0 and WRAPPED or 0)
    local is_apart = math.abs(ahead) >= math.abs(reach:dot(way)) - 1 and (is_in_line or way.y ~= 0)
    if target.takes_focus and is_apart and cost < least then
      best, least = target, cost
    end
  end
  return best
end

---@param from UiTarget
---@param step integer
---@return UiTarget
local function in_order(from, step)
  local targets, place = {}, 0
  for _, target in ipairs(focus.shown) do
    if target.takes_focus then targets[#targets + 1] = target end
    if target == from then place = #targets end
  end
  return targets[(place + step - 1) % #targets + 1]
end

local function read_keys()
  local current = focus.find(focus.id)
  if not current then return end

  local is_typing = current.sort == "field"
  local way, goal = read_direction(is_typing), current
  if way and way.x ~= 0 and (is_typing or current.sort == "slider") then
    focus.slide = way.x
  elseif way then
    goal = neighbour(current, way)
  elseif focus.key("tab") then
    goal = in_order(current, input.down("shift") and -1 or 1)
  end
  focus.id, focus.has_moved = goal.id, goal ~= current

  for _, key in ipairs(CONFIRM) do
    if input.pressed(key) and not (is_typing and key == "space") then
      focus.chosen, focus.chosen_by = goal.id, key == "pad_a" and "pad" or "keys"
    end
  end
end

local function read_pointer()
  local under
  for _, target in ipairs(focus.shown) do
    if focus.points_at(target) then under = target end
  end

  -- A pointer that only passes by does not interrupt typing or dragging.
  local current, is_pressed = focus.find(focus.id), input.pressed("mouse1")
  local is_busy = focus.held or current and current.sort == "field"
  if under and under.takes_focus and (is_pressed or input.mouse_delta ~= vec.zero and not is_busy) then
    focus.id = under.id
  end

  if not input.down("mouse1") and not input.released("mouse1") or is_pressed then
    focus.held, focus.grip, focus.is_scrolling = nil, nil, false
  end
  if is_pressed then
    focus.held, focus.grip = under and under.id, input.mouse_screen
  end

  local held = focus.find(focus.held)
  local drag = focus.grip and input.mouse_screen - focus.grip or vec.zero
  if
    math.abs(drag.y) > math.max(DRAG, math.abs(drag.x)) and (not held or focus.areas[held.root].overflows)
  then
    focus.held, focus.is_scrolling = nil, true
  elseif held and held == under and input.released("mouse1") then
    focus.chosen, focus.chosen_by = held.id, "pointer"
  end
end

-- Every call of the library starts with this. Returns whether it is the first of its tick.
---@return boolean
function focus.begin()
  if focus.tick == scene.tick then return false end

  local is_next = focus.tick == scene.tick - 1
  focus.shown, focus.areas = is_next and focus.showing or {}, is_next and focus.new_areas or {}
  focus.pages, focus.new_pages = is_next and focus.new_pages or {}, {}
  focus.tick, focus.showing, focus.new_areas = scene.tick, {}, {}
  focus.chosen, focus.slide, focus.has_moved = nil, 0, false
  if not focus.find(focus.id) then focus.id = nil end
  if not is_next then focus.repeats = {} end

  read_pointer()
  read_keys()
  return true
end

-- A container whose labels are mostly new is another page, even though it has the same id.
---@param targets UiTarget[]
---@param root string
---@return boolean
local function is_new_page(targets, root)
  local before, labels, kept = focus.pages[root], {}, 0
  for _, target in ipairs(targets) do
    local label = target.label:lower()
    labels[label] = true
    if before and before[label] then kept = kept + 1 end
  end
  focus.new_pages[root] = labels
  return not before or #targets > 1 and kept < #targets / 2
end

-- Notes an outermost container's widgets. A new one takes the focus; a modal one hides those before it.
---@param root string
---@param targets UiTarget[]
---@param is_modal boolean?
function focus.show(root, targets, is_modal)
  if is_modal then
    focus.showing, focus.new_areas = {}, {}
  end
  table.move(targets, 1, #targets, #focus.showing + 1, focus.showing)

  local is_on_show = false
  for _, target in ipairs(focus.showing) do
    is_on_show = is_on_show or target.id == focus.id
  end
  local current = focus.find(focus.id)
  local is_lost = not focus.id or not is_on_show and (is_modal or current and current.root == root)
  local is_taken = is_new_page(targets, root) and (current or is_modal)
  for _, target in ipairs((is_lost or is_taken) and targets or {}) do
    if target.takes_focus then
      focus.id, focus.has_moved = target.id, true
      return
    end
  end
end

-- Whether that widget was pressed on this tick. Only the first to ask is told.
---@param id string
---@return boolean
function focus.take(id)
  if focus.chosen ~= id then return false end
  focus.chosen = nil
  return true
end

return focus
