-- timer.tween: moves fields to new values over time.

---@type Engine
local engine = ...
local curves = engine.library["easing.lua"]
local timers = engine.library["timer.lua"]
local mix, SLACK = engine.api.color.mix, engine.SLACK

-- One field's way from its value to its goal. A track and a tween have eight fields each: a ninth would
-- double the table, and a crowd's tweens take as long as their memory does to read.
---@class Track
---@field key any TAKEN once a newer tween has taken the field over.
---@field tween TweenState?
---@field from any
---@field to any
---@field change (number|Vec)? For all but a color.
---@field low number? With `high`, the limits of an engine field.
---@field high number?
---@field next Track|false The next of its tween.

---@class TweenState: TimerState
---@field target any
---@field start number
---@field seconds number
---@field curve Curve
---@field track Track|false The first.

local state = {
  ---@type TweenState[]
  running = {},
  ---@type table<any, table> For each target, the track that moves each field, and at COUNT how many do.
  movers = {},
}

local TAKEN, COUNT = {}, {}
local SORTS = { number = "number", vec = "vec", color = "color", string = "color" }
local IN_WORLD = { body = true, wall = true, joint = true }
local EASINGS = {}
for name in pairs(curves) do
  EASINGS[#EASINGS + 1] = name
end

---@param easing any
---@return Curve
local function check_curve(easing)
  if easing == nil then return curves.quad_in_out end
  if type(easing) == "function" then return easing end
  if type(easing) ~= "string" then engine.refuse(easing, "the easing", "a name or a function") end
  if not curves[easing] then engine.check_choice(easing, "easing", EASINGS) end
  return curves[easing]
end

---@param target any
---@param key any
---@param goal any
---@return Track
local function make_track(target, key, goal)
  local sort, from = SORTS[engine.type_name(goal)], target[key]
  if not sort or sort == "number" and goal - goal ~= 0 then
    engine.refuse(goal, ("the goal for %s"):format(key), "a finite number, a vec or a color")
  end
  if SORTS[engine.type_name(from)] ~= sort then
    engine.refuse(from, ("the target's %s"):format(key), "a " .. sort)
  end
  local low, high = engine.limits(target, key)
  if sort == "color" then
    mix(from, goal, 0)
  elseif low then
    goal = goal < low and low or goal > high and high or goal
  end
  return {
    key = key,
    from = from,
    to = goal,
    change = sort ~= "color" and goal - from,
    low = low,
    high = high,
    next = false,
  }
end

---@param tween TweenState
local function release(tween)
  tween.running = false
  local movers, track = state.movers[tween.target], tween.track
  while track do
    if track.key ~= TAKEN then
      movers[track.key], movers[COUNT] = nil, movers[COUNT] - 1
    end
    track = track.next
  end
  if movers and movers[COUNT] == 0 then state.movers[tween.target] = nil end
end

-- A tween that is left with no field ends.
---@param track Track
local function take_over(track)
  track.key = TAKEN
  local held = track.tween.track
  while held and held.key == TAKEN do
    held = held.next
  end
  if not held then track.tween.running = false end
end

-- Gives a tween its fields.
---@param tween TweenState
local function claim(tween)
  local movers, track = state.movers[tween.target] or { [COUNT] = 0 }, tween.track
  while track do
    if track.key ~= TAKEN then
      local older = movers[track.key]
      if older then
        take_over(older)
      else
        movers[COUNT] = movers[COUNT] + 1
      end
      state.movers[tween.target], track.tween, movers[track.key] = movers, tween, track
    end
    track = track.next
  end
end

-- After an edit to the layout, which may have given tweens other targets.
function state.reclaim()
  local all = state.running
  state.running, state.movers = {}, {}
  for _, tween in ipairs(all) do
    if tween.running then
      claim(tween)
      table.insert(state.running, tween)
    end
  end
end

---@param tween TweenState
---@param elapsed number
---@return boolean is_under_way
local function step(tween, elapsed)
  local target, track, seconds = tween.target, tween.track, tween.seconds
  local ended = elapsed >= seconds - SLACK
  local share = ended and 1 or tween.curve(elapsed / seconds)
  if type(share) ~= "number" then engine.refuse(share, "what the easing returns", "a number") end
  -- A tween that takes no time is a jump.
  if seconds == 0 then engine.glide(false) end
  while track do
    local key, value = track.key, track.to
    if not ended then
      local change, low = track.change, track.low
      value = change and track.from + change * share or mix(track.from, value, share)
      if low then value = value < low and low or value > track.high and track.high or value end
    end
    if key ~= TAKEN then target[key] = value end
    track = track.next
  end
  if seconds == 0 then engine.glide(true) end
  return not ended
end

function state.advance()
  local running, kept = state.running, 0
  local now, unscaled_now, count = engine.clock(), engine.clock(true), #running
  engine.glide(true)
  for i = 1, count do
    local tween = running[i]
    local owner = tween.owner
    local is_active = tween.running and (not owner or owner.alive)
    if is_active and step(tween, (tween.unscaled and unscaled_now or now) - tween.start) then
      kept = kept + 1
      running[kept] = tween
    else
      release(tween)
    end
  end
  engine.glide(false)
  -- An easing or a target's metamethod may have started more. As many nils follow those as tweens have ended.
  if kept < count then table.move(running, count + 1, #running + count - kept, kept + 1) end
end

function engine.api.timer.tween(target, seconds, goals, easing, options)
  local name = engine.type_name(target)
  if type(target) ~= "table" and (type(target) ~= "userdata" or SORTS[name]) then
    engine.refuse(target, "the target", "something with fields, such as a table or a body")
  end
  timers.check_seconds(seconds)
  if type(goals) ~= "table" then engine.refuse(goals, "the goals", "a table such as { x = 100 }") end
  local first, last
  for key, goal in pairs(goals) do
    local track = make_track(target, key, goal)
    if last then last.next = track end
    first, last = first or track, track
  end
  local tween = timers.create({
    target = target,
    owner = IN_WORLD[name] and target,
    start = 0,
    seconds = seconds,
    curve = check_curve(easing),
    track = first or false,
  }, options)
  tween.start = engine.clock(tween.unscaled)
  -- A field that cannot be written fails here, where there is a line of the scene's to blame.
  local track = tween.track
  while track do
    target[track.key] = track.from
    track = track.next
  end
  claim(tween)
  state.running[#state.running + 1] = tween
  return tween
end

return state
