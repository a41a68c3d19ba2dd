-- What engine/tools/editor/tools.c calls: it routes events, and lays the tools out.
local capture = require "tools.capture"
local commands = require "tools.commands"
local console = require "tools.console"
local debug_panel = require "tools.debug_panel"
local debugging = require "tools.debugging"
local dock = require "tools.dock"
local errors = require "tools.errors"
local fan = require "tools.asking.fan"
local ghosts = require "tools.ghosts"
local goal = require "tools.asking.goal"
local help = require "tools.help"
local inspector = require "tools.inspector"
local mover = require "tools.mover"
local native = require "tools.native"
local notices = require "tools.notices"
local overlays = require "tools.overlays"
local playback = require "tools.playback"
local plots = require "tools.plots"
local profiler = require "tools.profiler"
local progress = require "tools.asking.progress"
local rerun = require "tools.asking.rerun"
local selection = require "tools.selection"
local sliders = require "tools.sliders"
local status = require "tools.status"
local study = require "tools.asking.study"
local theme = require "tools.theme"
local timing = require "tools.asking.timing"
local toasts = require "tools.toasts"
local track = require "tools.track"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local main = {}

local COLUMN_WIDTH, LONGEST_FRAME = 270, 0.25
local COLUMN = { sliders, timing, plots, profiler }

local reported, scene_file = {}, status.file

-- A tool refuses something by raising { notice = "why" }. Any other error is a fault of its own.
local function report(failure)
  if type(failure) == "table" then return toasts.show("error", failure.notice) end
  if reported[failure] then return end
  reported[failure] = true
  io.stderr:write(debug.traceback("a tool has failed: " .. failure, 2), "\n")
  toasts.show("error", "A tool has failed, and the game goes on: " .. failure)
end

-- One tool's error leaves the others working.
local function guard(step, ...)
  local succeeded, result = xpcall(step, report, ...)
  if not succeeded then ui.clip(nil) end
  return not succeeded or result
end

---@param from_gallery boolean
function main.start(from_gallery)
  if from_gallery then
    local about = "Back to the gallery"
    commands.add {
      { name = "gallery", label = "Gallery", about = about, key = "shift+f1", run = native.open_gallery },
    }
  end
  if commands.is_hosted then return end
  toasts.show("info", ("Seed %d   ·   F1 for the tools"):format(native.about().seed), "start")
end

local function notice_scene()
  if status.file == scene_file then return end
  scene_file = status.file
  selection.choose(nil)
  if commands.named.gallery and scene_file ~= native.about().first_file then
    toasts.show("info", "F1 for the tools   ·   Shift+F1 for the gallery", "start")
  end
end

local function route(event)
  if event.type == "out" then return ui.forget_pointer() end
  if event.type == "move" or event.type == "wheel" or event.key and event.key:find("^mouse") then
    return ui.pointer_event(event)
  end
  if event.type ~= "text" and commands.key_event(event) then return true end
  if event.type == "up" then return false end
  if help.is_open and event.key == "escape" then
    help.close()
    return true
  end
  local field = ui.focus
  local is_idle = not field or field.value == "" -- as the console is, after a why
  if is_idle and event.key == "escape" and progress.cancel() then return true end
  if is_idle and (event.key == "left" or event.key == "right") and debugging.key_event(event) then
    return true
  end
  if field then field:event(event) end
  return field ~= nil or debugging.key_event(event)
end

---@param event tools.Event
---@return boolean? is_taken
function main.event(event)
  native.read_status(status)
  return guard(route, event)
end

---@param name string
---@param is_down boolean
function main.command(name, is_down)
  native.read_status(status)
  guard(commands.press, name, is_down)
end

main.list_active = commands.list_active

function main.ticked()
  native.read_status(status)
  guard(plots.update)
end

local function draw_world()
  ui.clip(native.scene_box())
  fan.draw()
  ghosts.draw()
  local is_live = status.mode == "live"
  if status.has_game and (inspector.is_open or not is_live) then
    selection.draw(is_live, inspector.is_open, status.mode == "paused" and mover or nil)
  end
  overlays.draw()
  fan.draw_values()
  goal.draw()
  sliders.draw_handles()
  ui.clip(nil)
end

-- Panels that do not all fit share the height, the shortest taking what they need first.
local function draw_column(area)
  local open
  for _, tool in ipairs(COLUMN) do
    if tool.height() then
      open = open or {}
      open[#open + 1] = { tool = tool, h = tool.height() }
    end
  end
  if not open then return end
  local column = widgets.carve(area, "left", COLUMN_WIDTH)
  local by_height, room = table.move(open, 1, #open, 1, {}), column.h - (#open - 1) * theme.gap
  table.sort(by_height, function(a, b) return a.h < b.h end)
  for i, panel in ipairs(by_height) do
    panel.h = math.min(panel.h, room / (#open - i + 1))
    room = room - panel.h
  end
  for _, panel in ipairs(open) do
    guard(panel.tool.draw, widgets.carve(column, "top", panel.h))
  end
end

local SLIDE_SPEED = 500
local scene_top, placed_at = 0, 0

-- The tools hide nothing: the scene shrinks to the room that they leave. It slides to make way for
-- the bar alone, so that the picture does not jump at a pause or a rewind.
local function place_scene(area)
  local has_foot = area.y + area.h < ui.height - 2 * theme.gap
  local has_panel = area.w < ui.width - 3 * theme.gap or has_foot
  local top = area.y > theme.gap and area.y or 0
  local reach = has_panel and math.huge or SLIDE_SPEED * (ui.time - placed_at)
  scene_top, placed_at = ui.clamp(top, scene_top - reach, scene_top + reach), ui.time
  if not has_panel and scene_top == 0 then return end
  local x, right, bottom = area.x, area.x + area.w, area.y + area.h
  if x == theme.gap then x = 0 end
  if right > ui.width - 2 * theme.gap then right = ui.width end
  if not has_foot then bottom = ui.height end
  native.place_scene(x, scene_top, right - x, bottom - scene_top)
end

local UPDATES = {
  notice_scene,
  console.update,
  playback.update,
  rerun.update,
  debugging.update,
  track.update,
  sliders.update,
  mover.update,
  timing.update,
  study.update,
  capture.update,
  plots.update,
  profiler.update,
}

-- From back to front. Each takes its room from the area that is still free.
local LAYERS = {
  draw_world,
  dock.draw,
  inspector.draw,
  console.draw,
  debug_panel.draw,
  draw_column,
  place_scene,
  profiler.draw_stats,
  ghosts.draw_legend,
  progress.draw,
  errors.draw,
  toasts.draw,
  dock.draw_menu,
  help.draw,
  ui.end_frame,
}

local area = {}

---@param messages? { kind: string, text: string }[]
function main.frame(width, height, seconds, messages)
  native.read_status(status)
  ui.begin_frame(width, height, math.min(seconds, LONGEST_FRAME))
  guard(notices.update, messages)
  for _, update in ipairs(UPDATES) do
    guard(update, seconds)
  end
  if width < 100 or height < 100 then return end
  area.x, area.y, area.w, area.h = theme.gap, theme.gap, width - 2 * theme.gap, height - 2 * theme.gap
  for _, layer in ipairs(LAYERS) do
    guard(layer, area)
  end
end

return main
