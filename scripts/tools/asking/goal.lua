-- Dragging a ghost to where it should go. The chosen slider's range is searched for a value whose
-- path passes through that place.
local Adjustment = require "tools.adjustment"
local fan = require "tools.asking.fan"
local ghosts = require "tools.ghosts"
local native = require "tools.native"
local paths = require "tools.asking.paths"
local sliders = require "tools.sliders"
local study = require "tools.asking.study"
local text = require "tools.text"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local tweaks = require "tools.tweaks"
local ui = require "tools.ui"

local goal = {}

local REACH, LEAST_DRAG = 7, 4 -- on the screen; a path that comes within reach gets there
local SAMPLES, VALLEYS, HALVINGS = 16, 3, 6
-- Of the paths that pass the place, that is best which is there at the tick that was dragged.
local TIMING_WEIGHT = 0.05

---@class tools.Goal
---@field id integer Of the ghost.
---@field index integer Of the point that was dragged.
---@field x number In the world.
---@field y number
---@field reach number REACH, in the world.
---@field tweak? tools.Tweak
---@field range tools.Range
---@field version integer Of the tweak's file.
---@field search? tools.Search Once it has been let go.

local active ---@type tools.Goal?

---@alias tools.Attempt { share: number, literal: string, miss: number, cost: number }

---@param aim tools.Goal
---@return fun(share: number): tools.Attempt
local function attempter(aim, tweak)
  local source, known = native.source_text(aim.version) or "", {}
  return function(share)
    local literal = tweaks.literal(aim.range, ui.clamp(share, 0, 1))
    if known[literal] then return known[literal] end

    local trial = study.with_edit(tweak.file, tweaks.rewrite(source, tweak, literal))
    local path = trial.has_failed and "" or trial.ghosts[aim.id].path
    local miss = paths.nearest(path, aim.x, aim.y)
    local lag = #path > 0 and paths.distance(aim.x, aim.y, paths.point(path, aim.index)) or 0
    local cost = math.max(miss, aim.reach / REACH) + TIMING_WEIGHT * lag -- a pixel is as good as none
    known[literal] = { share = share, literal = literal, miss = miss, cost = cost }
    return known[literal]
  end
end

-- The samples that are no worse than their neighbours, the best first.
local function find_valleys(samples)
  local valleys = {}
  for i, sample in ipairs(samples) do
    local before, after = samples[i - 1], samples[i + 1]
    local is_lowest = (not before or sample.cost < before.cost) and (not after or sample.cost <= after.cost)
    if is_lowest then valleys[#valleys + 1] = sample end
  end
  table.sort(valleys, function(a, b) return a.cost < b.cost end)
  return valleys
end

-- A pattern search, which needs no slope: a collision makes the cost jump.
local function descend(attempt, best)
  for halving = 1, HALVINGS do
    local middle, step = best.share, 1 / (SAMPLES << halving)
    for _, share in ipairs { middle - step, middle + step } do
      local other = attempt(share)
      if other.cost < best.cost then best = other end
    end
  end
  return best
end

---@param aim tools.Goal
---@param search tools.Search
---@return tools.Attempt
local function find_best(aim, tweak, search)
  local attempt, samples = attempter(aim, tweak), {}
  for i = 0, SAMPLES do
    samples[i + 1], search.share = attempt(i / SAMPLES), 0.6 * i / SAMPLES
  end

  local valleys, best = find_valleys(samples), samples[1]
  for i = 1, math.min(VALLEYS, #valleys) do
    local found = descend(attempt, valleys[i])
    if found.miss <= aim.reach then return found end
    best, search.share = found.miss < best.miss and found or best, 0.6 + 0.4 * i / VALLEYS
  end
  return best
end

---@param aim tools.Goal
---@param best tools.Attempt
local function conclude(aim, tweak, best)
  if best.miss <= aim.reach then
    if tonumber(best.literal) == tweak.value then
      return toasts.show("info", ("%s already gets there"):format(tweak.name), "slider")
    end
    local adjustment = Adjustment.begin(tweak, aim.version)
    adjustment.literal = best.literal
    return adjustment:finish()
  end

  local low, high = text.number(aim.range.low), text.number(aim.range.high)
  local words = ("No %s from %s to %s gets there"):format(tweak.name, low, high)
  if best.miss < math.huge then
    words = ("%s. The nearest, %s, misses by %.4g"):format(words, best.literal, best.miss)
  end
  toasts.show("warning", words, "slider")
end

---@param aim tools.Goal
local function let_go(aim)
  local tweak = aim.tweak
  fan.close()
  aim.search = tweak
    and study.start(
      ("Looking for the %s that gets there"):format(tweak.name),
      function(search) conclude(aim, tweak, find_best(aim, tweak, search)) end
    )
  active = aim.search and aim
end

---@param aim tools.Goal
local function take_hold(aim)
  local tweak, range, version = sliders.chosen()
  if not (tweak and range and version) then
    return toasts.show("info", "Click the name of the slider to change, then drag the path", "slider")
  end
  aim.tweak, aim.range, aim.version = tweak, range, version
  fan.open(tweak, range, native.source_text(version) or "")
  active = aim
end

-- Makes a handle of the point of a path that is under the pointer.
local function offer_handle()
  local x, y = native.to_world(ui.x, ui.y)
  if not x or native.body_at(ui.x, ui.y) then return end
  local reach = paths.distance(x, y, native.to_world(ui.x + REACH, ui.y))
  local id, index, path = ghosts.find(x, y, reach)
  if not (id and index and path) then return end

  local aim, has_moved = { id = id, index = index, x = x, y = y, reach = reach }, false
  local from_x, from_y = ui.x, ui.y
  local region = { x = ui.x - REACH, y = ui.y - REACH, w = 2 * REACH, h = 2 * REACH, cursor = "hand" }
  region.tip = "Drag the path to where it should go"
  function region.drag(pointer_x, pointer_y)
    if not has_moved and paths.distance(from_x, from_y, pointer_x, pointer_y) >= LEAST_DRAG then
      has_moved = true
      take_hold(aim)
    end
    local to_x, to_y = native.to_world(pointer_x, pointer_y)
    aim.x, aim.y = to_x or aim.x, to_y or aim.y
  end
  function region.release() let_go(aim) end

  if ui.region(region) then
    local dot_x, dot_y = native.to_window(paths.point(path, index))
    native.circle(dot_x, dot_y, 6.5, theme.well)
    native.circle(dot_x, dot_y, 5, theme.teal)
  end
end

function goal.draw()
  if active and active.search and not study.is_running(active.search) then active = nil end
  if not ghosts.subject or not sliders.is_open then return end
  if not active then return offer_handle() end

  local x, y = native.to_window(active.x, active.y)
  if not x then return end
  native.circle(x, y, REACH + 1, theme.well, 4)
  native.circle(x, y, REACH, theme.amber, 1.5)
  native.circle(x, y, 1.5, theme.amber)
end

return goal
