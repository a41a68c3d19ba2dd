-- The bodies or the wall that have been clicked, for the inspector and the ghosts.
local native = require "tools.native"
local theme = require "tools.theme"
local ui = require "tools.ui"

local selection = {
  ---Their ids, the latest last.
  ---@type integer[]
  bodies = {},
  ---@type integer?
  wall = nil,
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
  selection.bodies, selection.wall, selection.choices = bodies, nil, selection.choices + 1
end

---The bodies stay chosen, so that their paths show what an edit to the wall does.
---@param id integer
function selection.choose_wall(id)
  selection.wall, selection.choices = id, selection.choices + 1
end

-- A dark line under it lets it show on any colour.
local function outline(draw, id, tint)
  draw(id, theme.fade(theme.well, (tint & 0xff) / 255), 4)
  draw(id, tint, 1.5)
end

---Outlines what is chosen, and lets a click choose. A click on nothing goes to a live game.
---@param is_live boolean
---@param with_walls boolean
function selection.draw(is_live, with_walls)
  local function pick(x, y)
    local body = native.body_at(x, y)
    return body, not body and with_walls and native.wall_at(x, y) or nil
  end
  local function press(event)
    if event.key ~= "mouse1" then return false end
    local body, wall = pick(event.x, event.y)
    if not body and not wall and is_live then return false end
    if wall then
      selection.choose_wall(wall)
    else
      selection.choose(body, event.shift)
    end
    return true
  end
  if ui.region { x = 0, y = 0, w = ui.width, h = ui.height, is_see_through = true, press = press } then
    local body, wall = pick(ui.x, ui.y)
    if body then outline(native.outline_body, body, theme.fade(theme.text, 0.5)) end
    if wall then outline(native.outline_wall, wall, theme.fade(theme.text, 0.5)) end
    if body or wall or not is_live then native.set_cursor((body or wall) and "hand" or "arrow") end
  end
  if with_walls and selection.wall then outline(native.outline_wall, selection.wall, theme.teal) end
  for _, id in ipairs(selection.bodies) do
    outline(native.outline_body, id, theme.teal)
  end
end

return selection
