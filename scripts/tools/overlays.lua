-- What the physics knows, drawn over the scene.
local native = require "tools.native"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local widgets = require "tools.widgets"

local overlays = {}

local COLUMNS, GAP = 3, 3
local ALL = {
  { name = "outlines", label = "Outlines", tint = theme.teal, tip = "What collides, and its centre of mass" },
  { name = "velocities", label = "Velocity", tint = theme.green, tip = "Where each body will be in 0.2 s" },
  { name = "contacts", label = "Contacts", tint = theme.red, tip = "Points of touch, with their normals" },
  { name = "sensors", label = "Sensors", tint = theme.amber, tip = "Sensors, visible or not" },
  { name = "joints", label = "Joints", tint = theme.violet, tip = "Their anchors and limits" },
  { name = "sleep", label = "Sleep", tint = theme.blue, tip = "Bodies that have come to rest" },
}
local BACK_TO_FRONT = { 1, 6, 5, 4, 3, 2 }

for _, overlay in ipairs(ALL) do
  overlay.font, overlay.h, overlay.is_raised = theme.small, 22, true
  function overlay.click() overlay.is_on = not overlay.is_on end
end

function overlays.draw()
  for _, i in ipairs(BACK_TO_FRONT) do
    local limit = ALL[i].is_on and native.draw_overlay(ALL[i].name, ALL[i].tint)
    if limit then toasts.show("info", ("Overlays mark only %d of the bodies in view"):format(limit)) end
  end
end

---A switch for each, in two rows that fill a box.
---@param box tools.Box
function overlays.draw_switches(box)
  local w = (box.w - 2 * theme.padding + GAP) / COLUMNS
  for i, overlay in ipairs(ALL) do
    overlay.w = w - GAP
    widgets.button(
      overlay,
      box.x + theme.padding + (i - 1) % COLUMNS * w,
      box.y + 13 + (i - 1) // COLUMNS * 25
    )
  end
end

return overlays
