-- Running and stopping, as the editor sees them.
--
-- The game itself never stops within a tick. While it runs, a search follows one tick behind; when
-- that finds a breakpoint, the game is paused, and the editor is shown the moment that was found.
local breakpoints = require "adapter.breakpoints"
local debugger = require "debugger.native"
local goals = require "debugger.goals"
local native = require "adapter.native"
local output = require "adapter.output"
local protocol = require "adapter.protocol"
local words = require "debugger.words"

local control = {
  THREAD = 1,
  ---Where the editor has stopped, or nil while the game runs.
  ---@type debugger.Moment?
  moment = nil,
  ---@type debugger.View?
  view = nil,
  ---Goes up at each stop.
  stops = 0,
  is_debugging = true,
  ---Set once the game has quit, and the editor has seen all that came before.
  ---@type integer?
  exit_status = nil,
}

local SLICE_SECONDS, PROGRESS_DELAY, PROGRESS_INTERVAL = 0.025, 0.5, 0.1

-- The search in progress: its `search`, `from`, `goal`, and `plan`. It is `in_history`
-- while the game waits for it. After that it follows the game, and has been through `tick`.
local hunt
local progress_count = 0 -- no id may be used twice
local quit_status
local anchor_tick -- the game's, while the editor is stopped
local start_revision -- of the history that the stop or the search is in
local is_at_change, is_at_error = false, false

local function say(line) protocol.event("output", { category = "console", output = line .. "\n" }) end

local function end_progress()
  if hunt.progress_id then protocol.event("progressEnd", { progressId = hunt.progress_id }) end
  hunt.progress_id = nil
end

local function end_hunt()
  if not hunt then return end
  if hunt.search then hunt.search:close() end
  end_progress()
  hunt = nil
end

local function hold_game()
  if native.status().mode ~= "stopped" then native.set_mode("paused") end
end

---@param body table Of the `stopped` event.
---@param watch? { label: string, subject: string } Whose change it is.
local function stop_at(moment, body, watch)
  end_hunt()
  hold_game()
  local status = native.status()
  local tick = math.min(moment.tick, status.last_tick)
  if tick ~= status.tick then native.seek(tick) end

  local view = debugger.look(moment, { shows = true, touching = watch and watch.subject })
  control.moment, control.view, control.stops = moment, view, control.stops + 1
  anchor_tick, start_revision = native.status().tick, status.start_revision
  is_at_change, is_at_error = body.reason == "data breakpoint", body.reason == "exception"
  if view then output.reach(moment.tick, view.printed) end
  if is_at_error or not view then output.flush() end

  if watch then
    body.description = words.change(watch.label, moment --[[@as debugger.Finding]], view)
    say(body.description)
  end

  body.threadId, body.allThreadsStopped = control.THREAD, true
  protocol.event("stopped", body)
end

local function stop_at_finding(finding)
  local goal = hunt.goal
  if finding.reason == "breakpoint" then
    local id = goal.breakpoints[finding.index].id
    stop_at(finding, { reason = "breakpoint", hitBreakpointIds = { id } })
  elseif finding.reason == "change" then
    local watch = goal.watched[finding.index]
    stop_at(finding, { reason = "data breakpoint", hitBreakpointIds = watch.id and { watch.id } }, watch)
  else
    stop_at(finding, { reason = "step" })
  end
end

-- The nearest line to a moment, within its tick, or else the moment itself.
local function line_near(moment, step)
  local search = debugger.search(moment, goals.step(step, 0))
  local state, detail
  repeat
    state, detail = search:run(0, moment.tick)
  until state ~= "running" or detail ~= moment.tick
  search:close()
  return state == "found" and detail or moment
end

local function stop_at_error()
  local failure = native.error()
  local moment = line_near(debugger.error_moment() or { tick = native.status().tick }, "back")
  stop_at(
    moment,
    { reason = "exception", description = "Stopped by an error", text = failure and failure.message }
  )
end

local function stop_at_end_of_tick(reason, description)
  hold_game()
  stop_at(line_near({ tick = native.status().tick }, "back"), { reason = reason, description = description })
end

-- `plan` makes the goal, which is made again when the breakpoints change.
local function begin_hunt(from, plan, in_history)
  end_hunt()
  start_revision = native.status().start_revision
  local goal = plan()
  local has_breakpoints = not goal.watches and control.is_debugging and breakpoints.add_to(goal)
  local is_wanted = has_breakpoints or goal.is_step or goal.watches and #goal.watches > 0
  hunt = { from = from, plan = plan, goal = goal, in_history = in_history, tick = from.tick }
  hunt.search, hunt.started_at = is_wanted and debugger.search(from, goal) or nil, native.clock()
end

local function plain() return {} end

local function leave_stop()
  control.moment, control.view = nil, nil
  debugger.end_look()
end

-- The search has found nothing in history, so the game goes on from where that ends.
local function run_on(status, reached)
  end_progress()
  hunt.in_history, hunt.tick = false, reached
  output.flush()

  if quit_status and reached == status.last_tick then
    control.exit_status = quit_status
  elseif status.mode == "stopped" and not (hunt.retries and status.has_game) then
    stop_at_error()
  else
    if reached ~= status.tick then native.seek(reached) end
    native.set_mode(status.is_replay and not status.has_draft and "playing" or "resuming")
  end
end

local function report_progress(tick, status)
  local now = native.clock()
  if not protocol.client.supportsProgressReporting or now - hunt.started_at < PROGRESS_DELAY then return end
  if hunt.progress_id and now - hunt.reported_at < PROGRESS_INTERVAL then return end

  local share = goals.share(hunt.from, hunt.goal, tick, status)
  local body = { message = "tick " .. tick, percentage = math.floor(share * 100) }
  local event = hunt.progress_id and "progressUpdate" or "progressStart"
  if not hunt.progress_id then
    progress_count = progress_count + 1
    hunt.progress_id = "search " .. progress_count
    body.title, body.cancellable = "Searching the game's history", true
  end
  body.progressId, hunt.reported_at = hunt.progress_id, now
  protocol.event(event, body)
end

local function give_up(problem)
  output.flush()
  protocol.event("output", { category = "stderr", output = "The search has failed: " .. problem .. "\n" })
  if hunt.in_history then return stop_at(hunt.from, { reason = "pause", description = problem }) end
  stop_at_end_of_tick("pause", problem)
end

local function search_history()
  local status = native.status()

  -- A recording is played rather than skipped, and after an edit the old future does not hold.
  local reach = (status.is_replay or status.has_draft) and status.tick or status.last_tick
  local limit = status.mode == "stopped" and not hunt.retries and reach + 1 or reach
  local state, detail = "empty", nil
  if hunt.search then
    state, detail = hunt.search:run(SLICE_SECONDS, limit)
  end

  if state == "running" then return report_progress(detail, status) end
  if state == "found" then return stop_at_finding(detail) end
  if state == "failed" then return give_up(detail) end
  if not hunt.goal.is_backwards then return run_on(status, reach) end

  if hunt.question then
    say(words.no_change(hunt.question, hunt.question, hunt.from, status))
    return stop_at(hunt.from, { reason = "pause" })
  end
  local first = { tick = status.first_tick > 0 and status.first_tick + 1 or 0, stop = 0 }
  stop_at(line_near(first, "into"), { reason = "entry", description = "At the start of the game's history" })
end

---Lets the launched game go, from its first line.
---@param stops_on_entry? boolean
function control.start(stops_on_entry)
  local first = { tick = 0, stop = 0 }
  output.hold(0)
  if stops_on_entry then return stop_at(line_near(first, "into"), { reason = "entry" }) end
  begin_hunt(first, plain, true)
end

---@param step? debugger.Step Without one, it goes on to a breakpoint.
---@param is_backwards? boolean
function control.go(step, is_backwards)
  local moment, depth = assert(control.moment), control.view and #control.view.frames or 0
  local watches_first_stop, retries = not is_at_change, is_at_error and not is_backwards
  local function plan()
    local goal = step and goals.step(step, depth) or { is_backwards = is_backwards }
    goal.watches_first_stop = watches_first_stop
    return goal
  end

  -- Going on from an error tries the failed tick again.
  leave_stop()
  begin_hunt(retries and { tick = native.status().tick } or moment, plan, true)
  hunt.retries = retries
end

---Goes back to the last change of an expression.
---@param expression string
function control.why(expression)
  local from = control.moment or { tick = native.status().tick }
  local function plan()
    return {
      is_backwards = true,
      watches = { expression },
      watched = { { label = expression, subject = expression } },
    }
  end

  hold_game()
  if control.moment then protocol.event("continued", { threadId = control.THREAD }) end
  leave_stop()
  begin_hunt(from, plan, true)
  hunt.question = expression
end

---Also cancels a search.
function control.pause()
  if control.moment or not hunt then return end
  if hunt.in_history then return stop_at(hunt.from, { reason = "pause" }) end
  output.flush()
  stop_at_end_of_tick("pause")
end

---@param progress_id? string
function control.cancel(progress_id)
  if progress_id and hunt and hunt.progress_id == progress_id then control.pause() end
end

---@return boolean
function control.is_searching() return hunt ~= nil and hunt.in_history end

function control.breakpoints_changed()
  if not hunt or hunt.question then return end
  local retries = hunt.retries
  begin_hunt(hunt.in_history and hunt.from or { tick = native.status().tick }, hunt.plan, hunt.in_history)
  hunt.retries = retries
end

-- The window's own tools, or a fix to an error, have set the game going or moved it.
local function follow_game(tick)
  if control.moment then protocol.event("continued", { threadId = control.THREAD }) end
  leave_stop()
  begin_hunt({ tick = tick }, plain, false)
end

function control.ticked()
  local status = native.status()
  local has_failed = status.mode == "stopped"
  local tick = has_failed and status.tick + 1 or status.tick
  if not hunt or hunt.in_history or hunt.tick ~= tick - 1 then follow_game(tick - 1) end
  hunt.tick = tick

  local state, detail = "empty", nil
  if hunt.search then
    state, detail = hunt.search:run(math.huge, tick)
  end
  if state == "found" then
    output.hold(tick)
    return stop_at_finding(detail)
  end

  output.flush()
  if state == "failed" then return give_up(detail) end
  if has_failed then return stop_at_error() end
  if quit_status then
    control.exit_status = quit_status
    hold_game()
  end
end

function control.quit(status) quit_status = status end

function control.forget_game()
  end_hunt()
  anchor_tick, quit_status = nil, nil
end

function control.update()
  local status = native.status()
  local is_still = status.mode == "paused" or status.mode == "stopped"
  local is_replaced = start_revision ~= status.start_revision
  if is_replaced and is_still and control.moment then
    stop_at_end_of_tick("pause", "The game has run again from the start")
  elseif is_replaced then
    follow_game(status.tick)
  elseif control.moment then
    if not is_still or status.tick ~= anchor_tick then follow_game(status.tick) end
  elseif not hunt or status.tick ~= hunt.tick and not hunt.in_history or hunt.in_history and not is_still then
    follow_game(status.tick)
  elseif hunt.in_history then
    search_history()
  elseif quit_status then
    control.exit_status = quit_status
  elseif status.is_replay and status.mode == "paused" and status.tick == status.last_tick then
    stop_at_end_of_tick("pause", "At the end of the recording")
  end
  output.flush_unheld()
end

return control
