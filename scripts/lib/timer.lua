-- timer.after, timer.every and timer.task, and a body's :after and :every.

---@type Engine
local engine = ...

---@class TimerState
---@field active boolean
---@field due number
---@field order integer Breaks ties in `due`: the one scheduled first fires first.
---@field unscaled boolean
---@field interval number? For a timer that repeats.
---@field action function?
---@field thread thread? For a task.
---@field owner { alive: boolean }? It is cancelled with this body, or with the layout that made it.
---@field argument any What `action` is called with.
---@field place integer? Its index in its queue.

-- Rounding must not make one second last 61 ticks.
local SLACK = 1e-9

-- Everything that changes is in here, where the hash of the game finds it.
local state = {
  ---@type table<boolean, TimerState[]> Binary heaps, by whether they are unscaled.
  queues = { [false] = {}, [true] = {} },
  scheduled = 0,
  ---@type TimerState? The task that is running.
  task = nil,
  ---@type { alive: boolean }? Stands for the last run of scene.layout.
  layout = nil,
  in_layout = false,
}

---@param a TimerState
---@param b TimerState
---@return boolean
local function before(a, b)
  if math.abs(a.due - b.due) > SLACK then return a.due < b.due end
  return a.order < b.order
end

-- Puts a timer into the hole at `place`, moving the hole up or down as far as it must go.
---@param queue TimerState[]
---@param place integer
---@param timer TimerState
local function settle(queue, place, timer)
  while place > 1 and before(timer, queue[place // 2]) do
    queue[place] = queue[place // 2]
    queue[place].place = place
    place = place // 2
  end
  while true do
    local child = 2 * place
    if queue[child + 1] and before(queue[child + 1], queue[child]) then child = child + 1 end
    if not (queue[child] and before(queue[child], timer)) then break end
    queue[place] = queue[child]
    queue[place].place = place
    place = child
  end
  queue[place], timer.place = timer, place
end

---@param timer TimerState
local function unschedule(timer)
  local queue, place = state.queues[timer.unscaled], timer.place
  if not place then return end
  timer.place = nil
  local last = table.remove(queue)
  if last ~= timer then settle(queue, place, last) end
end

---@param timer TimerState
---@param due number
local function schedule(timer, due)
  state.scheduled = state.scheduled + 1
  timer.due, timer.order = due, state.scheduled
  local queue = state.queues[timer.unscaled]
  settle(queue, #queue + 1, timer)
end

local methods = {}
local Handle = { __name = "timer", __index = methods, __metatable = false }

---@param value any
---@param what string
---@param expected string
local function refuse(value, what, expected)
  local shown = type(value) == "number" and tostring(value)
    or value == nil and "nil"
    or "a " .. engine.type_name(value)
  error(("%s must be %s, not %s"):format(what, expected, value ~= value and "NaN" or shown))
end

---@param seconds any
local function check_seconds(seconds)
  if type(seconds) ~= "number" or not (seconds >= 0 and seconds < math.huge) then
    refuse(seconds, "the time", "0 or more seconds")
  end
end

---@param options any
---@return boolean unscaled
local function check_options(options)
  if options == nil then return false end
  if type(options) ~= "table" then refuse(options, "the options", "a table") end
  for key in pairs(options) do
    if key ~= "unscaled" then error(("there is no option '%s'; did you mean 'unscaled'?"):format(key)) end
  end
  return not not options.unscaled
end

---@param self TimerState
function methods.cancel(self)
  if type(self) ~= "table" then error("this is a method of a timer: call it with ':', not '.'") end
  self.active = false
  unschedule(self)
end

---@param fields table
---@return TimerState
local function create(fields)
  engine.require_play("start a timer")
  fields.active = true
  fields.owner = fields.owner or state.in_layout and state.layout or nil
  return setmetatable(fields, Handle)
end

---@param seconds number
---@param action function
---@param options? table
---@param repeats boolean
---@param body? Body
---@return TimerState
local function start(seconds, action, options, repeats, body)
  check_seconds(seconds)
  if type(action) ~= "function" then refuse(action, "what it calls", "a function") end
  local unscaled = check_options(options)
  local timer = create {
    action = action,
    unscaled = unscaled,
    interval = repeats and seconds or nil,
    owner = body,
    argument = body,
  }
  schedule(timer, engine.clock(unscaled) + seconds)
  return timer
end

---@param task TimerState
local function resume(task)
  local outer = state.task
  state.task = task
  local ok, problem = coroutine.resume(task.thread)
  state.task = outer
  if not ok then error(problem, 0) end
  if coroutine.status(task.thread) == "dead" then
    task.active = false
  elseif task.active and not task.place then
    -- It yielded without saying for how long.
    schedule(task, engine.clock(task.unscaled))
  end
end

---@param timer TimerState
local function fire(timer)
  unschedule(timer)
  if timer.owner and not timer.owner.alive then
    timer.active = false
  elseif timer.thread then
    resume(timer)
  else
    timer.active = timer.interval ~= nil
    if timer.active then schedule(timer, timer.due + timer.interval) end
    if timer.argument then
      timer.action(timer.argument)
    else
      timer.action()
    end
  end
end

-- A timer made during this turn waits for the next tick, even with no delay, so that
-- `timer.wait(0)` is one tick. One that repeats faster than the ticks catches up.
function state.advance()
  local newest = state.scheduled
  for clock = 1, 2 do
    local queue, now = state.queues[clock == 2], engine.clock(clock == 2)
    local timer = queue[1]
    while timer and timer.due <= now + SLACK do
      if timer.order > newest and timer.due >= now - SLACK and not timer.interval then break end
      if timer.interval and timer.interval <= SLACK then
        if timer.order > newest then break end
        timer.due = now
      end
      fire(timer)
      timer = queue[1]
    end
  end
end

function state.begin_layout()
  if state.layout then state.layout.alive = false end
  state.layout, state.in_layout = { alive = true }, true
end

function state.end_layout() state.in_layout = false end

local timer = {}

function timer.after(seconds, action, options) return start(seconds, action, options, false) end
function timer.every(seconds, action, options) return start(seconds, action, options, true) end

function timer.task(action, options)
  if type(action) ~= "function" then refuse(action, "the task", "a function") end
  local task = create { unscaled = check_options(options), thread = coroutine.create(action) }
  resume(task)
  return task
end

function timer.wait(seconds)
  local task = state.task
  if not task or coroutine.running() ~= task.thread then error("timer.wait works only inside timer.task") end
  if type(seconds) == "table" then
    while seconds.active do
      coroutine.yield()
    end
    return
  end
  check_seconds(seconds or 0)
  if task.active then schedule(task, engine.clock(task.unscaled) + (seconds or 0)) end
  coroutine.yield()
end

---@param repeats boolean
---@return function
local function body_method(repeats)
  return function(body, seconds, action, options)
    if engine.type_name(body) ~= "body" then
      error("this is a method of a body: call it with ':', not '.'")
    end
    return start(seconds, action, options, repeats, body)
  end
end

engine.api.timer = timer
engine.body_methods.after = body_method(false)
engine.body_methods.every = body_method(true)

state.create, state.refuse, state.check_seconds, state.check_options =
  create, refuse, check_seconds, check_options
return state
