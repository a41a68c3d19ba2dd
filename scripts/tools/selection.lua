-- The bodies that have been clicked, for the inspector and the ghosts.
local native = require "tools.native"
local theme = require "tools.theme"
local ui = require "tools.ui"

local selection = {
  ---Their ids, the latest last.
  ---@type integer[]
  bodies = {},
  ---Goes up with each choice.
  choices = 0,
}

local LIMIT = 64

---@param id? integer
---@param toggles? boolean Rather than replacing the rest.
function selection.choose(id, toggles)
  local bodies, was_chosen = {}, false
  for _, other in ipairs(toggles and selection.bodies or {}) do
    was_chosen = was_chosen or other == id
    if other ~= id then bodies[#bodies + 1] = other end
  end
  if not was_chosen then bodies[#bodies + 1] = id end
  if #bodies > LIMIT then table.remove(bodies, 1) end
  selection.bodies, selection.choices = bodies, selection.choices + 1
end

local function ring(id, tint)
  local x, y, radius = native.body_place(id)
  if not x then return end
  native.circle(x, y, radius + 4, theme.fade(theme.well, (tint & 0xff) / 255), 4)
  native.circle(x, y, radius + 4, tint, 1.5)
end

---Outlines the chosen bodies, and lets a click choose. A click on nothing goes to a live game.
---@param is_live boolean
function selection.draw(is_live)
  local function press(event)
    if event.key ~= "mouse1" then return false end
    local id = native.body_at(event.x, event.y)
    if id or not is_live then selection.choose(id, event.shift) end
    return id ~= nil or not is_live
  end
  local is_hovered =
    ui.region { x = 0, y = 0, w = ui.width, h = ui.height, is_see_through = true, press = press }
  local under = is_hovered and native.body_at(ui.x, ui.y)
  if under then ring(under, theme.fade(theme.text, 0.5)) end
  if under or is_hovered and not is_live then native.set_cursor(under and "hand" or "arrow") end
  for _, id in ipairs(selection.bodies) do
    ring(id, theme.teal)
  end
end

return selection
