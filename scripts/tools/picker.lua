-- The colour picker: a strip each for hue, saturation, value and opacity.
local native = require "tools.native"
local theme = require "tools.theme"
local ui = require "tools.ui"

local picker = {}

local STRIPS, STRIP_HEIGHT, SEGMENTS = { "Hue", "Saturation", "Brightness", "Opacity" }, 18, 48
picker.HEIGHT = #STRIPS * STRIP_HEIGHT + 4

---@alias tools.Channels number[] Four, from 0 to 1.

---@param hsva tools.Channels
---@return tools.Channels rgba
local function to_rgba(hsva)
  local hue, saturation, value = table.unpack(hsva)
  local function channel(offset)
    local place = (offset + hue * 6) % 6
    return value * (1 - saturation * ui.clamp(math.min(place, 4 - place), 0, 1))
  end
  return { channel(5), channel(3), channel(1), hsva[4] }
end

---@param rgba tools.Channels
---@return tools.Channels hsva
local function to_hsva(rgba)
  local red, green, blue = table.unpack(rgba)
  local value = math.max(red, green, blue)
  local chroma = value - math.min(red, green, blue)
  if chroma == 0 then return { 0, 0, value, rgba[4] } end

  local sector = value == red and (green - blue) / chroma
    or value == green and 2 + (blue - red) / chroma
    or 4 + (red - green) / chroma
  return { sector / 6 % 1, chroma / value, value, rgba[4] }
end

---@param hsva tools.Channels
---@return integer tint
function picker.tint(hsva)
  local tint = 0
  for _, channel in ipairs(to_rgba(hsva)) do
    tint = tint << 8 | math.floor(channel * 255 + 0.5)
  end
  return tint
end

---@param tweak tools.Tweak Of a colour.
---@return tools.Channels hsva
function picker.read(tweak)
  local channels = {}
  for i = 1, 4 do
    local written = tweak.tint and (tweak.tint >> 32 - 8 * i & 0xff) / 255 or tweak.numbers[i] or 1
    channels[i] = tweak.form == "hsv" and i == 1 and written % 1 or ui.clamp(written, 0, 1)
  end
  return tweak.form == "hsv" and channels or to_hsva(channels)
end

---The text for the tweak's span, in the form that it has: a string, or the numbers of a call.
---@param tweak tools.Tweak
---@param hsva tools.Channels
---@return string
function picker.literal(tweak, hsva)
  local is_opaque = hsva[4] == 1
  if tweak.tint then
    return tweak.form .. ("#%08x"):format(picker.tint(hsva)):sub(1, is_opaque and 7 or 9) .. tweak.form
  end

  local numbers = {}
  for i, channel in ipairs(tweak.form == "hsv" and hsva or to_rgba(hsva)) do
    numbers[i] = ("%g"):format(math.floor(channel * 1000 + 0.5) / 1000)
  end
  return table.concat(numbers, ", ", 1, is_opaque and 3 or 4)
end

local function draw_strip(hsva, channel, x, y, w)
  local sample = channel == 1 and { 0, 0.8, 1, 1 } or { hsva[1], hsva[2], hsva[3], 1 }
  for i = 0, SEGMENTS - 1 do
    sample[channel] = (i + 0.5) / SEGMENTS
    local left, right = math.floor(x + i * w / SEGMENTS), math.floor(x + (i + 1) * w / SEGMENTS)
    native.rect(left, math.floor(y) - 4, right - left, 8, picker.tint(sample))
  end
  native.circle(x + hsva[channel] * w, y, 6.5, theme.well)
  native.circle(x + hsva[channel] * w, y, 5, theme.text)
end

---@param hsva tools.Channels Changed in place, by a drag.
---@param on { press: fun(), change: fun(), release: fun() }
function picker.draw(hsva, x, y, w, on)
  for channel, name in ipairs(STRIPS) do
    local middle = y + (channel - 0.5) * STRIP_HEIGHT
    local region = { x = x - 6, y = middle - STRIP_HEIGHT / 2, w = w + 12, h = STRIP_HEIGHT, tip = name }
    function region.drag(pointer_x)
      hsva[channel] = ui.clamp((pointer_x - x) / w, 0, 1)
      on.change()
    end
    function region.press(event)
      on.press()
      region.drag(event.x)
    end
    region.release = on.release
    ui.region(region)
    draw_strip(hsva, channel, x, middle, w)
  end
end

return picker
