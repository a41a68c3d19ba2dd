-- Where in its code the game is being looked at, and the searches that move there: steps and whys.
local commands = require "tools.commands"
local debugger = require "debugger.native"
local goals = require "debugger.goals"
local log = require "tools.log"
local native = require "tools.native"
local progress = require "tools.asking.progress"
local status = require "tools.status"
local toasts = require "tools.toasts"
local words = require "debugger.words"

---@class tools.Question
---@field subject string
---@field label string
---@field before? string
---@field after? string

---@class tools.Inquiry: tools.Task
---@field search debugger.Search
---@field from debugger.Moment
---@field goal debugger.Goal
---@field question? tools.Question
---@field of_error? boolean

local debugging = {
  ---@type debugger.Moment?
  moment = nil,
  ---@type debugger.View?
  view = nil,
  ---The why that led to the moment.
  ---@type tools.Question?
  answer = nil,
  ---@type tools.Inquiry?
  pending = nil,
  ---Whether the moment is the line that failed.
  is_at_error = false,
  ---The frame whose variables are shown.
  frame = 1,
  ---The paths that are unfolded.
  ---@type table<string, boolean>
  open = {},
  ---@type table<string, tools.Entry|false>
  entries = {},
}

local SLICE_SECONDS, CHILD_LIMIT, QUERY_LIMIT = 0.025, 100, 200

local queued_steps = {} -- asked for during a search
local anchor -- the game's tick and its revisions, as the debugger left them

local function drop_anchor()
  native.read_status(status)
  anchor = { tick = status.tick, revision = status.revision, start_revision = status.start_revision }
end

function debugging.cancel()
  local pending = debugging.pending
  if pending then
    pending.search:close()
    progress.finish(pending)
  end
  debugging.pending, queued_steps = nil, {}
end

function debugging.close()
  debugging.cancel()
  debugging.moment, debugging.view, debugging.answer = nil, nil, nil
  debugger.end_look()
end

---@return boolean
function debugging.is_open() return debugging.moment ~= nil or debugging.pending ~= nil end

---Looks at the moment again, for another frame or other unfolded values.
function debugging.refresh()
  local root, answer = "l" .. debugging.frame, debugging.answer
  local look = { { path = root }, shows = true, touching = answer and answer.subject }
  for path in pairs(debugging.open) do
    local is_shown = path:sub(1, #root + 1) == root .. " "
    if is_shown and #look < QUERY_LIMIT then look[#look + 1] = { path = path, limit = CHILD_LIMIT } end
  end

  local view, problem = debugger.look(debugging.moment, look)
  if not view then
    debugging.close()
    return toasts.show("error", "Cannot show that line: " .. problem, "debugger")
  end
  debugging.view, debugging.entries = view, {}
  for i, query in ipairs(look) do
    debugging.entries[query.path] = view.answers[i]
  end
end

local function arrive(finding, pending)
  local question = pending.question
  debugging.moment, debugging.frame, debugging.is_at_error = finding, 1, pending.of_error or false
  debugging.answer = question
    and { subject = question.subject, label = question.label, before = finding.before, after = finding.after }

  -- A seek would take the game out of its stop, and a fix should still set it going.
  local tick = math.min(finding.tick, status.last_tick)
  if tick ~= status.tick then native.seek(tick) end
  drop_anchor()
  debugging.refresh()
  if question then log.add("print", words.change(question.label, finding, debugging.view)) end
end

local function begin(from, goal, question, of_error)
  debugging.cancel()
  if status.mode ~= "stopped" then native.set_mode("paused") end
  drop_anchor()
  debugging.pending = {
    label = question and "Looking for a change to " .. question.label or "Looking for that line",
    share = 0,
    cancel = debugging.cancel,
    search = debugger.search(from, goal),
    from = from,
    goal = goal,
    question = question,
    of_error = of_error,
  }
  progress.begin(debugging.pending)
end

local function say_nothing_found(pending)
  local question, notice = pending.question, "This is where the game fails"
  if question then
    notice = words.no_change(question.label, question.subject, pending.from, status)
    log.add("print", notice)
  elseif pending.of_error then
    notice = "None of the scene's code ran before this error"
  elseif pending.goal.is_backwards then
    notice = "This is the first line in the game's history"
  elseif not status.has_error then
    notice = "This is the last line of the recording"
  end
  toasts.show("info", notice, "debugger")
end

-- Tries to give a search that has run out of history some more.
local function extend(pending)
  local from = pending.from
  if pending.of_error then return false end
  if from.retry and pending.goal.is_backwards and status.has_game then
    begin({ tick = from.tick }, pending.goal, pending.question)
    return true
  end

  local can_step = not (pending.goal.is_backwards or from.retry or status.has_error or status.is_replay)
  if not can_step then return false end
  native.seek(status.last_tick)
  native.step()
  drop_anchor()
  return true
end

local function work()
  local pending = assert(debugging.pending)
  local state, detail = pending.search:run(SLICE_SECONDS)
  if state == "running" then
    pending.share = goals.share(pending.from, pending.goal, detail, status)
    return
  end
  if state == "empty" and extend(pending) then return end

  local steps = queued_steps
  debugging.cancel()
  if state == "empty" then return say_nothing_found(pending) end
  if state == "failed" then return toasts.show("error", "The search has failed: " .. detail, "debugger") end
  arrive(detail, pending)
  for _, step in ipairs(steps) do
    debugging.step(step)
  end
end

---Goes to the line that last changed a value. Asking the same again goes further back.
---@param subject string An expression, or "@" and a path.
---@param label string
---@param from_moment? boolean The value was seen at the moment, and not at the end of the tick.
---@return string? problem
function debugging.why(subject, label, from_moment)
  local is_again = debugging.answer and debugging.answer.subject == subject
  local from = (is_again or from_moment) and debugging.moment
  if not from then
    local is_fine, problem = debugger.check_subject(subject)
    if not is_fine then return problem end
  end
  local goal = { is_backwards = true, watches = { subject } }
  begin(from or { tick = status.tick }, goal, { subject = subject, label = label })
end

---@param step debugger.Step
function debugging.step(step)
  if debugging.pending then return table.insert(queued_steps, step) end
  if not debugging.view then return end
  local goal = goals.step(step, #debugging.view.frames)
  goal.steps_to_physics = true
  begin(debugging.moment, goal)
end

---Goes to the line that failed.
---@param of_console? boolean
function debugging.go_to_error(of_console)
  local moment = debugger.error_moment(of_console)
  if not moment then return toasts.show("info", "That error is no longer in the history", "debugger") end
  begin(moment, goals.step("back", 0), nil, true)
end

local KEYS = { left = "back", right = "into", up = "back_over", down = "over" }

---The game is standing still, so it has no use for these.
---@param event tools.Event
---@return boolean is_taken
function debugging.key_event(event)
  if event.type ~= "down" or not debugging.is_open() then return false end
  if event.key == "escape" then
    debugging.close()
  elseif KEYS[event.key] and not (event.repeated and debugging.pending) then
    debugging.step(event.shift and event.key == "down" and "out" or KEYS[event.key])
  end
  return event.key == "escape" or KEYS[event.key] ~= nil
end

function debugging.update()
  if not debugging.is_open() then return end
  local is_still = status.mode == "paused" or status.mode == "stopped"
  local from = debugging.pending and debugging.pending.from or debugging.moment

  -- What failed to load is not in history, and a save replaces it.
  local is_replaced = status.revision ~= anchor.revision and (from and from.retry or not status.has_game)
  local has_moved = status.tick ~= anchor.tick or status.start_revision ~= anchor.start_revision
  if not is_still or has_moved or is_replaced then return debugging.close() end
  if debugging.pending then work() end
end

commands.add {
  {
    name = "debugger",
    label = "Debugger",
    about = "Step through the code, backwards too",
    key = "shift+f7",
    run = function()
      if debugging.is_open() then return debugging.close() end
      if status.has_error then return debugging.go_to_error() end
      local goal = goals.step("into", 0)
      goal.steps_to_physics = true
      begin({ tick = status.tick, stop = 0 }, goal)
    end,
    is_on = debugging.is_open,
  },
}

return debugging
