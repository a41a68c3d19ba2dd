-- Where the chosen bodies are going, beside where they went before the last edit.
local native = require "tools.native"
local playback = require "tools.playback"
local selection = require "tools.selection"
local status = require "tools.status"
local theme = require "tools.theme"
local widgets = require "tools.widgets"

local ghosts = {}

local SECONDS, DOTS_A_SECOND, NO_DOTS = 3, 10, 1 << 30
local NOW, BEFORE = theme.teal, 0xff9e64ff

local is_tracing, asked = false, {}
local shown = {} -- by body: its path, and the one before
local held -- by body: the path when a slider was taken hold of
local held_revision

---A slider reloads many times, but its drag is one edit: compare with the paths as they are now.
function ghosts.hold()
  held = {}
  for id, ghost in pairs(shown) do
    held[id] = ghost.outdated or #ghost.path > 0 and ghost.path or nil
  end
end

---Says that the newest revision is part of that edit.
function ghosts.continue_edit() held_revision = status.revision end

local function is_wanted()
  local is_still = status.mode == "paused" or status.mode == "stopped"
  return status.has_game and (is_still or status.mode == "looping")
end

-- A loop's ghosts are traced as a pass begins, so whatever outdates them begins one.
local function ask()
  local span = playback.span
  native.set_ghosts(selection.bodies, span and span.last - span.first or SECONDS * status.tick_rate)
  local is_outdated = asked.span ~= span
    or asked.bodies ~= selection.bodies
    or asked.revision ~= status.revision
  asked.span, asked.bodies, asked.revision = span, selection.bodies, status.revision
  if is_outdated and status.mode == "looping" and #selection.bodies > 0 then playback.loop(span) end
end

local function gather()
  local traced = native.ghosts() ---@type table<integer, table>
  for id, ghost in pairs(traced) do
    -- The last whole path stays, faintly, until the one being traced is as long.
    local last = shown[id] and (shown[id].outdated or shown[id].path)
    if last and status.is_working and #ghost.path < #last then ghost.outdated = last end
    if held and held_revision == status.revision then ghost.before = held[id] or ghost.before end
  end
  shown = traced
end

function ghosts.draw()
  if not is_wanted() then
    if is_tracing then
      native.set_ghosts({}, 1)
      is_tracing, shown, held = false, {}, nil
    end
    return
  end
  is_tracing = true
  ask()
  gather()
  local stride = math.max(1, status.tick_rate // DOTS_A_SECOND)
  for _, ghost in pairs(shown) do
    if ghost.before ~= ghost.path then native.draw_path(ghost.before, BEFORE, 1.3, stride) end
    native.draw_path(ghost.outdated or "", theme.fade(NOW, 0.4), 2, NO_DOTS)
    native.draw_path(ghost.path, theme.well, 3.2, NO_DOTS)
    native.draw_path(ghost.path, NOW, 2, stride)
  end
end

local function legend()
  if #selection.bodies == 0 then return { { "Click a body to see where it will go" } } end
  for _, ghost in pairs(shown) do
    if #ghost.before > 0 and ghost.before ~= ghost.path then
      return { { "now", NOW }, { "before the edit", BEFORE } }
    end
  end
  return { { "its path; an edit redraws it", NOW } }
end

---@param area tools.Box
function ghosts.draw_legend(area)
  if not is_wanted() or status.has_error or native.measurements().bodies == 0 then return end
  local items, w = legend(), 10
  for _, item in ipairs(items) do
    w = w + native.measure(item[1], theme.small) + (item[2] and 22 or 0) + 10
  end
  if w > area.w then return end
  local strip = widgets.carve(area, "top", 22)
  local x, y = strip.x + (strip.w - w) / 2, strip.y + 11
  native.rect(x, strip.y, w, 22, theme.panel, 11)
  for _, item in ipairs(items) do
    x = x + 10
    if item[2] then
      native.shape({ x, y, x + 15, y }, item[2], 2)
      x = x + 22
    end
    native.text(item[1], theme.small, x, y, theme.dim)
    x = x + native.measure(item[1], theme.small)
  end
end

return ghosts
