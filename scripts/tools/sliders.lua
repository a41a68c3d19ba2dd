-- A slider for each tweak(value, min, max) in the scene.
local Adjustment = require "tools.adjustment"
local Field = require "tools.field"
local commands = require "tools.commands"
local native = require "tools.native"
local pace = require "tools.pace"
local source = require "tools.source"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local tweaks = require "tools.tweaks"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local sliders = { is_open = false }

local ROW, EMPTY_HEIGHT, VALUE_WIDTH = 42, 86, 84

local scroll = { offset = 0 }
local scans, rows = {}, {} -- by file, and in order
local files, when_due = {}, pace(0.5, 0.02)
local first_values = {} -- by id
local held ---@type tools.Adjustment?
local typing ---@type { id: string, field: tools.Field }?

local function list_files()
  local answer = native.inspect({ { path = "f" } })[1]
  files = answer and answer.files or { status.file }
end

local function find_tweaks()
  rows = {}
  for _, file in ipairs(files) do
    local version = native.source_version(file)
    if not scans[file] or scans[file].version ~= version then
      scans[file] = { version = version, found = tweaks.scan(file, native.source_text(version) or "") }
    end
    table.move(scans[file].found, 1, #scans[file].found, #rows + 1, rows)
  end
end

local function begin(id)
  find_tweaks()
  for _, tweak in ipairs(rows) do
    if tweak.id == id and tweak.value then return Adjustment.begin(tweak, scans[tweak.file].version) end
  end
end

local function type_value(tweak)
  local function commit(typed)
    local literal = typed:match("^%s*(%-?[%d.]%S*)%s*$")
    local value = literal and tonumber(literal)
    if not value or math.abs(value) == math.huge then
      toasts.show("error", "Type a number, such as 250 or -0.5", "slider")
      return false
    end
    local adjustment = begin(tweak.id)
    if adjustment then
      adjustment.literal = literal
      adjustment:finish()
    end
    return true
  end
  typing = { id = tweak.id, field = Field.prompt(tostring(tweak.value), commit, function() typing = nil end) }
end

local function draw_value(tweak, literal, x, y)
  if typing and typing.id == tweak.id then
    return typing.field:draw { x = x - VALUE_WIDTH + 4, y = y - 10, w = VALUE_WIDTH, h = 20 }
  end
  local region = { x = x - VALUE_WIDTH + 4, y = y - 10, w = VALUE_WIDTH, h = 20, cursor = "text" }
  region.tip, region.click = "Type a value", function() type_value(tweak) end
  if ui.region(region) then native.rect(x - VALUE_WIDTH + 4, y - 10, VALUE_WIDTH, 20, theme.hover, 4) end
  widgets.label(literal, theme.mono, x, y, VALUE_WIDTH - 8, theme.amber, 1)
end

local function draw_track(tweak, range, value, x, y, w)
  local function x_of(number)
    return x + ui.clamp((number + 0.0 - range.low) / (range.high + 0.0 - range.low), 0, 1) * w
  end
  local grip = 0
  local function drag(pointer_x)
    if held then held.literal = tweaks.literal(range, ui.clamp((pointer_x - grip - x) / w, 0, 1)) end
  end
  local region = { x = x - 8, y = y - 8, w = w + 16, h = 18, drag = drag }
  region.tip = ("%s to %s"):format(text.number(range.low), text.number(range.high))
  function region.press(event)
    held = begin(tweak.id)
    if math.abs(event.x - x_of(value)) > 7 then return drag(event.x) end
    grip = event.x - x_of(value)
  end
  function region.release()
    local adjustment = held
    held = nil
    if adjustment then adjustment:finish() end
  end
  local is_hovered = ui.region(region)
  native.rect(x - 2, y - 2, w + 4, 4, theme.hover, 2)
  native.rect(x - 2, y - 2, x_of(value) - x + 2, 4, theme.blue, 2)
  native.rect(x_of(first_values[tweak.id]) - 1, y - 5, 2, 10, theme.dim, 1)
  native.circle(x_of(value), y, is_hovered and 7 or 6, theme.text)
end

local function draw_row(tweak, x, y, w)
  local place = tweak.file .. ":" .. tweak.line
  ui.region { x = x, y = y + 3, w = w - VALUE_WIDTH, h = 20, tip = place }
  widgets.label(tweak.name, theme.mono, x, y + 13, w - VALUE_WIDTH, theme.text)
  local range = tweak.value and tweaks.range(tweak)
  if not range then
    local why = tweak.value and "Its range shows once it has run" or "Its value must be a plain number"
    return widgets.label(why, theme.small, x, y + 30, w, theme.faint)
  end
  first_values[tweak.id] = first_values[tweak.id] or tweak.value
  local is_held = held and held.tweak.id == tweak.id and not held:is_overtaken()
  local literal = held and is_held and held.literal or tostring(tweak.value)
  draw_value(tweak, literal, x + w, y + 13)
  draw_track(tweak, range, tonumber((literal:gsub("%s", ""))) or tweak.value, x + 6, y + 31, w - 12)
end

local function set_open(is_open)
  sliders.is_open = is_open
  native.want_tweaks(is_open)
  if typing then ui.set_focus(nil) end
end

function sliders.update()
  if held then held:apply() end
  if not sliders.is_open then return end
  when_due(list_files, files[1] ~= status.file)
  find_tweaks()
end

---@return number? height That it would like, if it is open.
function sliders.height()
  return sliders.is_open and theme.title + 10 + (#rows > 0 and #rows * ROW or EMPTY_HEIGHT) or nil
end

---@param box tools.Box
function sliders.draw(box)
  local inside = widgets.panel(box, "Sliders", { widgets.closer(function() set_open(false) end) })
  local x, w = box.x + theme.padding, box.w - 2 * theme.padding - 2
  widgets.scrolled(scroll, inside, (#rows > 0 and #rows * ROW or EMPTY_HEIGHT) + 6, function(top)
    for i, tweak in ipairs(rows) do
      local y = top + 2 + (i - 1) * ROW
      if y + ROW > inside.y and y < inside.y + inside.h then draw_row(tweak, x, y, w) end
    end
    if #rows > 0 then return end
    local words = "Give a number a range, and it gets a slider that saves back to the file:"
    local y = widgets.paragraph(words, x, top + 8, w, theme.dim) + 8
    native.rect(x, y, w, 28, theme.well, 4)
    source.draw("local JUMP = tweak(50, 0, 99)", x + 8, y + 14, w - 12)
  end)
end

commands.add {
  {
    name = "sliders",
    label = "Sliders",
    about = "Sliders: one for each tweak(...)",
    key = "f10",
    run = function() set_open(not sliders.is_open) end,
    is_on = function() return sliders.is_open end,
  },
}

return sliders
