-- timer.after, timer.every and timer.task, and a body's methods of the same names.

---@type Engine
local engine = ...

---@class TimerState
---@field running boolean Until it ends or is cancelled. Its owner may have gone since.
---@field due number
---@field ticket integer|false Its key among the scheduled.
---@field unscaled boolean
---@field interval number? For a timer that repeats.
---@field action function?
---@field thread thread? For a task.
---@field retried_at integer? The revision at which a task last started again.
---@field awaited TimerState|false What a task is waiting for.
---@field owner { alive: boolean }? It is cancelled with this body, or with the layout that made it.
---@field body Body? What `action` is called with.

-- The shortest delay. It is not yet due, and is as soon as the clock moves.
local SOON = 3 * engine.SLACK

-- Everything that changes is in here, where the hash of the game finds it.
local state = {
  ---@type table<integer, TimerState> By ticket. The engine's queues also hold the tickets of cancelled ones.
  scheduled = {},
  last_ticket = 0,
  ---@type TimerState[] Tasks that wait for another timer.
  waiting = {},
  -- The length of a queue at which cancelled timers, and those whose owners have gone, are next cleared out.
  purge_at = 64,
  is_purge_due = false,
  ---@type TimerState? The task that is running.
  task = nil,
  ---@type { alive: boolean }? Stands for the last run of scene.layout.
  layout = nil,
  in_layout = false,
}

-- While a layout runs under api = 2, the engine's list of what it makes. A timer that a task starts
-- meanwhile is not listed, but goes with the task.
---@type table?
local made
---@type table<TimerState, TimerState[]> For each listed timer, itself and those.
local families = setmetatable({}, { __mode = "k" })

---@param timer TimerState
---@param due number
local function schedule(timer, due)
  local ticket = state.last_ticket + 1
  if engine.schedule(timer.unscaled, due, ticket) >= state.purge_at then state.is_purge_due = true end
  state.last_ticket, state.scheduled[ticket], timer.ticket, timer.due = ticket, timer, ticket, due
end

---@param timer TimerState
---@param seconds number
local function schedule_after(timer, seconds)
  schedule(timer, engine.clock(timer.unscaled) + (seconds > SOON and seconds or SOON))
end

---@param timer TimerState
---@return boolean
local function is_active(timer) return timer.running and (not timer.owner or timer.owner.alive) end

local Handle = { __name = "timer", __names = { active = true, cancel = true } }
Handle.__metatable = Handle.__name

---@param value any
---@return boolean
local function is_handle(value) return getmetatable(value) == Handle.__metatable end

---@param timer TimerState
local function cancel(timer)
  if not is_handle(timer) then error("this is a method of a timer: call it with ':', not '.'") end
  if timer.ticket then state.scheduled[timer.ticket] = nil end
  timer.running, timer.ticket = false, false
end

function Handle.__index(timer, key)
  if key == "active" then return is_active(timer) end
  if key == "cancel" then return cancel end
end

function Handle.__newindex(timer, key, value)
  if key == "active" then error("a timer's active is read-only; call its :cancel()") end
  rawset(timer, key, value)
end

---@param seconds any
local function check_seconds(seconds)
  if type(seconds) ~= "number" or not (seconds >= 0 and seconds < math.huge) then
    engine.refuse(seconds, "the time", "0 or more seconds")
  end
end

-- Makes a handle of a timer's fields.
---@param fields table
---@param options any
---@return TimerState
local function create(fields, options)
  engine.require_play("start a timer")
  fields.unscaled = engine.check_flag(options, "unscaled")
  fields.running = true
  fields.owner = fields.owner or state.in_layout and state.layout or false
  if made then
    local family = state.task and families[state.task]
    if not family then
      family, made[#made + 1] = {}, fields
    end
    families[fields], family[#family + 1] = family, fields
  end
  return setmetatable(fields, Handle)
end

---@param body Body?
---@param seconds number
---@param action function
---@param options? TimerOptions
---@param repeats boolean
---@return TimerState
local function start(body, seconds, action, options, repeats)
  check_seconds(seconds)
  if type(action) ~= "function" then engine.refuse(action, "what it calls", "a function") end
  -- This would fail later, with no line of the scene's to blame.
  if not body and action == engine.body_methods.remove then
    error("remove needs its body: write body:after(seconds, body.remove), or set body.lifetime")
  end
  local timer = create({
    action = action,
    interval = repeats and seconds,
    owner = body,
    body = body or false,
    due = 0,
    ticket = false,
  }, options)
  schedule_after(timer, seconds)
  return timer
end

---@param task TimerState
local function resume(task, ...)
  local outer = state.task
  state.task = task
  local ok, problem = coroutine.resume(task.thread, ...)
  state.task = outer
  -- No edit reaches a body that is part-way through, so the fix to one takes a fresh start.
  local revision = not ok and engine.outdated_at(task.thread)
  if revision and revision ~= task.retried_at then
    warn(("a task failed in code that has since been edited, so it starts again (%s)"):format(problem))
    task.thread, task.retried_at = coroutine.create(task.action), revision
    return resume(task, task.body or nil)
  end
  if coroutine.status(task.thread) == "dead" then task.running = false end
  if not ok then error(problem, 0) end
  -- A bare coroutine.yield waits for the next tick.
  if task.running and not task.ticket and not task.awaited then schedule_after(task, 0) end
end

---@param body Body?
---@param action function
---@param options? TimerOptions
---@return TimerState
local function start_task(body, action, options)
  if type(action) ~= "function" then engine.refuse(action, "the task", "a function") end
  local task = create({
    action = action,
    body = body or false,
    thread = coroutine.create(action),
    owner = body,
    awaited = false,
    interval = false,
    due = 0,
    ticket = false,
  }, options)
  if is_active(task) then resume(task, body) end
  return task
end

---@param timer TimerState
local function fire(timer)
  if not is_active(timer) then return end
  local interval = timer.interval
  if not interval then
    if timer.thread then return resume(timer) end
    timer.running = false
  elseif interval > SOON then
    schedule(timer, timer.due + interval)
  else
    schedule_after(timer, 0)
  end
  if timer.body then
    timer.action(timer.body)
  else
    timer.action()
  end
end

local function wake_waiting()
  local waiting = state.waiting
  state.waiting = {}
  for _, task in ipairs(waiting) do
    if is_active(task) and is_active(task.awaited) then
      table.insert(state.waiting, task)
    elseif is_active(task) then
      task.awaited = false
      resume(task)
    end
  end
end

-- After a reload, when the next tick would pass a limit in old code. No pcall can catch that.
function state.restart_outdated()
  for _, timers in ipairs { state.scheduled, state.waiting } do
    for _, task in pairs(timers) do
      if task.thread and engine.outdated_at(task.thread) then
        warn("a task ran away in code that has since been edited, so it starts again")
        task.thread = coroutine.create(function() return task.action(task.body or nil) end)
      end
    end
  end
end

-- Keeps a stream of short-lived bodies with long timers from filling the queues.
local function purge()
  local kept, count = {}, 0
  engine.unschedule_all(false)
  engine.unschedule_all(true)
  for ticket, timer in pairs(state.scheduled) do
    if is_active(timer) then
      engine.schedule(timer.unscaled, timer.due, ticket)
      kept[ticket], count = timer, count + 1
    end
  end
  state.scheduled, state.purge_at, state.is_purge_due = kept, 2 * count + 64, false
end

---@param unscaled boolean
local function fire_due(unscaled)
  local scheduled = state.scheduled
  for ticket in engine.take_due, unscaled do
    local timer = scheduled[ticket]
    if timer then
      scheduled[ticket], timer.ticket = nil, false
      fire(timer)
    end
  end
end

function state.advance()
  fire_due(false)
  fire_due(true)
  if state.waiting[1] then wake_waiting() end
  if state.is_purge_due then purge() end
end

---@param list table? For what it makes.
---@param is_again boolean Whether the timers of its last run go on.
function state.begin_layout(list, is_again)
  made, state.in_layout = list, true
  if is_again then return end
  if state.layout then state.layout.alive = false end
  state.layout = { alive = true }
end

function state.end_layout()
  made, state.in_layout = nil, false
end

-- Fills a list with what a layout's timer does, by which to tell whether it has been edited.
---@param listed TimerState
---@param description table
function state.describe(listed, description)
  for i, member in ipairs(families[listed]) do
    local fields = {}
    for key, value in pairs(member) do
      fields[key] = value
    end
    description[i], fields.ticket, fields.awaited = fields, nil, nil
  end
end

-- Cancels a layout's timer, with what it started then and what it is waiting for now.
---@param listed TimerState
function state.discard(listed)
  if listed.awaited and not families[listed.awaited] then cancel(listed.awaited) end
  for _, member in ipairs(families[listed]) do
    cancel(member)
    families[member] = nil
  end
end

local timer, methods = {}, engine.body_methods

function timer.after(seconds, action, options) return start(nil, seconds, action, options, false) end
function timer.every(seconds, action, options) return start(nil, seconds, action, options, true) end
function timer.task(action, options) return start_task(nil, action, options) end

function timer.wait(seconds)
  local task = state.task
  if not task or coroutine.running() ~= task.thread then error("timer.wait works only inside timer.task") end
  if not coroutine.isyieldable() then error("timer.wait cannot pause a function that the engine called") end
  if is_handle(seconds) then
    if not is_active(seconds) then return end
    task.awaited = seconds
    table.insert(state.waiting, task)
  else
    if seconds ~= nil then check_seconds(seconds) end
    if task.running then schedule_after(task, seconds or 0) end
  end
  coroutine.yield()
end

---@param value any
---@return Body
local function check_self(value)
  if engine.type_name(value) ~= "body" then error("this is a method of a body: call it with ':', not '.'") end
  return value
end

function methods:after(seconds, action, options)
  return start(check_self(self), seconds, action, options, false)
end
function methods:every(seconds, action, options)
  return start(check_self(self), seconds, action, options, true)
end
function methods:start_task(action, options) return start_task(check_self(self), action, options) end

engine.api.timer = timer
state.create, state.check_seconds = create, check_seconds
return state
