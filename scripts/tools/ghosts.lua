-- Where the chosen bodies are going, beside where they went before the last edit.
local native = require "tools.native"
local playback = require "tools.playback"
local selection = require "tools.selection"
local status = require "tools.status"
local theme = require "tools.theme"
local widgets = require "tools.widgets"

local ghosts = {}

local SECONDS, DOTS_A_SECOND, NO_DOTS = 3, 10, 1 << 30
local POSES, ASSEMBLY_LIMIT, TRACED_LIMIT = 4, 15, 64
local NOW, BEFORE = theme.teal, 0xff9e64ff

local is_tracing, asked = false, {}
local shown = {} -- by body: its path, and the one before
local traced_ids, is_chosen, is_outlined = {}, {}, {} -- a list, and two sets
local held -- by body: the path and its angles when a slider was taken hold of
local held_revision

---A slider reloads many times, but its drag is one edit: compare with the paths as they are now.
function ghosts.hold()
  held = {}
  for id, ghost in pairs(shown) do
    local path = ghost.outdated or ghost.path
    if #path > 0 then held[id] = { path = path, angles = ghost.outdated_angles or ghost.path_angles } end
  end
end

---Says that the newest revision is part of that edit.
function ghosts.continue_edit() held_revision = status.revision end

local function is_wanted()
  local is_still = status.mode == "paused" or status.mode == "stopped"
  return status.has_game and (is_still or status.mode == "looping")
end

local function traced_ticks()
  local span = playback.span
  return span and span.last - span.first or SECONDS * status.tick_rate
end

local function has_changed(ghost)
  return ghost.before ~= ghost.path or ghost.before_angles ~= ghost.path_angles
end

-- A shape is shown by its outline, since it turns. So is a machine, with the parts that were not chosen.
local function choose_traced()
  traced_ids, is_chosen, is_outlined = { table.unpack(selection.bodies) }, {}, {}
  for _, id in ipairs(selection.bodies) do
    is_chosen[id] = true
  end
  for _, id in ipairs(selection.bodies) do
    local others = native.assembly(id, math.min(ASSEMBLY_LIMIT, TRACED_LIMIT - #traced_ids))
    is_outlined[id] = is_outlined[id] or #others > 0 or native.has_shape(id)
    for _, other in ipairs(others) do
      if not is_chosen[other] and not is_outlined[other] then traced_ids[#traced_ids + 1] = other end
      is_outlined[other] = true
    end
  end
end

-- A loop's ghosts are traced as a pass begins, so whatever outdates them begins one.
local function ask()
  local span = playback.span
  local is_outdated = asked.span ~= span
    or asked.bodies ~= selection.bodies
    or asked.revision ~= status.revision
  if is_outdated or status.mode ~= "looping" and asked.tick ~= status.tick then choose_traced() end
  native.set_ghosts(traced_ids, traced_ticks())
  asked.tick = status.tick
  asked.span, asked.bodies, asked.revision = span, selection.bodies, status.revision
  if is_outdated and status.mode == "looping" and #selection.bodies > 0 then playback.loop(span) end
end

local function gather()
  local traced = native.ghosts() ---@type table<integer, table>
  for id, ghost in pairs(traced) do
    -- The last whole path stays, faintly, until the one being traced is as long.
    local last = shown[id] and (shown[id].outdated or shown[id].path)
    if last and status.is_working and #ghost.path < #last then
      ghost.outdated, ghost.outdated_angles = last, shown[id].outdated_angles or shown[id].path_angles
    end
    if held and held[id] and held_revision == status.revision then
      ghost.before, ghost.before_angles = held[id].path, held[id].angles
    end
  end
  shown = traced
end

-- The body's outline at even intervals, and where its path ends. Later ones are fainter.
local function draw_poses(id, path, angles, tint)
  local last = #angles // 8 - 1
  local stride = math.max(1, math.ceil(traced_ticks() / POSES))
  for step = stride, last + stride - 1, stride do
    local tick = math.min(step, last)
    local x, y = string.unpack("dd", path, 16 * tick + 1)
    local angle = string.unpack("d", angles, 8 * tick + 1)
    native.draw_ghost(id, x, y, angle, theme.fade(tint, 0.9 - 0.45 * step / (stride * POSES)))
  end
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
  for id, ghost in pairs(shown) do
    if is_outlined[id] then
      if has_changed(ghost) then draw_poses(id, ghost.before, ghost.before_angles, BEFORE) end
      draw_poses(id, ghost.path, ghost.path_angles, NOW)
    end
    if is_chosen[id] then
      if ghost.before ~= ghost.path then native.draw_path(ghost.before, BEFORE, 1.3, stride) end
      native.draw_path(ghost.outdated or "", theme.fade(NOW, 0.4), 2, NO_DOTS)
      native.draw_path(ghost.path, theme.well, 3.2, NO_DOTS)
      native.draw_path(ghost.path, NOW, 2, stride)
    end
  end
end

local function legend()
  if #selection.bodies == 0 then return { { "Click a body to see where it will go" } } end
  for id, ghost in pairs(shown) do
    if #ghost.before > 0 and (ghost.before ~= ghost.path or is_outlined[id] and has_changed(ghost)) then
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
