-- What the physics knows, drawn over the scene.
local native = require "tools.native"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local widgets = require "tools.widgets"

local overlays = {}

local ALL = {
  { name = "velocities", label = "Velocity", tint = theme.green, tip = "Where each body will be in 0.2 s" },
  { name = "contacts", label = "Contacts", tint = theme.red, tip = "Points of touch, with their normals" },
  { name = "sensors", label = "Sensors", tint = theme.amber, tip = "Sensors, visible or not" },
  { name = "joints", label = "Joints", tint = theme.violet, tip = "Springs, rods and ropes" },
  { name = "sleep", label = "Sleep", tint = theme.blue, tip = "Bodies that have come to rest" },
}

for _, overlay in ipairs(ALL) do
  overlay.font, overlay.h, overlay.is_raised = theme.small, 22, true
  function overlay.click() overlay.is_on = not overlay.is_on end
end

function overlays.draw()
  for i = #ALL, 1, -1 do
    local limit = ALL[i].is_on and native.draw_overlay(ALL[i].name, ALL[i].tint)
    if limit then toasts.show("info", ("Overlays mark only %d of the bodies in view"):format(limit)) end
  end
end

---A switch for each, centred on a point.
function overlays.draw_switches(x, y) widgets.buttons(ALL, x, y, 0.5) end

return overlays
