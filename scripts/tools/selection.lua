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

---@class tools.Mover What lets things be dragged; see mover.lua.
---@field pick fun(x: number, y: number): integer? The wall with a handle there.
---@field grab fun(id: integer, event: tools.Event, click: fun()): tools.Region
---@field draw fun(wall: integer?)

---Outlines what is chosen, and lets a click choose. A click on nothing goes to a live game.
---@param is_live boolean
---@param with_walls boolean
---@param mover? tools.Mover
function selection.draw(is_live, with_walls, mover)
  local function pick(x, y)
    local handled = mover and mover.pick(x, y)
    local body = not handled and native.body_at(x, y) or nil
    return body, handled or not body and (with_walls or mover) and native.wall_at(x, y) or nil
  end
  local function press(event)
    if event.key ~= "mouse1" then return false end
    local body, wall = pick(event.x, event.y)
    if not body and not wall and is_live then return false end
    local function choose()
      if wall and with_walls then return selection.choose_wall(wall) end
      selection.choose(body, event.shift)
    end
    local thing = body or wall
    if mover and thing then return mover.grab(thing, event, choose) end
    choose()
    return true
  end

  local body, wall
  if ui.region { x = 0, y = 0, w = ui.width, h = ui.height, is_see_through = true, press = press } then
    body, wall = pick(ui.x, ui.y)
    if body then outline(native.outline_body, body, theme.fade(theme.text, 0.5)) end
    if wall then outline(native.outline_wall, wall, theme.fade(theme.text, 0.5)) end
    if body or wall or not is_live then native.set_cursor((body or wall) and "hand" or "arrow") end
  end
  if with_walls and selection.wall then outline(native.outline_wall, selection.wall, theme.teal) end
  for _, id in ipairs(selection.bodies) do
    outline(native.outline_body, id, theme.teal)
  end
  if mover then mover.draw(wall) end
end

return selection
