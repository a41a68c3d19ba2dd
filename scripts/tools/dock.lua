-- The bar along the top: the timeline, and a button for each tool. It appears whenever the game is
-- not simply playing, and otherwise a small tab opens it.
local commands = require "tools.commands"
local native = require "tools.native"
local playback = require "tools.playback"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local track = require "tools.track"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local dock = {}

local HEIGHT, TAB_SECONDS = 68, 3
local PANELS = { "console", "inspector", "sliders", "profiler" }
local CAPTURES = { "screenshot", "gif", "recording" }
local SPEEDS = { [1] = "1×", [0.5] = "½×", [0.25] = "¼×", [0.125] = "⅛×" }
local MODES = {
  live = { "LIVE", theme.green },
  resuming = { "RECORDED", theme.violet },
  looping = { "LOOPING", theme.amber },
  playing = { "HISTORY", theme.violet },
  paused = { "PAUSED", theme.blue },
  stopped = { "STOPPED", theme.red },
}

local command = widgets.for_command
local is_shown, is_pinned, seen_press, menu_at, is_menu_open
local hidden_in -- the mode in which it was put away

local function is_wanted()
  if status.mode ~= "live" or playback.speed < 1 then return true end
  for _, name in ipairs(PANELS) do
    if commands.named[name].is_on() then return true end
  end
  return is_pinned and not commands.is_hosted
end

local function hide()
  is_pinned, hidden_in, is_menu_open = false, status.mode, false
end

local function draw_tab()
  if commands.is_hosted then return end
  local opacity = ui.clamp((ui.moved_at + TAB_SECONDS - ui.time) * 3, 0, 1)
  local w = 72
  local x = (ui.width - w) / 2
  if ui.is_over(x, 0, w, 20) then opacity = 1 end
  if opacity == 0 then return end
  local function show()
    is_pinned, hidden_in = true, nil
  end
  local is_hovered =
    ui.region { x = x, y = 0, w = w, h = 20, click = show, tip = "The timeline and the tools", keys = "F1" }
  native.rect(x, -8, w, 28, theme.fade(is_hovered and theme.popup or theme.panel, opacity), theme.radius)
  native.rect(x, -8, w, 28, theme.fade(theme.border, opacity), theme.radius, 1)
  local tint = theme.fade(is_hovered and theme.text or theme.dim, opacity)
  native.text("Tools ▾", theme.small, x + w / 2, 10, tint, 0.5)
end

local function draw_transport(box, y)
  local left = box.x + 6
  if commands.named.gallery and status.file ~= native.about().first_file then
    left = widgets.buttons({ command("gallery", { label = "‹ Gallery" }) }, left, y) + 3
  end
  local buttons = commands.is_hosted and {}
    or {
      command("restart", { icon = "restart" }),
      command("back", { icon = "back" }),
      command("pause", { icon = playback.is_running() and "pause" or "play", w = 34, is_raised = true }),
      command("forward", { icon = "forward" }),
    }
  buttons[#buttons + 1] = command("slow", { label = SPEEDS[playback.speed], w = 32 })
  left = widgets.buttons(buttons, left, y)
  local time = text.time(status.tick, status.tick_rate)
  local right = box.x + box.w - theme.padding - native.measure(time, theme.mono)
  native.text(time, theme.mono, right, y, theme.text)
  track.draw { x = left + 12, y = y - 8, w = right - left - 26, h = 16 }
end

local function draw_ways_forward(box, y, limit)
  local name, tint = table.unpack(MODES[status.mode])
  if status.is_replay and status.mode == "playing" then name = "REPLAY" end
  native.circle(box.x + 15, y, 3.5, tint)
  native.text(name, theme.small, box.x + 24, y, tint)
  local buttons = { command("loop", { tint = theme.amber }), command("rerun") }
  if playback.span then table.insert(buttons, 2, command("timing")) end
  if playback.is_running() and status.mode ~= "live" or status.is_replay and status.mode == "paused" then
    buttons[#buttons + 1] = command("take_over", { is_raised = true })
  elseif status.mode == "paused" and status.tick < status.input_end then
    buttons[#buttons + 1] = command("resume", { is_raised = true })
  end
  local left = widgets.buttons(buttons, box.x + 92, y) + 10
  local count = "tick " .. status.tick .. (status.has_draft and ", edited" or "")
  if left + native.measure(count, theme.small) < limit then
    native.text(count, theme.small, left, y, theme.faint)
  end
end

local function draw_tools(box, y)
  local buttons = {}
  for i, name in ipairs(commands.is_hosted and {} or PANELS) do
    buttons[i] = command(name)
  end
  local function open_menu() is_menu_open = true end
  buttons[#buttons + 1] = { label = "Save ▾", is_on = is_menu_open, click = open_menu }
  buttons[#buttons + 1] = command("help", { label = "?", w = 24 })
  buttons[#buttons + 1] = { icon = "fold", tip = "Hide this bar", click = hide }
  menu_at = { x = box.x + box.w - 6, y = y + 16 }
  return widgets.buttons(buttons, box.x + box.w - 6, y, 1)
end

---@param area tools.Box
function dock.draw(area)
  if hidden_in ~= status.mode then hidden_in = nil end
  -- A bar that is used with the mouse stays, rather than vanishing from under it.
  if ui.last_press ~= seen_press and is_shown and not hidden_in then
    is_pinned = is_pinned or ui.last_press.y < area.y + HEIGHT
  end
  seen_press, is_shown = ui.last_press, not hidden_in and is_wanted()
  if not is_shown then
    is_menu_open = false
    return draw_tab()
  end
  local box = widgets.carve(area, "top", HEIGHT)
  widgets.plate(box)
  draw_transport(box, box.y + 19)
  draw_ways_forward(box, box.y + 50, draw_tools(box, box.y + 50))
end

function dock.draw_menu()
  if not is_menu_open then return end
  local function close() is_menu_open = false end
  ui.region { x = 0, y = 0, w = ui.width, h = ui.height, press = close, cursor = "arrow" }
  local box = { x = menu_at.x - 350, y = menu_at.y, w = 350, h = #CAPTURES * 26 + 8 }
  widgets.plate(box, nil, theme.popup)
  for i, name in ipairs(CAPTURES) do
    widgets.command_row(name, box.x + 4, box.y + 4 + (i - 1) * 26, box.w - 8, 26, close)
  end
end

return dock
