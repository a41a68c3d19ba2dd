-- Buttons, panels and scrolling.
local commands = require "tools.commands"
local icon = require "tools.icons"
local native = require "tools.native"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"

local widgets = {}

local BUTTON_HEIGHT = 24

---@class tools.Button
---@field label? string
---@field icon? string
---@field font? tools.Font
---@field w? number
---@field h? number
---@field tint? integer While it is on.
---@field is_on? boolean
---@field is_raised? boolean
---@field tip? string
---@field keys? string
---@field click? fun()
---@field press? fun()
---@field release? fun()

---A button that runs a command.
---@param name string
---@param look? tools.Button
---@return tools.Button
function widgets.for_command(name, look)
  local command, button = commands.named[name], look or {}
  button.label = not button.icon and (button.label or command.label) or nil
  button.tip, button.keys = button.tip or command.about, commands.keys(command)
  button.is_on = button.is_on or command.is_on and command.is_on()
  if command.release then
    button.press, button.release = command.run, command.release
  else
    button.click = command.run
  end
  return button
end

---@param button tools.Button
---@return number
function widgets.width(button)
  return button.w or button.icon and 26 or native.measure(button.label, button.font or theme.font) + 14
end

---@param button tools.Button
---@param y number Of its middle.
function widgets.button(button, x, y)
  local w, h = widgets.width(button), button.h or BUTTON_HEIGHT
  local is_hovered = ui.region {
    x = x,
    y = y - h / 2,
    w = w,
    h = h,
    tip = button.tip,
    keys = button.keys,
    click = button.click,
    press = button.press,
    release = button.release,
  }
  local accent = button.tint or theme.blue
  local fill = button.is_on and theme.fade(accent, is_hovered and 0.3 or 0.18)
    or is_hovered and theme.hover
    or button.is_raised and theme.raised
  if fill then native.rect(x, y - h / 2, w, h, fill, 5) end
  local tint = button.is_on and accent or (is_hovered or button.is_raised) and theme.text or theme.dim
  if button.icon then
    icon(button.icon, x + w / 2, y, tint)
  else
    native.text(button.label, button.font or theme.font, x + w / 2, y, tint, 0.5)
  end
end

---Buttons side by side, starting at `x`, or with `align` 1, ending there.
---@param buttons tools.Button[]
---@param align? number
---@return number far_edge
function widgets.buttons(buttons, x, y, align)
  local spacing, total = 3, -3
  for _, button in ipairs(buttons) do
    total = total + widgets.width(button) + spacing
  end
  local left = x - total * (align or 0)
  local next_x = left
  for _, button in ipairs(buttons) do
    widgets.button(button, next_x, y)
    next_x = next_x + widgets.width(button) + spacing
  end
  return align == 1 and left or left + total
end

---Text cut to a width, centred on `y`.
---@param align? number
---@return number width
function widgets.label(value, font, x, y, width, tint, align)
  value = text.fit(value, font, width)
  native.text(value, font, x, y, tint, align)
  return native.measure(value, font)
end

---A name beside a point of the scene, on the side that has room.
---@param scene tools.Box
function widgets.tag(name, x, y, tint, scene)
  name = text.fit(name, theme.small, 200)
  local w = native.measure(name, theme.small) + 10
  local left = x + 12 + w > scene.x + scene.w and x - 12 - w or x + 12
  native.rect(left, y - 8, w, 16, theme.well, 4)
  native.text(name, theme.small, left + 5, y, tint)
end

---A command in a list: what it does, and its keys.
---@param name string
---@param before? fun() Called before it runs.
function widgets.command_row(name, x, y, w, h, before)
  local command = commands.named[name]
  local function run()
    if before then before() end
    command.run()
    if command.release then command.release() end
  end
  if ui.region { x = x, y = y, w = w, h = h, click = run } then native.rect(x, y, w, h, theme.hover, 5) end
  local keys = commands.keys(command) or ""
  local used = native.measure(keys, theme.small) + 12
  native.rect(x + w - 6 - used, y + h / 2 - 9, used, 18, theme.raised, 4)
  native.text(keys, theme.small, x + w - 12, y + h / 2, theme.amber, 1)
  widgets.label(command.about, theme.font, x + 8, y + h / 2, w - used - 20, theme.text)
end

---A background that keeps the pointer from the game.
---@param box tools.Box
---@param border? integer
---@param fill? integer
function widgets.plate(box, border, fill)
  ui.region { x = box.x, y = box.y, w = box.w, h = box.h }
  native.rect(box.x, box.y, box.w, box.h, fill or theme.panel, theme.radius)
  native.rect(box.x, box.y, box.w, box.h, border or theme.border, theme.radius, 1)
end

---A plate with a title, and buttons at its right.
---@param box tools.Box
---@param buttons tools.Button[]
---@param tint? integer
---@return tools.Box inside
function widgets.panel(box, title, buttons, tint)
  widgets.plate(box, tint and theme.fade(tint, 0.55))
  local middle, x = box.y + theme.title / 2 + 1, box.x + theme.padding
  local edge = widgets.buttons(buttons, box.x + box.w - 4, middle, 1)
  widgets.label(title, theme.font, x, middle, edge - x - 4, tint or theme.text)
  native.rect(box.x + 1, box.y + theme.title, box.w - 2, 1, theme.raised)
  return { x = box.x + 1, y = box.y + theme.title + 1, w = box.w - 2, h = box.h - theme.title - 4 }
end

---@return tools.Button
function widgets.closer(close) return { icon = "close", tip = "Close", click = close } end

---@class tools.Scroll
---@field offset number

local function scroll_bar(scroll, box, height)
  local length = math.min(box.h, math.max(20, box.h * box.h / height))
  local ratio = (height - box.h) / math.max(1, box.h - length)
  local top, grip = box.y + scroll.offset / ratio, length / 2
  local function drag(_, y) scroll.offset = (y - grip - box.y) * ratio end
  local is_hovered = ui.region {
    x = box.x + box.w - 8,
    y = box.y,
    w = 8,
    h = box.h,
    drag = drag,
    press = function(event)
      if event.y >= top and event.y < top + length then grip = event.y - top end
      drag(event.x, event.y)
    end,
  }
  native.rect(box.x + box.w - 6, top + 2, 4, length - 4, is_hovered and theme.dim or theme.faint, 2)
end

---Shows content of some height through a box.
---@param scroll tools.Scroll
---@param box tools.Box
---@param paint fun(top: number)
function widgets.scrolled(scroll, box, height, paint)
  scroll.offset = ui.clamp(scroll.offset, 0, height - box.h)
  local function wheel(notches) scroll.offset = scroll.offset - notches * 3 * theme.line end
  ui.region { x = box.x, y = box.y, w = box.w, h = box.h, wheel = wheel }
  ui.clipped(box, function() paint(box.y - scroll.offset) end)
  if height > box.h + 0.5 then scroll_bar(scroll, box, height) end
end

---Wrapped text, from `y` downwards.
---@return number bottom
function widgets.paragraph(value, x, y, width, tint)
  for _, line in ipairs(native.wrap(value, theme.font, width)) do
    native.text(line, theme.font, x, y + theme.line / 2, tint)
    y = y + theme.line
  end
  return y
end

---Takes a strip from one side of the free area, with a gap after it.
---@param area tools.Box
---@param side "top"|"bottom"|"left"|"right"
---@return tools.Box
function widgets.carve(area, side, size)
  local box = { x = area.x, y = area.y, w = area.w, h = area.h }
  local place, extent = "y", "h"
  if side == "left" or side == "right" then
    place, extent = "x", "w"
  end
  box[extent] = math.min(size, area[extent])
  local taken = math.min(size + theme.gap, area[extent])
  if side == "top" or side == "left" then
    area[place] = area[place] + taken
  else
    box[place] = area[place] + area[extent] - box[extent]
  end
  area[extent] = area[extent] - taken
  return box
end

return widgets
