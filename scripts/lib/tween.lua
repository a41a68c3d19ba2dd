-- timer.tween: moves fields to new values over time.

---@type Engine
local engine = ...
local curves = engine.library["easing.lua"]
local timers = engine.library["timer.lua"]
local mix = engine.api.color.mix

---@class TweenState: TimerState
---@field target any
---@field start number
---@field seconds number
---@field curve Curve
---@field from table<any, any>
---@field to table<any, any>

local SLACK = 1e-9

local state = {
  ---@type TweenState[]
  running = {},
  ---@type table<any, table<any, TweenState>> For each target, the tween that moves each field.
  movers = {},
}

-- What a value is tweened as: "number", "vec" or "color", if anything.
---@param value any
---@return string
local function sort_of(value)
  local name = engine.type_name(value)
  return name == "string" and "color" or name
end

---@param easing any
---@return Curve
local function check_curve(easing)
  if easing == nil then return curves.quad_in_out end
  if type(easing) == "function" then return easing end
  if type(easing) ~= "string" then timers.refuse(easing, "the easing", "a name or a function") end
  if curves[easing] then return curves[easing] end
  error(
    ("there is no easing '%s'; did you mean '%s'?"):format(
      easing,
      engine.suggest(easing, curves) or "quad_out"
    )
  )
end

---@param target any
---@param goals table<any, any>
---@return table<any, any> from
---@return table<any, any> to
local function check_goals(target, goals)
  if type(goals) ~= "table" then timers.refuse(goals, "the goals", "a table such as { x = 100 }") end
  local from, to = {}, {}
  for key, goal in pairs(goals) do
    local sort, value = sort_of(goal), target[key]
    if sort ~= "number" and sort ~= "vec" and sort ~= "color" or goal ~= goal then
      timers.refuse(goal, ("the goal for %s"):format(key), "a number, a vec or a color")
    end
    if sort_of(value) ~= sort then timers.refuse(value, ("the target's %s"):format(key), "a " .. sort) end
    if sort == "color" then mix(value, goal, 0) end
    from[key], to[key] = value, goal
  end
  return from, to
end

---@param tween TweenState
local function release(tween)
  tween.active = false
  local movers = state.movers[tween.target]
  if not movers then return end
  for key in pairs(tween.to) do
    if movers[key] == tween then movers[key] = nil end
  end
  if next(movers) == nil then state.movers[tween.target] = nil end
end

---@param tween TweenState
local function step(tween)
  local target, elapsed = tween.target, engine.clock(tween.unscaled) - tween.start
  if elapsed >= tween.seconds - SLACK then
    for key, goal in pairs(tween.to) do
      target[key] = goal
    end
    tween.active = false
    return
  end
  local share = tween.curve(elapsed / tween.seconds)
  for key, goal in pairs(tween.to) do
    local from = tween.from[key]
    local value = sort_of(goal) == "color" and mix(from, goal, share) or from + (goal - from) * share
    -- A curve that overshoots must not make a size negative.
    if key == "radius" and type(target) == "userdata" then value = math.max(value, 1e-3) end
    target[key] = value
  end
end

function state.advance()
  local running, kept = state.running, 0
  for i = 1, #running do
    local tween = running[i]
    if tween.owner and not tween.owner.alive then tween.active = false end
    if tween.active then step(tween) end
  end
  for i = 1, #running do
    local tween = running[i]
    running[i] = nil
    if tween.active then
      kept = kept + 1
      running[kept] = tween
    else
      release(tween)
    end
  end
end

function engine.api.timer.tween(target, seconds, goals, easing, options)
  local name = engine.type_name(target)
  local in_world = name == "body" or name == "wall" or name == "joint"
  if name ~= "table" and not in_world then
    timers.refuse(target, "the target", "a table, a body, a wall or a joint")
  end
  timers.check_seconds(seconds)
  local from, to = check_goals(target, goals)
  -- A body may shrink to nothing, or as near as a body can.
  if name == "body" and to.radius == 0 then to.radius = 1e-3 end
  local unscaled = timers.check_options(options)
  local tween = timers.create {
    target = target,
    owner = in_world and target or nil,
    unscaled = unscaled,
    start = engine.clock(unscaled),
    seconds = seconds,
    curve = check_curve(easing),
    from = from,
    to = to,
  }
  -- The newest tween of a field takes it over.
  local movers = state.movers[target] or {}
  state.movers[target] = movers
  for key in pairs(to) do
    if movers[key] then movers[key].to[key] = nil end
    movers[key] = tween
  end
  state.running[#state.running + 1] = tween
  return tween
end

return state
