-- Brief notices in the corner.
local native = require "tools.native"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"

local toasts = {}

local LIMIT, LINE_LIMIT, WIDTH, FADE_SECONDS = 5, 6, 520, 0.3
-- The share of the scene's height, at its foot, that they keep off. Games name their controls there.
local FOOT = 0.06
local TINTS = { info = theme.blue, change = theme.green, warning = theme.amber, error = theme.red }

local shown = {}

---@param kind "info"|"change"|"warning"|"error"
---@param message string
---@param topic? string A toast replaces the last with the same topic.
function toasts.show(kind, message, topic)
  topic = topic or message
  for i = #shown, 1, -1 do
    if shown[i].topic == topic then table.remove(shown, i) end
  end
  if #shown == LIMIT then table.remove(shown, 1) end
  local seconds = ((kind == "warning" or kind == "error") and 5 or 2) + math.min(#message, 200) / 30
  shown[#shown + 1] = {
    message = text.clean(message:sub(1, 1000)),
    kind = kind,
    topic = topic,
    tint = TINTS[kind],
    ends_at = ui.time + seconds,
  }
end

---@param kind string Every toast of it goes.
function toasts.dismiss(kind)
  for i = #shown, 1, -1 do
    if shown[i].kind == kind then table.remove(shown, i) end
  end
end

local function draw_toast(toast, x, top, bottom, width)
  local lines = native.wrap(toast.message, theme.font, width - 34)
  local count, w = math.min(#lines, LINE_LIMIT), 0
  for i = 1, count do
    w = math.max(w, native.measure(lines[i], theme.font) + 34)
  end
  local h, opacity = count * theme.line + 10, math.min(1, (toast.ends_at - ui.time) / FADE_SECONDS)
  local y = bottom - h
  if y < top then return y end
  native.rect(x, y, w, h, theme.fade(theme.panel, opacity), theme.radius)
  native.rect(x, y, w, h, theme.fade(theme.border, opacity), theme.radius, 1)
  native.circle(x + 13, y + 14, 3.5, theme.fade(toast.tint, opacity))
  for i = 1, count do
    native.text(lines[i], theme.font, x + 24, y + 5 + (i - 0.5) * theme.line, theme.fade(theme.text, opacity))
  end
  return y
end

---Those that do not fit are left out, but for the newest.
---@param area tools.Box
function toasts.draw(area)
  local bottom, scene = area.y + area.h, shown[1] and native.scene_box()
  if scene then bottom = math.min(bottom, math.floor(scene.y + scene.h * (1 - FOOT))) end
  for i = #shown, 1, -1 do
    if ui.time >= shown[i].ends_at then
      table.remove(shown, i)
    else
      local top = i == #shown and -math.huge or area.y
      bottom = draw_toast(shown[i], area.x, top, bottom, ui.clamp(area.w, 220, WIDTH)) - 4
    end
  end
end

return toasts
