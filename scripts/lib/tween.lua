-- timer.tween: moves fields to new values over time.

---@type Engine
local engine = ...
local curves = engine.library["easing.lua"]
local timers = engine.library["timer.lua"]
local mix, is_active, SLACK = engine.api.color.mix, timers.is_active, engine.SLACK

-- One field's way from its value to its goal.
---@class Track
---@field key any TAKEN once a newer tween has taken the field over.
---@field tween TweenState?
---@field from any
---@field to any
---@field change (number|Vec)? For all but a color.
---@field low number? With `high`, the limits of an engine field.
---@field high number?

---@class TweenState: TimerState
---@field target any
---@field start number
---@field seconds number
---@field curve Curve
---@field tracks Track[]
---@field held integer How many of its tracks have not been taken over.

local state = {
  ---@type TweenState[]
  running = {},
  ---@type table<any, { tweens: integer, tracks: table<any, Track> }> For each target, what moves its fields.
  movers = {},
}

local TAKEN = {}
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
  }
end

---@param tween TweenState
local function release(tween)
  tween.running = false
  local movers = state.movers[tween.target]
  for _, track in ipairs(tween.tracks) do
    movers.tracks[track.key] = nil
  end
  movers.tweens = movers.tweens - 1
  if movers.tweens == 0 then state.movers[tween.target] = nil end
end

-- Gives a tween its fields. An older one that is left with none ends.
---@param tween TweenState
local function claim(tween)
  local movers = state.movers[tween.target] or { tweens = 0, tracks = {} }
  state.movers[tween.target], movers.tweens = movers, movers.tweens + 1
  for _, track in ipairs(tween.tracks) do
    local older = movers.tracks[track.key]
    if older then
      older.key, older.tween.held = TAKEN, older.tween.held - 1
      if older.tween.held == 0 then older.tween.running = false end
    end
    track.tween, movers.tracks[track.key] = tween, track
  end
end

---@param tween TweenState
---@param elapsed number
local function step(tween, elapsed)
  local target, tracks = tween.target, tween.tracks
  local ended = elapsed >= tween.seconds - SLACK
  local share = ended and 1 or tween.curve(elapsed / tween.seconds)
  if type(share) ~= "number" then engine.refuse(share, "what the easing returns", "a number") end
  for i = 1, #tracks do
    local track = tracks[i]
    local value, low = track.to, track.low
    if not ended then
      value = track.change and track.from + track.change * share or mix(track.from, value, share)
      if low then value = value < low and low or value > track.high and track.high or value end
    end
    if track.key ~= TAKEN then target[track.key] = value end
  end
  if ended then tween.running = false end
end

function state.advance()
  local running, kept = state.running, 0
  local now, unscaled_now = engine.clock(), engine.clock(true)
  for i = 1, #running do
    local tween = running[i]
    if is_active(tween) then
      step(tween, (tween.unscaled and unscaled_now or now) - tween.start)
    else
      tween.running = false
    end
  end
  for i = 1, #running do
    local tween = running[i]
    running[i] = nil
    if tween.running then
      kept = kept + 1
      running[kept] = tween
    else
      release(tween)
    end
  end
end

function engine.api.timer.tween(target, seconds, goals, easing, options)
  local name = engine.type_name(target)
  if type(target) ~= "table" and (type(target) ~= "userdata" or SORTS[name]) then
    engine.refuse(target, "the target", "something with fields, such as a table or a body")
  end
  timers.check_seconds(seconds)
  if type(goals) ~= "table" then engine.refuse(goals, "the goals", "a table such as { x = 100 }") end
  local tracks = {}
  for key, goal in pairs(goals) do
    tracks[#tracks + 1] = make_track(target, key, goal)
  end
  local tween = timers.create({
    target = target,
    owner = IN_WORLD[name] and target,
    start = 0,
    seconds = seconds,
    curve = check_curve(easing),
    tracks = tracks,
    held = #tracks,
  }, options)
  tween.start = engine.clock(tween.unscaled)
  -- A field that cannot be written fails here, where there is a line of the scene's to blame.
  for _, track in ipairs(tracks) do
    target[track.key] = track.from
  end
  claim(tween)
  state.running[#state.running + 1] = tween
  return tween
end

return state
