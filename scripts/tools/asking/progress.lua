-- Work that is spread over frames: its share of each, and the strip that shows it and cancels it.
local native = require "tools.native"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local progress = {}

local LEAST_SLICE, LONGEST_SLICE = 0.008, 0.05
local DELAY, BAR_WIDTH, HEIGHT = 0.15, 80, 26 -- what is over within the delay shows nothing

---@class tools.Task
---@field label string
---@field share number How much is done, from 0 to 1.
---@field cancel fun()
---@field began_at? number

local tasks = {} ---@type tools.Task[]

---The seconds to work for. Slow frames get more, or the work would never end.
---@param frame_seconds number
---@return number
function progress.slice(frame_seconds) return ui.clamp(frame_seconds / 2, LEAST_SLICE, LONGEST_SLICE) end

---@param task tools.Task
function progress.begin(task)
  task.began_at = ui.time
  tasks[#tasks + 1] = task
end

---@param task tools.Task
function progress.finish(task)
  for i = #tasks, 1, -1 do
    if tasks[i] == task then table.remove(tasks, i) end
  end
end

---Cancels the newest task.
---@return boolean there_was_one
function progress.cancel()
  local task = tasks[#tasks]
  if task then task.cancel() end
  return task ~= nil
end

---@param area tools.Box
function progress.draw(area)
  local task = tasks[#tasks]
  if not task or ui.time - task.began_at < DELAY then return end

  local w = math.min(area.w, native.measure(task.label, theme.small) + BAR_WIDTH + 58)
  local strip = widgets.carve(area, "top", HEIGHT)
  local x, y = strip.x + (strip.w - w) / 2, strip.y + HEIGHT / 2
  native.rect(x, strip.y, w, HEIGHT, theme.panel, HEIGHT / 2)
  widgets.label(task.label, theme.small, x + 12, y, w - BAR_WIDTH - 56, theme.dim)

  local left = x + w - BAR_WIDTH - 34
  native.rect(left, y - 2, BAR_WIDTH, 4, theme.hover, 2)
  native.rect(left, y - 2, BAR_WIDTH * ui.clamp(task.share, 0.05, 1), 4, theme.blue, 2)
  local button = { icon = "close", w = 20, h = 18, tip = "Cancel", keys = "Esc", click = task.cancel }
  widgets.button(button, x + w - 28, y)
end

return progress
