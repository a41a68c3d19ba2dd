-- A row for each tweak(...) in the scene: a slider for a number, and controls.lua for the rest.
local Adjustment = require "tools.adjustment"
local Field = require "tools.field"
local commands = require "tools.commands"
local controls = require "tools.controls"
local fan = require "tools.asking.fan"
local ghosts = require "tools.ghosts"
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

local ROW, EMPTY_HEIGHT, VALUE_WIDTH, WIDE_VALUE_WIDTH = 42, 86, 84, 112

local scroll = { offset = 0 }
local scans, rows = {}, {} -- by file, and in order
local files, when_due = {}, pace(0.5, 0.02)
local first_values = {} -- by id
local held ---@type tools.Adjustment?
local held_id ---@type string?
local chosen_id ---@type string? Of the slider that dragging a ghost changes.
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
    if tweak.id == id and tweak.sort then return Adjustment.begin(tweak, scans[tweak.file].version) end
  end
end

---@type tools.Grip
local grip = {
  take = function(id)
    held, held_id = begin(id), id
    return held
  end,
  let_go = function()
    local adjustment = held
    held = nil
    fan.close()
    if adjustment then adjustment:finish() end
  end,
}

local function read_number(typed)
  local literal = typed:match("^%s*(%-?[%d.]%S*)%s*$")
  local value = literal and tonumber(literal)
  return value and math.abs(value) < math.huge and literal or nil
end

local function read_vec(typed)
  local x, y = typed:match("^(.-),(.*)$")
  x, y = x and read_number(x), y and read_number(y)
  return x and y and x .. ", " .. y
end

local function type_value(tweak, shown)
  local function commit(typed)
    local literal = (tweak.pair and read_vec or read_number)(typed)
    if not literal then
      local wanted = tweak.pair and "two numbers, such as 30, -40" or "a number, such as 250 or -0.5"
      toasts.show("error", "Type " .. wanted, "slider")
      return false
    end
    local adjustment = begin(tweak.id)
    if adjustment then
      adjustment.literal = literal
      adjustment:finish()
    end
    return true
  end
  typing = { id = tweak.id, field = Field.prompt(shown, commit, function() typing = nil end) }
end

local function value_width(tweak) return tweak.value and VALUE_WIDTH or WIDE_VALUE_WIDTH end

local function draw_value(tweak, literal, x, y)
  local w = value_width(tweak)
  local region = { x = x - w + 4, y = y - 10, w = w, h = 20, cursor = "text" }
  if typing and typing.id == tweak.id then return typing.field:draw(region) end
  region.tip, region.click = "Type a value", function() type_value(tweak, literal) end
  if ui.region(region) then native.rect(x - w + 4, y - 10, w, 20, theme.hover, 4) end
  widgets.label(literal, theme.mono, x, y, w - 8, theme.amber, 1)
end

local function draw_track(tweak, range, value, x, y, w)
  local function x_of(number)
    return x + ui.clamp((number + 0.0 - range.low) / (range.high + 0.0 - range.low), 0, 1) * w
  end
  local offset = 0 -- from the knob to the pointer
  local function drag(pointer_x)
    if held then held.literal = tweaks.literal(range, ui.clamp((pointer_x - offset - x) / w, 0, 1)) end
  end
  local region = { x = x - 8, y = y - 8, w = w + 16, h = 18, drag = drag }
  region.tip = ("%s to %s"):format(text.number(range.low), text.number(range.high))
  function region.press(event)
    chosen_id = tweak.id
    local adjustment = grip.take(tweak.id)
    if adjustment then
      fan.open(adjustment.tweak --[[@as tools.Tweak]], range, adjustment.source)
    end
    if math.abs(event.x - x_of(value)) > 7 then return drag(event.x) end
    offset = event.x - x_of(value)
  end
  region.release = grip.let_go
  local is_hovered = ui.region(region)
  native.rect(x - 2, y - 2, w + 4, 4, theme.hover, 2)
  native.rect(x - 2, y - 2, x_of(value) - x + 2, 4, theme.blue, 2)
  native.rect(x_of(first_values[tweak.id]) - 1, y - 5, 2, 10, theme.dim, 1)
  native.circle(x_of(value), y, is_hovered and 7 or 6, theme.text)
end

---The slider that was touched last, or else the only one.
---@return tools.Tweak?
---@return tools.Range?
---@return integer? version Of its file.
function sliders.chosen()
  local found, count = nil, 0
  for _, tweak in ipairs(rows) do
    if tweak.value and (not found or tweak.id == chosen_id) then found = tweak end
    count = count + (tweak.value and 1 or 0)
  end
  local range = found and (count == 1 or found.id == chosen_id) and tweaks.range(found)
  if found and range then return found, range, scans[found.file].version end
end

local function row_height(tweak) return tweak.sort and not tweak.value and controls.height(tweak) or ROW end

local function content_height()
  local height = #rows > 0 and 0 or EMPTY_HEIGHT
  for _, tweak in ipairs(rows) do
    height = height + row_height(tweak)
  end
  return height
end

local function draw_name(tweak, x, y, w)
  local function choose() chosen_id = tweak.id end
  local place = tweak.file .. ":" .. tweak.line
  ui.region { x = x, y = y - 10, w = w, h = 20, tip = place, click = tweak.value and choose }
  local is_chosen = ghosts.subject and tweak.id == chosen_id
  widgets.label(tweak.name, theme.mono, x, y, w, is_chosen and theme.teal or theme.text)
end

local function draw_row(tweak, x, y, w)
  draw_name(tweak, x, y + 13, w - value_width(tweak))
  if tweak.sort == "boolean" then return controls.draw_switch(tweak, grip, x + w, y + 13) end
  if tweak.sort == "color" then return controls.draw_color(tweak, grip, x, y + 13, w) end
  if tweak.sort == "vec" then return draw_value(tweak, controls.vec_text(tweak), x + w, y + 13) end

  local range = tweak.value and tweaks.range(tweak)
  if not range then
    local why = tweak.value and "Its range shows once it has run" or "Its value must be a plain literal"
    return widgets.label(why, theme.small, x, y + 30, w, theme.faint)
  end
  first_values[tweak.id] = first_values[tweak.id] or tweak.value
  local is_held = held and held_id == tweak.id and not held:is_overtaken()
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
function sliders.height() return sliders.is_open and theme.title + 10 + content_height() or nil end

---@param box tools.Box
function sliders.draw(box)
  local inside = widgets.panel(box, "Sliders", { widgets.closer(function() set_open(false) end) })
  local x, w = box.x + theme.padding, box.w - 2 * theme.padding - 2
  widgets.scrolled(scroll, inside, content_height() + 6, function(top)
    local row_top = top + 2
    for _, tweak in ipairs(rows) do
      local bottom = row_top + row_height(tweak)
      if bottom > inside.y and row_top < inside.y + inside.h then draw_row(tweak, x, row_top, w) end
      row_top = bottom
    end
    if #rows > 0 then return end
    local words = "Give a number a range, and it gets a slider that saves back to the file:"
    local y = widgets.paragraph(words, x, top + 8, w, theme.dim) + 8
    native.rect(x, y, w, 28, theme.well, 4)
    source.draw("local JUMP = tweak(50, 0, 99)", x + 8, y + 14, w - 12)
  end)
end

---Those of the vecs, in the scene.
function sliders.draw_handles()
  local scene = sliders.is_open and native.scene_box()
  for _, tweak in ipairs(scene and rows or {}) do
    if scene and tweak.pair then controls.draw_handle(tweak, grip, scene) end
  end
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
