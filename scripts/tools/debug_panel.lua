-- The debugger's panel: the line that is about to run, the calls that led there, and their variables.
local debugging = require "tools.debugging"
local goals = require "debugger.goals"
local icon = require "tools.icons"
local native = require "tools.native"
local source = require "tools.source"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"
local words = require "debugger.words"

local panel = {}

local HEIGHT, LEAST_HEIGHT, HEADLINE, INDENT, DEPTH_LIMIT = 290, 130, 28, 12, 12
local SOURCE_SHARE = 0.6
local STEPS = {
  { "back_over", "Back over", "The line before, passing over calls", "Up" },
  { "back", "Back", "The last line that ran", "Left" },
  { "into", "Step", "The next line that runs", "Right" },
  { "over", "Over", "The next line, passing over calls", "Down" },
  { "out", "Out", "Run to the end of this call", "Shift+Down" },
}

local source_scroll, list_scroll = { offset = 0 }, { offset = 0 }
local centered_on

local function draw_source(frame, box)
  local lines = source.lines(frame.version)
  local place = { debugging.moment, debugging.frame }
  if not centered_on or centered_on[1] ~= place[1] or centered_on[2] ~= place[2] then
    -- The text stays where it is while the line is well within sight.
    local y = (frame.line - 0.5) * theme.line - source_scroll.offset
    if y < 2 * theme.line or y > box.h - 2 * theme.line then
      source_scroll.offset = source_scroll.offset + y - box.h / 2
    end
    centered_on = place
  end

  native.rect(box.x, box.y, box.w, box.h, theme.well, 5)
  local accent = debugging.is_at_error and theme.red or theme.amber
  local gutter = native.measure(tostring(#lines), theme.mono) + 12
  widgets.scrolled(source_scroll, box, #lines * theme.line, function(top)
    local first = math.max(1, math.floor((box.y - top) / theme.line) + 1)
    for number = first, math.min(#lines, first + math.ceil(box.h / theme.line)) do
      local middle, is_current = top + (number - 0.5) * theme.line, number == frame.line
      if is_current then native.rect(box.x, middle - 9, box.w, theme.line, theme.fade(accent, 0.2)) end
      native.text(
        tostring(number),
        theme.mono,
        box.x + gutter,
        middle,
        is_current and accent or theme.faint,
        1
      )
      source.draw(lines[number], box.x + gutter + 14, middle, box.w - gutter - 24)
    end
  end)
end

local function add_variable(rows, entry, depth, parent)
  local name = words.entry_name(entry)
  local opened = depth < DEPTH_LIMIT and debugging.open[entry.path] and debugging.entries[entry.path]
  local row = {
    entry = entry,
    name = name,
    depth = depth,
    is_open = opened and entry.has_children,
    label = parent and parent.label .. (entry.name and "." or "") .. name or name,
    subject = goals.subject(entry, parent and parent.entry, parent and parent.subject),
  }
  rows[#rows + 1] = row
  if not (opened and row.is_open) then return end

  for _, child in ipairs(opened.children) do
    add_variable(rows, child, depth + 1, row)
  end
  local left_out = opened.count - #opened.children
  if left_out > 0 then rows[#rows + 1] = { heading = left_out .. " more", depth = depth + 2 } end
end

local function list_rows(view)
  local rows, heading = {}, nil
  for _, entry in ipairs(debugging.entries["l" .. debugging.frame].children) do
    local group = entry.is_outer and "FROM OUTSIDE THE FUNCTION" or "LOCALS"
    if not (entry.is_outer and (entry.type == "function" or entry.type == "kind")) then
      if group ~= heading then rows[#rows + 1] = { heading = group } end
      heading = group
      add_variable(rows, entry, 0)
    end
  end

  rows[#rows + 1] = { heading = "CALLS" }
  for number, frame in ipairs(view.frames) do
    rows[#rows + 1] = { frame = frame, number = number }
  end
  return rows
end

local function draw_call(row, x, y, w)
  local function choose()
    debugging.frame = row.number
    debugging.refresh()
  end
  local is_hovered = ui.region { x = x, y = y, w = w, h = theme.line, click = choose }
  if is_hovered or row.number == debugging.frame then native.rect(x, y, w, theme.line, theme.raised, 4) end
  local place = row.frame.file .. ":" .. row.frame.line
  local used = widgets.label(place, theme.mono, x + 4, y + 9, w * 0.6, theme.blue) + 14
  widgets.label(words.function_name(row.frame), theme.mono, x + used, y + 9, w - used, theme.dim)
end

local function draw_variable(row, x, y, w)
  local entry, left = row.entry, x + 14 + row.depth * INDENT
  local is_over = ui.is_over(x, y, w, theme.line)
  if is_over then native.rect(x, y, w, theme.line, theme.raised, 4) end
  if entry.has_children then
    local function toggle()
      debugging.open[entry.path] = not debugging.open[entry.path] or nil
      debugging.refresh()
    end
    ui.region { x = x, y = y, w = w, h = theme.line, click = toggle }
    icon(row.is_open and "unfolded" or "folded", left - 8, y + 9, theme.dim)
  end

  local right = x + w
  if is_over and row.subject then
    right = widgets.buttons({ panel.why_button(row.subject, row.label, true) }, right, y + 9, 1)
  end
  source.draw(row.name .. " = " .. entry.text, left, y + 9, right - left)
end

local function draw_list(rows, box)
  widgets.scrolled(list_scroll, box, #rows * theme.line, function(top)
    local first = math.max(1, math.floor((box.y - top) / theme.line) + 1)
    for i = first, math.min(#rows, first + math.ceil(box.h / theme.line)) do
      local row, y, w = rows[i], top + (i - 1) * theme.line, box.w - 10
      if row.heading then
        native.text(row.heading, theme.small, box.x + 4 + (row.depth or 0) * INDENT, y + 10, theme.faint)
      elseif row.frame then
        draw_call(row, box.x, y, w)
      else
        draw_variable(row, box.x, y, w)
      end
    end
  end)
end

-- Where none of the scene's code is running.
local function engine_lines(view)
  if not debugging.answer then return { "Here the bodies move. None of the scene's code is running." } end
  local lines = { ("It was changed by %s."):format(words.activity(view)) }
  for _, entry in ipairs(view.touched or {}) do
    lines[#lines + 1] = "It touched " .. words.collider(entry)
  end
  if view.touched and #view.touched == 0 then lines[2] = "It touched nothing in this step." end
  return lines
end

local function draw_answer(answer, box)
  local middle = box.y + box.h / 2
  local again = { label = "Before that?", is_raised = true, h = 22, tip = "The change before this one" }
  function again.click() debugging.why(answer.subject, answer.label) end
  local right = widgets.buttons({ again }, box.x + box.w, middle, 1) - theme.gap

  local x = box.x + widgets.label(answer.label, theme.mono, box.x, middle, box.w / 3, theme.teal) + 14
  x = x + widgets.label(answer.before or "…", theme.mono, x, middle, (right - x) / 2 - 12, theme.dim) + 8
  x = x + widgets.label("→", theme.font, x, middle, 20, theme.dim) + 8
  widgets.label(answer.after or "…", theme.mono, x, middle, right - x, theme.amber)
end

local function title_of(view)
  local frame, shown = view.frames[1], view.frames[debugging.frame]
  local place = frame and frame.file .. ":" .. frame.line or words.activity(view)
  local cause = frame and view.activity == "console" and ", from the console" or ""
  local is_old = shown and shown.version ~= native.source_version(shown.file)
  local age = is_old and "   ·   the file as it was then" or ""
  return ("Tick %d   ·   %s%s%s"):format(debugging.moment.tick, place, cause, age)
end

local function title_buttons()
  local buttons = {}
  for i, step in ipairs(STEPS) do
    local function click() debugging.step(step[1]) end
    buttons[i] = { label = step[2], tip = step[3], keys = step[4], h = 22, click = click }
  end
  buttons[#buttons + 1] = widgets.closer(debugging.close)
  return buttons
end

local function draw_view(view, inside)
  local frame = view.frames[debugging.frame]
  if frame then
    local rows = list_rows(view)
    draw_source(frame, widgets.carve(inside, "left", inside.w * SOURCE_SHARE))
    return draw_list(rows, inside)
  end

  local lines = engine_lines(view)
  widgets.scrolled(list_scroll, inside, #lines * theme.row, function(top)
    for i, line in ipairs(lines) do
      local tint = i == 1 and theme.text or theme.dim
      widgets.label(line, theme.font, inside.x, top + (i - 0.5) * theme.row, inside.w, tint)
    end
  end)
end

-- It keeps its height while stepping, so that its buttons stay under the pointer.
local function height_of(view, area)
  local bare = theme.title + HEADLINE + 14
  local full = math.max(LEAST_HEIGHT, math.min(HEIGHT, area.h * 0.55))
  if not debugging.answer or #view.frames > 0 then return full end
  return math.min(full, bare + 6 + #engine_lines(view) * theme.row)
end

---@param subject string
---@param label string
---@param from_moment? boolean
---@return tools.Button
function panel.why_button(subject, label, from_moment)
  local function click() debugging.why(subject, label, from_moment) end
  local tip = "Go to what last changed " .. label
  return { label = "Why?", font = theme.small, h = 16, is_on = true, tip = tip, click = click }
end

---@param area tools.Box
function panel.draw(area)
  local view = debugging.view
  if not view then return end

  local box = widgets.carve(area, "bottom", height_of(view, area))
  local inside = widgets.panel(box, title_of(view), title_buttons())
  inside.x, inside.w = inside.x + theme.padding - 1, inside.w - 2 * theme.padding + 2
  inside.y, inside.h = inside.y + 5, inside.h - 10

  if debugging.answer then
    draw_answer(debugging.answer, widgets.carve(inside, "top", HEADLINE))
    inside.y, inside.h = inside.y - 4, inside.h + 4
  end
  draw_view(view, inside)
end

return panel
