-- The error: a panel over a game that it has stopped, and otherwise a banner.
local commands = require "tools.commands"
local debugging = require "tools.debugging"
local native = require "tools.native"
local playback = require "tools.playback"
local source = require "tools.source"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local errors = {}

local WIDTH, LEAST_WIDTH, LEAST_HEIGHT, CONTEXT = 760, 400, 150, 3
local MARGIN, HEADING = 14, 28
local RESTART_HINT = "If your edit makes this in an init or a constructor, that has not run yet: %s restarts."

local STEP_BACK = {
  label = "Step back",
  tip = "Step through the code that led here",
  keys = commands.keys_of "debugger",
  h = 20,
  is_raised = true,
  click = function() debugging.go_to_error() end,
}

local scroll = { offset = 0 }
local report, mode, is_open, chosen_frame

local function open(value)
  return function()
    is_open = value
    if value then debugging.close() end
  end
end

local function advice()
  if status.is_replay then return "The recorded run failed here" end
  local fix = commands.is_hosted and "Make a fix" or "Save a fix"
  if not status.has_game then return ("The scene cannot start. %s and it will"):format(fix) end
  if mode == "stopped" then
    return ("Stopped at tick %d. %s and the game carries on"):format(status.tick, fix)
  end
  if mode == "paused" then return fix .. " to clear this error" end
  return "Not reloaded. The old code plays on"
end

-- The commonest error of live editing: new code needs something that the running game never made. A
-- message with a semicolon has found another cause.
local function may_need_restart(failure)
  local message = failure.message
  local is_missing = message:find("%f[%a]nil%f[%A]") and not message:find("attempt to call")
  local is_edited = status.has_game and not status.is_replay and status.revision ~= playback.started_revision
  return mode == "stopped" and is_edited and is_missing and not message:find(";")
end

local function place_of(place) return place.line > 0 and place.file .. ":" .. place.line or place.file end

local function excerpt(place)
  local lines, rows = source.lines(native.source_version(place.file, status.is_replay)), {}
  for number = math.max(1, place.line - CONTEXT), place.line > 0 and place.line + CONTEXT or 0 do
    local line = lines[number] or number == place.line and #lines > 0 and ""
    if line then rows[#rows + 1] = { number = number, text = line } end
  end
  return rows
end

local function draw_excerpt(rows, failing_line, x, y, w)
  native.rect(x, y, w, #rows * theme.line + 10, theme.well, 5)
  local gutter = native.measure(tostring(rows[#rows].number), theme.mono) + 12
  for i, row in ipairs(rows) do
    local middle, is_failing = y + 5 + (i - 0.5) * theme.line, row.number == failing_line
    if is_failing then native.rect(x, middle - 9, w, theme.line, theme.fade(theme.red, 0.2)) end
    local tint = is_failing and theme.red or theme.faint
    native.text(tostring(row.number), theme.mono, x + gutter, middle, tint, 1)
    source.draw(row.text, x + gutter + 14, middle, w - gutter - 20)
  end
end

local function draw_frames(failure, x, y, w)
  native.text("TRACEBACK", theme.small, x, y + HEADING - 11, theme.faint)
  for i, frame in ipairs(failure.frames) do
    local top = y + HEADING + (i - 1) * theme.line
    local function choose() chosen_frame = frame end
    local is_hovered = ui.region { x = x - 4, y = top, w = w + 4, h = theme.line, click = choose }
    local is_chosen = chosen_frame and place_of(chosen_frame) == place_of(frame)
    if is_hovered or is_chosen then native.rect(x - 4, top, w + 4, theme.line, theme.raised, 4) end
    local used = widgets.label(place_of(frame), theme.mono, x, top + 9, w * 0.6, theme.blue) + 10
    local name = frame.name:gsub("^function '(.*)'$", "%1")
    if frame.skipped > 0 then name = ("%s (after %d more calls)"):format(name, frame.skipped) end
    widgets.label(name, theme.mono, x + used, top + 9, w - used, theme.dim)
  end
end

local function list_height(list) return #list > 0 and HEADING + #list * theme.line or 0 end

local function draw_variables(heading, variables, x, y, w)
  if #variables > 0 then native.text(heading, theme.small, x, y + HEADING - 11, theme.faint) end
  for i, variable in ipairs(variables) do
    source.draw(variable.name .. " = " .. variable.value, x, y + HEADING + (i - 0.5) * theme.line, w)
  end
end

local function draw_locals(failure, x, y, w)
  draw_variables("LOCALS", failure.locals, x, y, w)
  draw_variables("FROM OUTSIDE THE FUNCTION", failure.outer_locals, x, y + list_height(failure.locals), w)
end

local function draw_panel(failure, area)
  local w = math.min(area.w, WIDTH)
  local inner, place = w - 2 * MARGIN, chosen_frame or failure
  local message, rows = native.wrap(text.clean(failure.message), theme.large, inner), excerpt(place)
  local hint = may_need_restart(failure)
      and native.wrap(RESTART_HINT:format(commands.keys_of "restart"), theme.font, inner)
    or {}
  local hint_top = 12 + #message * 21
  local excerpt_top = hint_top + #hint * 21 + 26
  local lists_top = excerpt_top + (#rows > 0 and #rows * theme.line + 10 or 0)
  local locals_height = list_height(failure.locals) + list_height(failure.outer_locals)
  local frames_height = list_height(failure.frames)
  local is_beside = inner > 600 and locals_height > 0 and frames_height > 0
  local lists_height = is_beside and math.max(locals_height, frames_height) or locals_height + frames_height
  local height = lists_top + lists_height + 10
  local h = math.min(math.max(area.h, LEAST_HEIGHT), height + theme.title + 4)
  local box = { x = area.x + (area.w - w) / 2, y = area.y + math.max(0, area.h - h) / 3, w = w, h = h }
  local function copy()
    native.set_clipboard(text.clean(failure.report))
    toasts.show("info", "Copied the error")
  end
  local buttons = {
    { label = "Copy", tip = "Copy the message and the traceback", click = copy },
    { icon = "fold", tip = "Fold this away, to see the scene", click = open(false) },
  }
  local restart = commands.named.restart
  if #hint > 0 then
    table.insert(buttons, 1, { label = restart.label, tip = restart.about, click = restart.run })
  end
  local inside = widgets.panel(box, advice(), buttons, theme.red)
  widgets.scrolled(scroll, inside, height, function(top)
    local x = box.x + MARGIN
    for i, line in ipairs(message) do
      native.text(line, theme.large, x, top + 12 + (i - 0.5) * 21, theme.text)
    end
    for i, line in ipairs(hint) do
      native.text(line, theme.font, x, top + hint_top + (i - 0.5) * 21, theme.amber)
    end
    local place_y, right = top + excerpt_top - 14, x + inner
    if #failure.frames > 0 then right = widgets.buttons({ STEP_BACK }, right, place_y, 1) end
    widgets.label(place_of(place), theme.mono, x, place_y, right - x, theme.blue)
    if #rows > 0 then draw_excerpt(rows, place.line, x, top + excerpt_top, inner) end
    local y, split = top + lists_top, is_beside and inner * 0.56 or 0
    if locals_height > 0 then draw_locals(failure, x, y, is_beside and split - MARGIN or inner) end
    if frames_height > 0 then
      draw_frames(failure, x + split, y + (is_beside and 0 or locals_height), inner - split)
    end
  end)
  return box.y + box.h
end

local function draw_banner(failure, area)
  local summary = place_of(failure) .. ": " .. failure.message
  local wanted = math.max(native.measure(summary, theme.font), native.measure(advice(), theme.small)) + 52
  local strip = widgets.carve(area, "top", 46)
  local w = math.min(wanted, strip.w, WIDTH)
  local box = { x = strip.x + (strip.w - w) / 2, y = strip.y, w = w, h = strip.h }
  widgets.plate(box, theme.fade(theme.red, 0.55))
  ui.region { x = box.x, y = box.y, w = w, h = box.h, click = open(true) }
  widgets.label(summary, theme.font, box.x + 12, box.y + 15, w - 48, theme.text)
  widgets.label(advice(), theme.small, box.x + 12, box.y + 32, w - 48, theme.red)
  local more = { icon = "unfolded", tip = "Show the source and the traceback", click = open(true) }
  widgets.button(more, box.x + w - 32, box.y + box.h / 2)
end

---@param area tools.Box
function errors.draw(area)
  local failure = status.has_error and native.error()
  if not failure then
    report = nil
    return
  end
  if failure.report ~= report or (status.mode == "stopped") ~= (mode == "stopped") then
    -- A host's editor shows the line, and half-typed code fails too often for a panel each time.
    is_open, chosen_frame, scroll.offset = status.mode == "stopped" and not commands.is_hosted, nil, 0
  end
  report, mode = failure.report, status.mode
  -- The error matters more than the panels at the left, so it covers them if it must.
  local room = area
  if area.w < LEAST_WIDTH then
    room = { x = theme.gap, y = area.y, w = area.x + area.w - theme.gap, h = area.h }
  end
  if is_open and not debugging.is_open() then
    widgets.carve(area, "top", draw_panel(failure, room) - area.y)
  else
    draw_banner(failure, room)
  end
end

return errors
