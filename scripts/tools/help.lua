-- The list of every tool and key. A row runs its command.
local commands = require "tools.commands"
local native = require "tools.native"
local status = require "tools.status"
local theme = require "tools.theme"
local track = require "tools.track"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local help = { is_open = false }

local WIDTH, ROW, HEADING, LEGEND = 744, 24, 30, 30

-- A row is a command's name, or words for something that is not one.
local COLUMNS = {
  {
    { title = "TOOLS", "help", "console", "stats", "profiler", "inspector", "sliders", "timing" },
    { title = "ASK", { "What last changed a value?", "why score, in F2" }, "debugger" },
    { title = "SAVE", "screenshot", "gif", "recording" },
    not commands.is_hosted and {
      title = "WINDOW",
      { "Full screen", "F11" },
      { "Open another scene", "Drop its file" },
      "gallery",
    } or nil,
  },
  {
    { title = "TIME", "restart", "rerun", "pause", "resume", "back", "forward", "slow", "loop" },
    {
      title = "MOUSE",
      { "Move through history", "Drag the bar" },
      { "Mark a loop", "Shift-drag it" },
      { "While paused, show a body's path", "Click the body" },
      { "Add another body", "Shift-click" },
      { "Find a slider's value", "Drag the path" },
      { "While paused, move a wall or body", "Drag it" },
    },
  },
}

local scroll = { offset = 0 }

function help.close() help.is_open = false end

local function draw_column(groups, x, y, w)
  for _, group in ipairs(groups) do
    native.text(group.title, theme.small, x + 8, y + HEADING - 10, theme.faint)
    y = y + HEADING
    for _, row in ipairs(group) do
      if type(row) == "table" then
        native.text(row[1], theme.font, x + 8, y + ROW / 2, theme.text)
        native.text(row[2], theme.font, x + w - 8, y + ROW / 2, theme.dim, 1)
      elseif commands.named[row] then
        widgets.command_row(row, x, y, w, ROW, row ~= "help" and help.close or nil)
      end
      y = y + ROW
    end
  end
  return y
end

local function column_height(groups)
  local height = 0
  for _, group in ipairs(groups) do
    height = height + HEADING + #group * ROW
  end
  return height
end

local function draw_legend(x, y)
  for _, mark in ipairs(track.MARKS) do
    native.rect(x, y + 6 - mark.height * 0.75, 2, mark.height * 0.75, mark.tint)
    native.text(mark.name, theme.small, x + 7, y, theme.dim)
    x = x + native.measure(mark.name, theme.small) + 22
  end
end

function help.draw()
  if not help.is_open then return end
  local height = math.max(column_height(COLUMNS[1]), column_height(COLUMNS[2]) + LEGEND) + 8
  local w, h = math.min(WIDTH, ui.width - 16), math.min(height + theme.title + 4, ui.height - 16)
  local box = { x = (ui.width - w) / 2, y = (ui.height - h) / 2, w = w, h = h }
  ui.region { x = 0, y = 0, w = ui.width, h = ui.height, press = help.close, cursor = "arrow" }
  native.rect(0, 0, ui.width, ui.height, theme.fade(theme.well, 0.7))
  local title = ("Orrery tools   ·   %s   ·   seed %d"):format(status.file, native.about().seed)
  local inside = widgets.panel(box, title, { widgets.closer(help.close) })
  widgets.scrolled(scroll, inside, height, function(top)
    local column = (w - 36) / 2
    draw_column(COLUMNS[1], box.x + 6, top, column)
    local x = box.x + w - 6 - column
    draw_legend(x + 8, draw_column(COLUMNS[2], x, top, column) + 16)
  end)
end

commands.add {
  {
    name = "help",
    label = "Help",
    about = "List the tools and their keys",
    key = "f1",
    run = function() help.is_open = not help.is_open end,
    is_on = function() return help.is_open end,
  },
}

return help
