-- Runs one search at a time over what the ghosts show. A search is a plain function that asks for
-- trials; it is a coroutine, which gives way whenever the frame's slice is used up.
local ghosts = require "tools.ghosts"
local native = require "tools.native"
local progress = require "tools.asking.progress"
local rerun = require "tools.asking.rerun"

local study = {}

---@class tools.Search: tools.Task
---@field subject tools.Subject
---@field presses tools.Press[]
---@field thread thread
---@field is_cancelled? boolean By the user.

local running ---@type tools.Search?
local deadline = 0

---Ends a search, unless it is over.
---@param search? tools.Search
function study.stop(search)
  if not search or search ~= running then return end
  progress.finish(search)
  native.end_study()
  running = nil
end

---@param search? tools.Search By default, any.
---@return boolean
function study.is_running(search) return running ~= nil and running == (search or running) end

---Starts a search, in place of any other. Nil if there are no ghosts to ask about.
---@param label string
---@param run fun(search: tools.Search)
---@param span? { first: integer, last: integer } In place of the ghosts' own.
---@return tools.Search?
function study.start(label, run, span)
  local subject = ghosts.subject
  if not subject or rerun.is_under_way() then return end
  study.stop(running)
  span = span or subject
  local presses = native.begin_study(span.first, span.last, subject.ids)
  if not presses then return end

  local search =
    { label = label, share = 0, subject = subject, presses = presses, thread = coroutine.create(run) }
  function search.cancel()
    search.is_cancelled = true
    study.stop(search)
  end
  running = search
  progress.begin(search)
  return search
end

---@return tools.Trial
local function await_trial()
  while true do
    if native.clock() >= deadline then coroutine.yield() end
    local trial = native.run_trial(deadline - native.clock(), assert(running).subject.ids)
    if trial then return trial end
  end
end

---In a search: what happens if a file has that text.
---@return tools.Trial
function study.with_edit(file, text)
  native.try_edit(file, text)
  return await_trial()
end

---In a search: what happens if one of its presses comes so many ticks later.
---@return tools.Trial
function study.with_shift(press, ticks)
  native.try_shift(press, ticks)
  return await_trial()
end

function study.update(seconds)
  local search = running
  if not search then return end
  if search.subject ~= ghosts.subject then return study.stop(search) end

  deadline = native.clock() + progress.slice(seconds)
  local succeeded, problem = coroutine.resume(search.thread, search)
  if coroutine.status(search.thread) == "dead" then study.stop(search) end
  if not succeeded then error(problem, 0) end
end

return study
