-- The fields of the chosen body or wall, and the scene's variables. Edits are journalled events.
local Field = require "tools.field"
local commands = require "tools.commands"
local debug_panel = require "tools.debug_panel"
local debugging = require "tools.debugging"
local icon = require "tools.icons"
local native = require "tools.native"
local overlays = require "tools.overlays"
local plots = require "tools.plots"
local selection = require "tools.selection"
local source = require "tools.source"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local toasts = require "tools.toasts"
local tree = require "tools.tree"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local inspector = { is_open = false }

local WIDTH, ROW, INDENT = 310, 20, 12
local TINTS = {
  number = theme.amber,
  vec = theme.amber,
  string = theme.green,
  color = theme.green,
  shape = theme.green,
  boolean = theme.violet,
}
local TYPED = { number = true, vec = true, string = true, color = true, shape = true, ["nil"] = true }

local tab, seen_choices = "Variables", 0
local scrolls = { Body = { offset = 0 }, Variables = { offset = 0 } }
local editing ---@type { path: string, field: tools.Field, is_shown?: boolean }?

local function assign(path, code)
  local done, failure = native.eval("@" .. path .. "\n" .. code)
  if not done then toasts.show("error", failure.message, "assignment") end
  tree.refresh()
  return done ~= nil
end

local function shown_value(entry)
  if entry.type == "number" then return text.number(entry.value) end
  if entry.type == "vec" then return text.number(entry.value.x) .. ", " .. text.number(entry.value.y) end
  return entry.type == "kind" and (entry.variable or "kind") or entry.text
end

local function edit(entry)
  if entry.type == "boolean" then return assign(entry.path, tostring(not entry.value)) end
  local function commit(code)
    local is_pair = entry.type == "vec" and code:find("^[^(]*,")
    if code:find("^#%x%x%x+$") and entry.type == "color" then code = '"' .. code .. '"' end
    return assign(entry.path, is_pair and "vec(" .. code .. ")" or code)
  end
  local is_rounded = entry.type == "number" or entry.type == "vec"
  local field = Field.prompt(
    is_rounded and shown_value(entry) or (entry.type == "shape" and "geom." or "") .. entry.text,
    commit,
    function() editing = nil end
  )
  editing = { path = entry.path, field = field }
end

local function draw_value(entry, x, y, w)
  if editing and editing.path == entry.path then
    editing.is_shown = true
    return editing.field:draw { x = x - 6, y = y, w = w + 28, h = ROW }
  end
  if not entry.read_only and (TYPED[entry.type] or entry.type == "boolean") then
    local region = { x = x - 6, y = y, w = w + 6, h = ROW, click = function() edit(entry) end }
    region.cursor = entry.type ~= "boolean" and "text" or nil
    if ui.region(region) then native.rect(x - 6, y, w + 6, ROW, theme.hover, 4) end
  end
  local digits = entry.text:match('^"?#(%x%x%x%x%x%x)%x?%x?"?$')
  if digits then native.rect(x + w - 13, y + 5, 10, 10, tonumber(digits, 16) << 8 | 0xff, 3) end
  local tint = not entry.read_only and TINTS[entry.type] or theme.dim
  widgets.label(shown_value(entry), theme.mono, x, y + ROW / 2, w, tint)
end

local function action_of(row)
  local entry = row.entry
  if entry.type == "number" then
    local function plot() plots.toggle(entry.path, row.label) end
    return { icon = "plot", tip = "Plot " .. row.label, is_on = plots.find(entry.path) ~= nil, click = plot }
  elseif entry.body then
    return { icon = "target", tip = "Choose this body", click = function() selection.choose(entry.body) end }
  elseif entry.wall then
    local function choose() selection.choose_wall(entry.wall) end
    return { icon = "target", tip = "Choose this wall", click = choose }
  end
end

local function draw_row(row, box, y)
  local x, middle = box.x + 20 + (row.depth or 0) * INDENT, y + ROW / 2
  if row.heading then
    return widgets.label(row.heading, theme.small, box.x + theme.padding, middle + 2, box.w - 20, theme.faint)
  elseif row.more then
    local more = { label = row.left_out .. " more", font = theme.small, h = 18, is_raised = true }
    function more.click() tree.show_more(row.more) end
    return widgets.button(more, x, middle)
  end
  local entry, right = row.entry, box.x + box.w - 30
  local split = math.min(right - 60, math.max(box.x + box.w * 0.44, x + 50))
  local is_over = ui.is_over(box.x, y, box.w, ROW)
  if is_over then native.rect(box.x, y, box.w, ROW, theme.raised) end
  if entry.has_children then
    ui.region { x = box.x, y = y, w = right - box.x, h = ROW, click = function() tree.toggle(entry.path) end }
    icon(row.is_open and "unfolded" or "folded", x - 9, middle, theme.dim)
  end
  local name_end = split - 8
  if is_over and entry.type ~= "function" then
    name_end = widgets.buttons({ debug_panel.why_button("@" .. entry.path, row.label) }, name_end, middle, 1)
  end
  widgets.label(row.name, theme.mono, x, middle, name_end - x, theme.text)
  local action = not (editing and editing.path == entry.path) and action_of(row)
  if action then
    action.w, action.h = 20, 18
    widgets.button(action, right + 1, middle)
  end
  if not row.is_open or entry.type ~= "table" then draw_value(entry, split, y, right - split) end
end

local function draw_rows(rows, box)
  widgets.scrolled(scrolls[tab], box, #rows * ROW + 6, function(top)
    local first = math.max(1, math.floor((box.y - top) / ROW))
    for i = first, math.min(#rows, first + math.ceil(box.h / ROW) + 1) do
      draw_row(rows[i], box, top + 2 + (i - 1) * ROW)
    end
  end)
end

local function add_variables(rows)
  local variables, heading = tree.look(""), nil
  for _, entry in ipairs(variables and variables.children or {}) do
    if entry.type ~= "function" then
      local group = entry.file or "globals"
      if group ~= heading then rows[#rows + 1] = { heading = group } end
      heading = group
      tree.add(rows, entry, 0)
    end
  end
  rows[#rows + 1] = { heading = "engine" }
  for _, name in ipairs { "world", "camera", "scene" } do
    local module = { path = "m" .. name, name = name, type = "table", text = "", has_children = true }
    tree.add(rows, module, 0)
  end
end

local function name_of(body) return body.variable or body.text end

local function draw_origin(body, inside)
  local box = widgets.carve(inside, "top", body.origin_file and 62 or 22)
  local x, w = box.x + theme.padding, box.w - 2 * theme.padding
  widgets.label(name_of(body), theme.large, x, box.y + 15, w * 0.5, theme.teal)
  if not body.origin_file then return end
  local place = body.origin_file .. ":" .. body.origin_line
  local function copy()
    native.set_clipboard(place)
    toasts.show("info", "Copied " .. place)
  end
  local tip = "The line that made it. Click to copy its place"
  ui.region { x = x, y = box.y + 4, w = w, h = 56, tip = tip, click = copy }
  widgets.label(place, theme.mono, x + w, box.y + 16, w * 0.5 - 6, theme.blue, 1)
  native.rect(x, box.y + 32, w, 26, theme.well, 4)
  local line = source.lines(body.origin_version)[body.origin_line] or ""
  source.draw(line:match("%S.*") or "", x + 6, box.y + 45, w - 12)
end

local function chosen_sort() return selection.wall and "Wall" or "Body" end

local function draw_body(inside)
  local id, body = selection.wall or selection.bodies[#selection.bodies], nil
  local rows = tree.build(function(rows)
    body = id and tree.look((selection.wall and "w" or "b") .. id)
    if body then tree.add_children(rows, body.path, 0, name_of(body)) end
  end)
  if body then
    draw_origin(body, inside)
    inside.y, inside.h = inside.y - 6, inside.h + 6
    return draw_rows(rows, inside)
  end
  local words = id and ("%s #%d is not in the game at this tick."):format(chosen_sort(), id)
    or "Click a body or a wall in the scene to see its fields, and the line that made it."
  local x = inside.x + theme.padding
  local bottom = widgets.paragraph(words, x, inside.y + 10, inside.w - 2 * theme.padding, theme.dim)
  if not id then return end

  local path, label = (selection.wall and "w" or "b") .. id, ("%s #%d"):format(chosen_sort(), id)
  local function ask() debugging.why("@" .. path, label) end
  widgets.button({ label = "What removed it?", is_raised = true, click = ask }, x, bottom + 20)
end

local function close()
  inspector.is_open = false
  if editing then ui.set_focus(nil) end
end

local function tab_button(name, label)
  return { label = label or name, h = 22, is_on = tab == name, click = function() tab = name end }
end

---@param area tools.Box
function inspector.draw(area)
  if not inspector.is_open then return end
  if selection.choices ~= seen_choices and (selection.wall or selection.bodies[1]) then tab = "Body" end
  seen_choices = selection.choices
  local box = widgets.carve(area, "right", WIDTH)
  local buttons = { tab_button("Body", chosen_sort()), tab_button("Variables"), widgets.closer(close) }
  local inside = widgets.panel(box, "Inspector", buttons)
  local foot = widgets.carve(inside, "bottom", 53)
  native.rect(foot.x, foot.y - 4, foot.w, 1, theme.raised)
  overlays.draw_switches(foot)
  inside.h = inside.h + 4
  if editing then editing.is_shown = false end
  if not status.has_game then
    widgets.paragraph("The scene has not started.", box.x + theme.padding, inside.y + 10, box.w, theme.dim)
  elseif tab == "Body" then
    draw_body(inside)
  else
    draw_rows(tree.build(add_variables), inside)
  end
  -- A field that cannot be seen must not keep the keyboard from the game.
  if editing and not editing.is_shown then ui.set_focus(nil) end
end

commands.add {
  {
    name = "inspector",
    label = "Inspector",
    about = "Inspector: bodies, variables, plots",
    key = "f4",
    run = function()
      if inspector.is_open then return close() end
      inspector.is_open = true
      tree.refresh()
    end,
    is_on = function() return inspector.is_open end,
  },
}

return inspector
