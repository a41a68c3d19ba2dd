-- By how many ticks each press in the loop could be early or late, with the same outcome.
local commands = require "tools.commands"
local ghosts = require "tools.ghosts"
local native = require "tools.native"
local paths = require "tools.asking.paths"
local playback = require "tools.playback"
local status = require "tools.status"
local study = require "tools.asking.study"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local timing = { is_open = false }

local PRESS_LIMIT, SHIFT_LIMIT, WATCH_TOLERANCE = 24, 15, 16
local ROW, NOTE_HEIGHT = 52, 50

---@class tools.Window
---@field press tools.Press
---@field early integer
---@field late integer
---@field is_open_ended? boolean It may be wider than could be tried.
---@field is_whole? boolean

---@class tools.Timing
---@field windows tools.Window[]
---@field question string What it is the answer to.
---@field search? tools.Search

local answer ---@type tools.Timing?
local scroll = { offset = 0 }

-- A body may end within its own width of where it did.
local function find_tolerances(ids)
  local tolerances = {}
  for _, id in ipairs(ids) do
    local radius = native.body_radius(id)
    tolerances[id] = radius and 2 * radius or WATCH_TOLERANCE
  end
  return tolerances
end

---@param a tools.Trial
---@param b tools.Trial
local function end_alike(a, b, tolerances)
  if a.has_failed ~= b.has_failed or a.tallies ~= b.tallies then return false end
  for id, ghost in pairs(a.ghosts) do
    local other = b.ghosts[id]
    if ghost.lasts ~= other.lasts then return false end
    if ghost.lasts then
      local x, y = paths.point(ghost.path, math.maxinteger)
      if paths.distance(x, y, paths.point(other.path, math.maxinteger)) > tolerances[id] then return false end
    end
  end
  return true
end

---@param search tools.Search
---@param windows tools.Window[]
local function measure(search, windows, tolerances)
  local played = windows[1] and study.with_shift(1, 0)
  for i, window in ipairs(windows) do
    local function widen(side, direction, room)
      for ticks = 1, math.min(room, SHIFT_LIMIT) do
        if not end_alike(played, study.with_shift(i, direction * ticks), tolerances) then return end
        window[side] = ticks
      end
      window.is_open_ended = true
    end

    widen("early", -1, window.press.most_early)
    search.share = (i - 0.5) / #windows
    widen("late", 1, window.press.most_late)
    search.share, window.is_whole = i / #windows, true
  end
end

---@return string?
local function question()
  local span, subject = playback.span, ghosts.subject
  return span
    and subject
    and table.concat({ status.revision, span.first, span.last, table.unpack(subject.ids) }, " ")
end

local function start()
  local windows, tolerances = {}, find_tolerances(ghosts.subject.ids)
  local search = study.start(
    "Timing the presses",
    function(it) measure(it, windows, tolerances) end,
    playback.span
  )
  for i = 1, search and math.min(#search.presses, PRESS_LIMIT) or 0 do
    windows[i] = { press = assert(search).presses[i], early = 0, late = 0 }
  end
  answer = search and { windows = windows, question = question(), search = search }
end

local function forget()
  study.stop(answer and answer.search)
  answer = nil
end

---@param it tools.Timing
local function is_outdated(it)
  local search, last = assert(it.search), it.windows[#it.windows]
  local was_displaced = last and not (last.is_whole or search.is_cancelled or study.is_running(search))
  return was_displaced or it.question ~= question()
end

function timing.update()
  if not timing.is_open then return end
  if answer and is_outdated(answer) then forget() end
  if not answer and question() and not study.is_running() then start() end
end

---@param window tools.Window
local function describe(window)
  if not window.is_whole then return assert(answer).search.is_cancelled and "cancelled" or "…" end
  return ("%d%s-tick window"):format(window.early + 1 + window.late, window.is_open_ended and "+" or "")
end

-- A cell for each tick, with the press as it was played in the middle.
---@param window tools.Window
local function draw_row(window, x, y, w)
  local used = widgets.label(describe(window), theme.font, x + w, y + 12, w, theme.text, 1)
  widgets.label(window.press.key, theme.mono, x, y + 12, w - used - 8, theme.amber)

  local cell = w / (2 * SHIFT_LIMIT + 1)
  for shift = -SHIFT_LIMIT, SHIFT_LIMIT do
    local is_within = shift >= -window.early and shift <= window.late
    local tint = shift == 0 and theme.text or is_within and theme.green or theme.hover
    native.rect(x + (shift + SHIFT_LIMIT) * cell, y + 23, cell - 1.5, 8, tint, 1.5)
  end

  native.text("at " .. text.time(window.press.tick, status.tick_rate), theme.small, x, y + 41, theme.faint)
  if not window.is_whole then return end
  local margins = ("%d early, %d late"):format(window.early, window.late)
  native.text(margins, theme.small, x + w, y + 41, theme.dim, 1)
end

local function note()
  if not playback.span then
    return ("Loop a span with %s, to see how early or late each press could be."):format(
      commands.keys_of "loop"
    )
  end
  if not ghosts.subject then return "Click the player. The outcome is where it is when the loop ends." end
  if answer and #answer.windows == 0 then return "Nothing is pressed in this loop." end
  local count = answer and #assert(answer.search).presses or 0
  if count > PRESS_LIMIT then return ("These are the first %d of %d presses."):format(PRESS_LIMIT, count) end
end

local function content_height()
  return (answer and #answer.windows or 0) * ROW + (note() and NOTE_HEIGHT or 0) + 6
end

local function set_open(is_open)
  timing.is_open = is_open
  forget()
end

---@return number? height That it would like, if it is open.
function timing.height() return timing.is_open and theme.title + 4 + content_height() or nil end

---@param box tools.Box
function timing.draw(box)
  local inside = widgets.panel(box, "Timing windows", { widgets.closer(function() set_open(false) end) })
  local x, w = box.x + theme.padding, box.w - 2 * theme.padding
  widgets.scrolled(scroll, inside, content_height(), function(y)
    for _, window in ipairs(answer and answer.windows or {}) do
      ui.region {
        x = x,
        y = y,
        w = w,
        h = ROW,
        tip = "Ticks at which it leaves the chosen bodies in the same place",
      }
      draw_row(window, x, y + 2, w)
      y = y + ROW
    end
    if note() then widgets.paragraph(note(), x, y + 8, w, theme.dim) end
  end)
end

commands.add {
  {
    name = "timing",
    label = "Timing",
    about = "Timing window of each press in a loop",
    key = "shift+f10",
    run = function() set_open(not timing.is_open) end,
    is_on = function() return timing.is_open end,
  },
}

return timing
