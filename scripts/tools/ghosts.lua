-- Where the chosen bodies and the watched vecs are going, beside where they went before the last edit.
local debugging = require "tools.debugging"
local native = require "tools.native"
local paths = require "tools.asking.paths"
local playback = require "tools.playback"
local rerun = require "tools.asking.rerun"
local selection = require "tools.selection"
local status = require "tools.status"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

---@class tools.Subject What the ghosts are of. It is the same table for as long as that is the same.
---@field first integer
---@field last integer
---@field ids integer[] The chosen bodies, then the watched vecs.

local ghosts = {
  ---@type tools.Subject?
  subject = nil,
  ---One more item for the legend: its words, and the tint of its line.
  ---@type table?
  remark = nil,
}

local SECONDS, DOTS_A_SECOND, NO_DOTS = 3, 10, 1 << 30
local POSES, ASSEMBLY_LIMIT, TRACED_LIMIT = 4, 15, 64
local TRACING_DELAY = 0.15 -- the legend mentions only a trace that takes longer
local NOW, BEFORE = theme.teal, 0xff9e64ff

local is_tracing, asked = false, {}
local shown = {} -- by body: its path, and the one before
local traced_ids, is_chosen, is_outlined = {}, {}, {} -- a list, and two sets
local held -- by body: the path and its angles when a slider was taken hold of
local held_revision
local names = {} -- of the watched vecs, by id
local whole_at = 0 -- when the paths were last seen whole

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
local function choose_traced(ids)
  traced_ids, is_chosen, is_outlined = { table.unpack(ids) }, {}, {}
  for _, id in ipairs(ids) do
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

-- A vec stays on the list through a loop, even if it is watched for only a part of it.
local function list_ids()
  if status.mode ~= "looping" then names = {} end
  for _, watch in ipairs(native.watches() or {}) do
    if watch.x then names[watch.id] = watch.name end
  end

  local vecs = {}
  for id in pairs(names) do
    vecs[#vecs + 1] = id
  end
  table.sort(vecs)
  local count = #selection.bodies
  return table.move(
    vecs,
    1,
    math.min(#vecs, TRACED_LIMIT - count),
    count + 1,
    { table.unpack(selection.bodies) }
  )
end

local function update_subject(ids, key)
  local first = status.mode == "looping" and playback.span and playback.span.first or status.tick
  local last, old = first + traced_ticks(), ghosts.subject
  if old and old.first == first and old.last == last and asked.key == key then return end
  ghosts.subject = #ids > 0 and { first = first, last = last, ids = ids } or nil
end

-- A loop's ghosts are traced as a pass begins, so whatever outdates them begins one.
local function ask()
  local span, ids = playback.span, list_ids()
  local key = table.concat(ids, " ")
  local is_outdated = asked.span ~= span or asked.key ~= key or asked.revision ~= status.revision
  if is_outdated or status.mode ~= "looping" and asked.tick ~= status.tick then choose_traced(ids) end
  native.set_ghosts(traced_ids, traced_ticks())
  update_subject(ids, key)
  asked.tick = status.tick
  asked.span, asked.key, asked.revision = span, key, status.revision
  if is_outdated and status.mode == "looping" and #ids > 0 then playback.loop(span) end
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

local function draw_watched()
  local scene = next(names) and native.scene_box()
  for _, watch in ipairs(scene and native.watches() or {}) do
    if scene and watch.x then
      local x, y = native.to_window(watch.x, watch.y)
      native.circle(x, y, 5, theme.well, 4)
      native.circle(x, y, 5, NOW, 1.5)
      widgets.tag(watch.name, x, y, NOW, scene)
    end
  end
end

---The chosen path that passes nearest to a place in the world, within `reach`.
---@return integer? id
---@return integer? index Of its point there.
---@return string? path
function ghosts.find(x, y, reach)
  local best, best_index
  for id, ghost in pairs(shown) do
    local distance, index = paths.nearest(is_chosen[id] and ghost.path or "", x, y)
    if distance < reach then
      best, best_index, reach = id, index, distance
    end
  end
  return best, best_index, best and shown[best].path
end

function ghosts.draw()
  if not is_wanted() then
    if is_tracing then
      native.set_ghosts({}, 1)
      is_tracing, shown, held, names, ghosts.subject = false, {}, nil, {}, nil
    end
    return
  end
  is_tracing = true
  -- On the way back to this tick, the last paths stay as they are.
  if not rerun.is_under_way() then
    ask()
    gather()
  end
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
  draw_watched()
end

local function legend()
  if not ghosts.subject then return { { "Click a body to see where it will go" } } end
  for id, ghost in pairs(shown) do
    if #ghost.before > 0 and (ghost.before ~= ghost.path or is_outlined[id] and has_changed(ghost)) then
      return { { "now", NOW }, { "before the edit", BEFORE } }
    end
  end
  return { { "its path; an edit redraws it", NOW } }
end

---@param area tools.Box
function ghosts.draw_legend(area)
  if not (is_wanted() and status.is_tracing) then whole_at = ui.time end
  if not is_wanted() or status.has_error then return end
  if not ghosts.subject and (native.measurements().bodies == 0 or debugging.view) then return end

  local items, w = legend(), 10
  items[#items + 1] = ghosts.subject and ghosts.remark
  if ui.time - whole_at > TRACING_DELAY then items[#items + 1] = { "tracing…" } end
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
