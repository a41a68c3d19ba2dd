-- The controls for tweaks that are not numbers: a switch, a colour's picker, and a vec's handle.
local coordinates = require "tools.coordinates"
local native = require "tools.native"
local picker = require "tools.picker"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local controls = {}

local ROW, HANDLE_REACH = 28, 9

---@class tools.Grip How a control edits its tweak.
---@field take fun(id: string): tools.Adjustment? It is applied until it is let go.
---@field let_go fun()

-- The picker that is open. It keeps its own channels, since a grey has no hue to read back.
local picking ---@type { id: string, hsva: tools.Channels, adjustment: tools.Adjustment? }?

---@param tweak tools.Tweak
---@return number
function controls.height(tweak) return ROW + (picking and picking.id == tweak.id and picker.HEIGHT or 0) end

---@param tweak tools.Tweak
---@param grip tools.Grip
function controls.draw_switch(tweak, grip, right, y)
  local function flip()
    local adjustment = grip.take(tweak.id)
    if adjustment then adjustment.literal = tostring(adjustment.original == "false") end
    grip.let_go()
  end
  ui.region { x = right - 76, y = y - 10, w = 80, h = 20, click = flip }
  native.text(tostring(tweak.is_on), theme.mono, right - 36, y, theme.amber, 1)
  native.rect(right - 28, y - 8, 28, 16, tweak.is_on and theme.blue or theme.hover, 8)
  native.circle(right - (tweak.is_on and 8 or 20), y, 6, theme.text)
end

---@param tweak tools.Tweak
---@param grip tools.Grip
function controls.draw_color(tweak, grip, x, y, w)
  local open = picking and picking.id == tweak.id and picking or nil
  local written = picker.read(tweak)
  local is_stale = open and picker.literal(tweak, open.hsva) ~= picker.literal(tweak, written)
  if open and is_stale and not open.adjustment then open.hsva = written end

  local function toggle() picking = not open and { id = tweak.id, hsva = written } or nil end
  local tint = picker.tint(open and open.hsva or written)
  ui.region { x = x + w - 104, y = y - 10, w = 108, h = 20, click = toggle, tip = "Pick a colour" }
  native.text(("#%06x"):format(tint >> 8), theme.mono, x + w - 36, y, theme.amber, 1)
  native.rect(x + w - 28, y - 8, 28, 16, tint, 4)
  native.rect(x + w - 28, y - 8, 28, 16, theme.border, 4, 1)
  if not open then return end

  local on = {}
  function on.press() open.adjustment = grip.take(tweak.id) end
  function on.change()
    if open.adjustment then open.adjustment.literal = picker.literal(tweak, open.hsva) end
  end
  function on.release()
    open.adjustment = nil
    grip.let_go()
  end
  picker.draw(open.hsva, x + 6, y + 13, w - 12, on)
end

---The text for the span of a vec's tweak, once it has been moved by an offset.
---@param adjustment tools.Adjustment
---@return string
local function move_vec(adjustment, dx, dy)
  local tweak = adjustment.tweak --[[@as tools.Tweak]]
  return coordinates.shift({ pairs = { tweak.pair } }, adjustment.source, { x = dx, y = dy })
end

---@param tweak tools.Tweak
---@return string
function controls.vec_text(tweak)
  return text.number(tweak.pair.x.value) .. ", " .. text.number(tweak.pair.y.value)
end

---A vec's handle, in the scene. One that is out of sight waits at the edge, as a ring.
---@param tweak tools.Tweak
---@param grip tools.Grip
---@param scene tools.Box
function controls.draw_handle(tweak, grip, scene)
  local true_x, true_y = native.to_window(tweak.pair.x.value, tweak.pair.y.value)
  if not true_x then return end
  local x = ui.clamp(true_x, scene.x + HANDLE_REACH, scene.x + scene.w - HANDLE_REACH)
  local y = ui.clamp(true_y, scene.y + HANDLE_REACH, scene.y + scene.h - HANDLE_REACH)

  local region = { x = x - HANDLE_REACH, y = y - HANDLE_REACH, w = 2 * HANDLE_REACH, h = 2 * HANDLE_REACH }
  local adjustment, from_x, from_y, scale
  function region.press(event)
    adjustment, scale = grip.take(tweak.id), 10 ^ coordinates.count_decimals(event.x, event.y)
    from_x, from_y = native.to_world(event.x, event.y)
  end
  function region.drag(pointer_x, pointer_y)
    local to_x, to_y = native.to_world(pointer_x, pointer_y)
    if not adjustment or not to_x then return end
    local function round(value) return math.floor(value * scale + 0.5) / scale end
    adjustment.literal = move_vec(adjustment, round(to_x - from_x), round(to_y - from_y))
  end
  region.release = grip.let_go

  local radius = ui.region(region) and 7 or 5.5
  native.circle(x, y, radius + 1.5, theme.well)
  native.circle(x, y, radius, theme.amber, (x ~= true_x or y ~= true_y) and 1.5 or nil)
  widgets.tag(tweak.name, x, y, theme.amber, scene)
end

return controls
