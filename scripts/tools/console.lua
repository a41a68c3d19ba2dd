-- Runs Lua in the scene, and shows what it prints.
local Field = require "tools.field"
local commands = require "tools.commands"
local complete = require "tools.completion"
local debugging = require "tools.debugging"
local log = require "tools.log"
local native = require "tools.native"
local source = require "tools.source"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"
local words = require "debugger.words"

local console = { is_open = false }

local LINE, INPUT_HEIGHT, LEAST_HEIGHT = 16, 26, 110
local TINTS = { print = theme.text, change = theme.green, warning = theme.amber, error = theme.red }

local input ---@type tools.Field
local history, recalled, unsent = {}, 1, ""
local candidates, candidates_for = {}, ""
local scroll, is_following = { offset = 0 }, true
local height ---@type number? Once its edge has been dragged.
local has_failed_in_scene = false -- the last line, within one of the scene's functions
local answers = {} -- held for a frame, so that what a line prints comes before its result

local function close()
  console.is_open = false
  if ui.focus == input then ui.set_focus(nil) end
end

local function submit()
  local line = input.value
  if not line:find("%S") then return end
  if history[#history] ~= line then history[#history + 1] = line end
  recalled, is_following = #history + 1, true
  input:set("")
  log.add("input", line)
  has_failed_in_scene = false

  local subject = words.question(line)
  if subject then
    local problem = debugging.why(subject, subject)
    answers[#answers + 1] = problem and { "error", problem } or nil
    return
  end

  local results, failure = native.eval(line)
  if not results then
    local is_own = failure.file == "console" or failure.line == 0
    answers[#answers + 1] = { "error", is_own and failure.message or failure.report }
    has_failed_in_scene = not is_own
  elseif results ~= "" then
    answers[#answers + 1] = { "result", results }
  end
end

local function recall(step)
  if recalled > #history then unsent = input.value end
  recalled = ui.clamp(recalled + step, 1, #history + 1)
  input:set(history[recalled] or unsent)
end

local function complete_name()
  local addition, names = complete(input:before_caret())
  input:insert(addition)
  candidates, candidates_for = #names > 1 and names or {}, input.value
end

local function turn_page(direction) scroll.offset = scroll.offset + direction * 6 * LINE end

input = Field.new {
  enter = submit,
  ["shift+enter"] = function() input:insert("\n") end,
  up = function() recall(-1) end,
  down = function() recall(1) end,
  tab = complete_name,
  page_up = function() turn_page(-1) end,
  page_down = function() turn_page(1) end,
  ["ctrl+l"] = log.clear,
  escape = close,
}

local function lines_of(entry, width)
  if entry.width ~= width then
    local value = text.clean(entry.text):gsub("\n$", "")
    if entry.kind == "result" then value = text.pretty(value, width // native.measure("0", theme.mono)) end
    entry.width, entry.lines = width, native.wrap(value, theme.mono, width)
  end
  return entry.lines
end

local function draw_entry(entry, box, top, width)
  local x = box.x + theme.padding
  local first = math.max(1, math.floor((box.y - top) / LINE) + 1)
  for i = first, math.min(#entry.lines, math.ceil((box.y + box.h - top) / LINE)) do
    local middle = top + (i - 0.5) * LINE
    if i == 1 and entry.kind == "input" then native.text("›", theme.mono, x, middle, theme.blue) end
    if entry.kind == "result" then
      source.draw(entry.lines[i], x + 14, middle, width + 14)
    else
      native.text(entry.lines[i], theme.mono, x + 14, middle, TINTS[entry.kind] or theme.blue)
    end
  end
end

local function draw_log(box)
  local width, total = box.w - 2 * theme.padding - 18, 6
  for _, entry in ipairs(log.entries) do
    total = total + #lines_of(entry, width) * LINE
  end
  if scroll.offset ~= scroll.shown and scroll.shown then is_following = scroll.offset >= scroll.most - 1 end
  if is_following then scroll.offset = total end
  widgets.scrolled(scroll, box, total, function(top)
    top = top + 4
    for _, entry in ipairs(log.entries) do
      draw_entry(entry, box, top, width)
      top = top + #entry.lines * LINE
    end
  end)
  scroll.shown, scroll.most = scroll.offset, total - box.h
end

local function draw_candidates(inside)
  if input.value ~= candidates_for or #candidates == 0 then return end
  local width = inside.w - 2 * theme.padding - 8
  local lines = native.wrap(table.concat(candidates, "  "), theme.mono, width)
  local count = ui.clamp(#lines, 1, math.max(1, math.floor(inside.h / LINE / 2)))
  if count < #lines then lines[count] = lines[count] .. lines[count + 1] .. "…" end
  local strip = widgets.carve(inside, "bottom", count * LINE)
  for i = 1, count do
    widgets.label(lines[i], theme.mono, strip.x + 13, strip.y + (i - 0.5) * LINE, width, theme.teal)
  end
end

function console.update()
  if #answers == 0 then return end
  for _, answer in ipairs(answers) do
    log.add(answer[1], answer[2])
  end
  answers = {}
end

---@param area tools.Box
function console.draw(area)
  if not console.is_open then return end
  local usual = debugging.view and LEAST_HEIGHT or math.min(ui.height / 3, 240)
  local bottom, wanted = area.y + area.h, height or usual
  local box = widgets.carve(area, "bottom", ui.clamp(wanted, LEAST_HEIGHT, area.h - 60))
  local buttons = {
    { label = "Clear", tip = "Clear the output", keys = "Ctrl+L", click = log.clear },
    widgets.closer(close),
  }
  if has_failed_in_scene then
    local function click() debugging.go_to_error(true) end
    table.insert(
      buttons,
      1,
      { label = "Step back", tip = "Step through the line that failed", click = click }
    )
  end
  local inside = widgets.panel(box, "Console", buttons)
  local function resize(_, y) height = bottom - y end
  ui.region { x = box.x, y = box.y - 3, w = box.w, h = 7, cursor = "resize", drag = resize }
  local line = widgets.carve(inside, "bottom", INPUT_HEIGHT + 3)
  local hint = ui.focus == input
      and "Lua, among the scene's variables, or why VALUE. Tab completes, Esc closes"
    or "Click here to type"
  input:draw({ x = line.x + 6, y = line.y, w = line.w - 12, h = INPUT_HEIGHT }, hint)
  draw_candidates(inside)
  inside.h = inside.h + 5
  draw_log(inside)
end

commands.add {
  {
    name = "console",
    label = "Console",
    about = "Console: run Lua in the scene",
    key = "f2",
    run = function()
      if console.is_open then return close() end
      console.is_open = true
      ui.set_focus(input)
    end,
    is_on = function() return console.is_open end,
  },
}

return console
