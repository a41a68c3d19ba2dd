-- Shows an edit that only a start would show, while paused or looping: it runs the game again from
-- the start to the same tick, with the same input.
local native = require "tools.native"
local playback = require "tools.playback"
local progress = require "tools.asking.progress"
local status = require "tools.status"
local toasts = require "tools.toasts"

local rerun = {}

local EVAL_MARK = 4 -- MARK_EVAL in engine/timeline/timeline.h

---@class tools.Rerun: tools.Task
---@field goal integer
---@field reached? integer Where the last frame left the game.
---@field loops boolean

local task ---@type tools.Rerun?

local function stop()
  if task then progress.finish(task) end
  task = nil
end

---@return boolean
function rerun.is_under_way() return task ~= nil end

---Starts one, if the game is still or looping and its start is in history.
---@return boolean has_started
function rerun.start()
  local loops = status.mode == "looping" and playback.span ~= nil
  if not (loops or status.mode == "paused") or status.first_tick > 0 then return false end

  local goal = task and task.goal or loops and playback.span.first or status.tick
  local had_evals = (native.marks(0, goal + 1, 0)[0] or 0) & EVAL_MARK ~= 0
  if not native.rerun() then return false end
  native.set_mode("paused")
  native.read_status(status)
  playback.started_revision = status.revision

  if not task then
    task = { label = "Running again from the start", share = 0, cancel = stop, goal = goal, loops = loops }
    progress.begin(task)
  end
  task.reached = 0
  local words = "Ran again from the start, with the same input"
  toasts.show("info", had_evals and words .. " but without the console's lines" or words, "start")
  return true
end

function rerun.update(seconds)
  if not task then return end
  -- An error ends it, and so does moving in time.
  if status.mode ~= "paused" or status.tick ~= task.reached then return stop() end

  playback.go_to(task.goal, progress.slice(seconds))
  task.reached, task.share = status.tick, status.tick / math.max(1, task.goal)
  if status.tick < task.goal then return end
  if task.loops then playback.loop(playback.span) end
  stop()
end

return rerun
