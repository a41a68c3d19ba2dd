-- The ghosts for the whole range of a slider, while it is held.
local ghosts = require "tools.ghosts"
local native = require "tools.native"
local paths = require "tools.asking.paths"
local study = require "tools.asking.study"
local theme = require "tools.theme"
local tweaks = require "tools.tweaks"

local fan = {}

-- Places along the slider, coarse to fine, so that a fan that is half done still spans the range.
local SHARES = { 0, 1, 0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875 }
local TINT, NO_DOTS = theme.violet, 1 << 30
local LABEL_HEIGHT, LABEL_ROOM, PLACES_TRIED = 13, 40, 60

---@class tools.Fan
---@field name string
---@field ribs { literal: string, ghosts: table<integer, tools.TrialGhost> }[]
---@field widest integer The index of the point at which the first ghost's paths are farthest apart.
---@field is_flat? boolean It is whole, and every value gives the same paths.
---@field search? tools.Search

local open ---@type tools.Fan?

---@return number? x In the window.
---@return number y
local function place_of(path, index)
  if #path == 0 then return nil, 0 end
  return native.to_window(paths.point(path, index))
end

-- How well the paths can be told apart on the screen, at one index. A pair counts for little more
-- once its labels have room.
local function spread_at(ribs, id, index, scene)
  local places, spread = {}, 0
  for _, rib in ipairs(ribs) do
    local x, y = place_of(rib.ghosts[id].path, index)
    if x and x > scene.x and x < scene.x + scene.w - LABEL_ROOM and y > scene.y and y < scene.y + scene.h then
      for _, other in ipairs(places) do
        local distance = paths.distance(x, y, other.x, other.y)
        spread = spread + math.min(distance, 2 * LABEL_HEIGHT) + distance / 100
      end
      places[#places + 1] = { x = x, y = y }
    end
  end
  return spread
end

---@param subject tools.Subject
local function find_widest(ribs, subject)
  local scene, length = native.scene_box(), subject.last - subject.first + 1
  local most, widest = 0, 1
  for index = scene and length or 0, 1, -math.max(1, length // PLACES_TRIED) do
    local spread = spread_at(ribs, subject.ids[1], index, scene)
    if spread > most then
      most, widest = spread, index
    end
  end
  return widest
end

local function are_alike(ribs)
  for _, rib in ipairs(ribs) do
    for id, ghost in pairs(rib.ghosts) do
      if ghost.path ~= ribs[1].ghosts[id].path then return false end
    end
  end
  return true
end

function fan.close()
  study.stop(open and open.search)
  open, ghosts.remark = nil, nil
end

---@param tweak tools.Tweak
---@param range tools.Range
---@param source string That the tweak was found in.
function fan.open(tweak, range, source)
  fan.close()
  local new = { name = tweak.name, ribs = {}, widest = 1 }
  new.search = study.start("Trying the range of " .. tweak.name, function(search)
    local is_tried = {}
    for i, share in ipairs(SHARES) do
      local literal = tweaks.literal(range, share)
      if not is_tried[literal] then
        local trial = study.with_edit(tweak.file, tweaks.rewrite(source, tweak, literal))
        new.ribs[#new.ribs + 1] = { literal = literal, ghosts = trial.ghosts }
        new.widest = find_widest(new.ribs, search.subject)
      end
      is_tried[literal], search.share = true, i / #SHARES
    end
    new.is_flat = are_alike(new.ribs)
  end)
  open = new.search and new
end

-- A label that would cover an earlier one is left out.
local function draw_labels(ribs, id, index)
  local taken = {}
  for _, rib in ipairs(ribs) do
    local x, y = place_of(rib.ghosts[id].path, index)
    local w = native.measure(rib.literal, theme.small) + 8
    local is_free = x ~= nil
    for _, other in ipairs(taken) do
      is_free = is_free and (math.abs(other.y - y) > LABEL_HEIGHT or x > other.x + other.w or other.x > x + w)
    end
    if is_free then
      taken[#taken + 1] = { x = x, y = y, w = w + 8 }
      native.circle(x, y, 2.5, TINT)
      native.rect(x + 6, y - LABEL_HEIGHT / 2, w, LABEL_HEIGHT, theme.well, 3)
      native.text(rib.literal, theme.small, x + 10, y, TINT)
    end
  end
end

---@return tools.Fan?
local function shown() return open and assert(open.search).subject == ghosts.subject and open or nil end

---Goes under the ghosts.
function fan.draw()
  local it = shown()
  if not it then return end
  ghosts.remark = it.is_flat and { it.name .. " does not change it" }
    or { "other values of " .. it.name, TINT }
  for _, rib in ipairs(it.is_flat and {} or it.ribs) do
    for _, ghost in pairs(rib.ghosts) do
      native.draw_path(ghost.path, theme.fade(TINT, 0.55), 1, NO_DOTS)
    end
  end
end

---Goes over them.
function fan.draw_values()
  local it = shown()
  if it and not it.is_flat then draw_labels(it.ribs, ghosts.subject.ids[1], it.widest) end
end

return fan
