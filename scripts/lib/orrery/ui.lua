-- Menus and widgets, in immediate mode. scripts/api/ui.lua describes each function.
--
-- A widget answers at once, and adds a node to the container that is open. When the outermost container
-- closes, its tree is laid out and drawn. A widget is known from tick to tick by its place in that tree.
local editing = require "orrery.ui.editing"
local focus = require "orrery.ui.focus"
local layout = require "orrery.ui.layout"
local look = require "orrery.ui.look"

---@class ui
local ui = {}

ui.style = {
  size = 24,
  title_size = 38,
  width = 340,
  height = 54,
  gap = 10,
  padding = 26,
  radius = 12,
  text = "#eef1ff",
  muted = "#98a1c4",
  accent = "#ffd166",
  on_accent = "#1a1630",
  panel = "#14172bf2",
  border = "#ffffff24",
  widget = "#282d4d",
  track = "#0d0f1f",
  dim = "#07081299",
  move_sound = audio.synth { wave = "sine", frequency = 660, sustain = 0, decay = 0.05, volume = 0.15 },
  choose_sound = audio.synth {
    wave = "triangle",
    frequency = 880,
    sustain = 0.02,
    decay = 0.1,
    volume = 0.25,
  },
}

local KEYBOARD = { "1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm,.!" }
local PAUSE_KEYS = { "escape", "pause", "pad_start" }

-- What each option and each field of a style must be. A number is never negative.
local TYPES = {
  pos = "vec",
  pivot = "vec",
  id = "string",
  width = "number",
  style = "table",
  focus = "boolean",
  modal = "boolean",
  title = "string",
  disabled = "boolean",
  step = "number",
  max_length = "number",
  placeholder = "string",
  size = "number",
  color = "color",
  align = "align",
}
local STYLE_TYPES = { font = "font", scale = "number", move_sound = "any", choose_sound = "any" }
for name, value in pairs(ui.style) do
  STYLE_TYPES[name] = STYLE_TYPES[name] or type(value) == "number" and "number" or "color"
end

local state = {
  ---@type UiNode? The container that is open, the id of the outermost, and the widgets in that so far.
  container = nil,
  root = "",
  count = 0,
  ---@type table<string, Vec> Where lone widgets with no `pos` have been put on this tick.
  places = {},
  lone_count = 0,
  ---@type { id: string, text: string, at: integer }? The caret of the field that has the focus.
  caret = nil,
  ---@type { field: string, tick: integer, is_shifted: boolean }? The keyboard on the screen.
  keyboard = nil,
  ---@type function? Draws that keyboard, once its field's container has been drawn.
  show_keyboard = nil,
  is_paused = false,
}

-- Blames the nearest line that is not this library's.
---@param format string
local function refuse(format, ...)
  local level = 2
  while (debug.getinfo(level, "S") or { source = "" }).source:find("^@orrery/") do
    level = level + 1
  end
  error(format:format(...), level)
end

---@type table<string, { [1]: string, [2]: fun(value: any): boolean }>
local RULES = {
  any = { "", function() return true end },
  number = { "a number of 0 or more", function(it) return type(it) == "number" and it >= 0 and it < 1e9 end },
  finite = { "a number", function(it) return type(it) == "number" and math.abs(it) < math.huge end },
  vec = { "a vec", function(it) return type(it) == "userdata" and pcall(vec.zero.dot, vec.zero, it) end },
  color = { "a colour", function(it) return (pcall(color.fade, it, 1)) end },
  align = {
    '"left", "center" or "right"',
    function(it) return it == "left" or it == "center" or it == "right" end,
  },
  font = { "a font's file", function(it) return (pcall(draw.measure, "", { font = it })) end },
  options = { "a table, such as { pos = vec(100, 50) }", function(it) return type(it) == "table" end },
  label = { "text", function(it) return type(it) == "string" or type(it) == "number" end },
  utf8 = { "UTF-8 text", function(it) return type(it) == "string" and utf8.len(it) ~= nil end },
}

---@param value any
---@param what string
---@param sort string A key of RULES, or one of Lua's types.
local function check(value, what, sort)
  local rule = RULES[sort]
  if rule and rule[2](value) or not rule and type(value) == sort then return end
  local shown = type(value) == "table" and "a table"
    or type(value) == "string" and '"' .. value .. '"'
    or value
  refuse("%s must be %s, not %s", what, rule and rule[1] or "a " .. sort, tostring(shown))
end

---@param style table
local function check_style(style)
  check(style, "the style", "table")
  for name, value in pairs(style) do
    if not STYLE_TYPES[name] then refuse("a style has no '%s'", tostring(name)) end
    check(value, "the style's " .. name, STYLE_TYPES[name])
  end
end

local PLACING = " pos pivot id width style focus "

---@param options any
---@param own string The names that it takes besides those of PLACING, each between spaces.
---@param has_items boolean?
---@return table
local function check_options(options, own, has_items)
  if type(options) == "function" then
    refuse("a widget takes no callback, but returns what was done: if ui.button(label) then ... end")
  end
  check(options or {}, "the options", "options")
  for name, value in pairs(options or {}) do
    if has_items and math.type(name) == "integer" then
      check(value, "an item", "label")
    elseif TYPES[name] and (own .. PLACING):find(" " .. name .. " ", 1, true) then
      check(value, name, TYPES[name])
    else
      local choices = (own .. PLACING):sub(2, -2):gsub(" +", ", ")
      refuse("there is no option '%s'; choose from %s", tostring(name), choices)
    end
  end
  return options or {}
end

---@param sound any
local function play(sound)
  if sound then audio.play(sound) end
end

local function begin()
  local before = focus.id
  if not focus.begin() then return end
  check_style(ui.style)
  state.places, state.lone_count = {}, 0
  if before and focus.id and focus.id ~= before then play(ui.style.move_sound) end
  if state.keyboard and state.keyboard.tick < scene.tick - 1 then state.keyboard = nil end
end

---@param sort string
---@param label string | number
---@param options table
---@return UiNode
local function open(sort, label, options)
  begin()
  check(label, "the label", "label")
  local parent = state.container
  local style = parent and parent.style or ui.style
  if options.style then
    check_style(options.style)
    local outer = style
    style = setmetatable({}, {
      __index = function(_, name)
        if options.style[name] == nil then return outer[name] end
        return options.style[name]
      end,
    })
  end

  local node = { sort = sort, label = tostring(label), options = options, style = style }
  if parent then
    table.insert(parent.children, node)
  else
    state.root, state.count = options.id or tostring(options.pos or "center"), 0
  end
  return node
end

---@param node UiNode
local function close(node)
  if state.container then return end
  layout.show(node, state.root)
  local show_keyboard = state.show_keyboard
  state.show_keyboard = nil
  if show_keyboard then show_keyboard() end
end

-- Widgets that are in no container and have no `pos` go one below another.
---@param node UiNode
local function place_alone(node)
  state.root = node.options.id or node.sort .. " " .. node.label
  if not state.places[state.root] then
    local pitch = math.max(scene.height / 11, 1.2 * input.finger_size, 28)
    state.places[state.root] = vec(scene.width / 2, scene.height / 4 + state.lone_count * pitch)
    state.lone_count = state.lone_count + 1
  end
  local placed = { pos = state.places[state.root], width = node.options.width or node.style.width }
  node.options = setmetatable(placed, { __index = node.options })
end

---@param sort string
---@param label string | number
---@param options table
---@return UiNode node
---@return boolean is_chosen
local function widget(sort, label, options)
  local node = open(sort, label, options)
  if not state.container and not options.pos then place_alone(node) end
  if sort == "label" then return node, false end

  state.count = state.count + 1
  if options.disabled then return node, false end
  node.id = state.root .. " " .. state.count
  local is_chosen = focus.take(node.id)
  if is_chosen then play(node.style.choose_sound) end
  return node, is_chosen
end

function ui.label(text, options)
  local node = widget("label", text, check_options(options, " size color align "))
  close(node)
end

function ui.button(label, options)
  local node, is_chosen = widget("button", label, check_options(options, " disabled "))
  close(node)
  return is_chosen
end

function ui.toggle(label, value, options)
  local node, is_chosen = widget("toggle", label, check_options(options, " disabled "))
  node.value = (value and true or false) ~= is_chosen
  close(node)
  return node.value, is_chosen
end

function ui.slider(label, value, min, max, options)
  options, min, max = check_options(options, " step disabled "), min or 0, max or 1
  check(value, "the value", "finite")
  check(min, "the least value", "finite")
  check(max, "the greatest value", "finite")
  if min >= max then refuse("a slider's least value must be below its greatest") end
  if options.step == 0 then refuse("step must be above 0") end

  local node = widget("slider", label, options)
  local new, step, target = value, options.step, focus.find(node.id)
  local is_dragged = target and focus.held == node.id
  if target and is_dragged then
    -- A press on the label is not one on the track.
    local left, right = look.track(node.style)
    local scale = layout.scales[target.root]
    local from, to = target.high.x - left * scale, target.high.x - right * scale
    is_dragged = focus.grip.x > from - node.style.height * scale / 2
    if is_dragged then new = min + (max - min) * (input.mouse_screen.x - from) / (to - from) end
  elseif target and focus.id == node.id then
    new = value + focus.slide * (step or (max - min) / 20)
  end
  if new ~= value or is_dragged then
    if step then new = min + math.round((new - min) / step) * step end
    new = math.clamp(new, min, max)
  end

  local is_whole = step and step % 1 == 0 and min % 1 == 0 or max - min >= 20
  node.value = math.clamp((new - min) / (max - min), 0, 1)
  node.shown = (is_whole and "%.0f" or "%.2f"):format(new)
  close(node)
  return new, new ~= value
end

---@param sort string
---@param options table | function | nil
---@param action function?
local function container(sort, options, action)
  if type(options) == "function" then
    options, action = nil, options
  end
  options = check_options(options, " title modal ")
  check(action, "what fills it", "function")

  local node, parent = open(sort, "", options), state.container
  node.children, state.container = {}, node
  do
    -- A scene may catch an error from `action`, and go on.
    local _ <close> = setmetatable({}, { __close = function() state.container = parent end })
    if options.title then ui.label(options.title, { size = node.style.title_size }) end
    action() ---@diagnostic disable-line: need-check-nil
  end
  close(node)
end

---@type fun(options: table | function, action: function?)
function ui.panel(options, action) container("panel", options, action) end
---@type fun(options: table | function, action: function?)
function ui.column(options, action) container("column", options, action) end
---@type fun(options: table | function, action: function?)
function ui.row(options, action) container("row", options, action) end

---@param list table
---@return any[] items
---@return table options
local function split_items(list)
  check(list, "the menu", "table")
  local options = {}
  for name, value in pairs(check_options(list, " title modal ", true)) do
    if type(name) == "string" then options[name] = value end
  end
  return table.move(list, 1, #list, 1, {}), options
end

---@param items any[]
---@return any? item
---@return integer? index
local function buttons(items)
  local chosen
  for i, item in ipairs(items) do
    if ui.button(item) then chosen = i end
  end
  return items[chosen], chosen
end

function ui.menu(list)
  local items, options = split_items(list)
  local item, index
  container(state.container and "column" or "panel", options, function()
    item, index = buttons(items)
  end)
  return item, index
end

-- For a pad or a finger. The keys answer on the next tick, when their field is called again.
---@param field UiNode
local function show_keyboard(field)
  local keyboard = state.keyboard --[[@as table]]
  local style = setmetatable({ gap = 5, padding = 10, height = 44, radius = 8 }, { __index = field.style })
  local function key(label, effect)
    if ui.button(label) then keyboard.pressed = effect or label end
  end

  container("panel", { id = "keyboard", modal = true, width = 600, style = style }, function()
    local copy = open("field", field.label, field.options)
    copy.value, copy.caret, copy.style = field.value, #field.value, style
    copy.is_typed_in = true
    for _, letters in ipairs(KEYBOARD) do
      ui.row(function()
        for letter in letters:gmatch(".") do
          key(keyboard.is_shifted and letter:upper() or letter)
        end
      end)
    end
    ui.row(function()
      key("Shift")
      key("Space", " ")
      key("Delete")
      key("Done")
    end)
  end)
  if input.pressed("pad_x") then keyboard.pressed = "Delete" end
  if input.pressed("pad_b") or input.pressed("escape") then keyboard.pressed = "Done" end
end

---@param text string
---@param limit integer
---@return string text
---@return boolean is_done
local function use_keyboard(text, limit)
  local keyboard = state.keyboard --[[@as table]]
  local key = keyboard.pressed
  keyboard.pressed, keyboard.tick = nil, scene.tick
  if key == "Done" then
    state.keyboard, focus.id = nil, keyboard.field
  elseif key == "Shift" then
    keyboard.is_shifted = not keyboard.is_shifted
  elseif key == "Delete" then
    text = editing.erase(text, #text)
  elseif key then
    text, keyboard.is_shifted = editing.insert(text, #text, key, limit), false
  end
  return text, key == "Done"
end

function ui.field(label, text, options)
  options = check_options(options, " max_length placeholder disabled ")
  check(text, "the text", "utf8")
  local node, is_chosen = widget("field", label, options)
  local limit, is_done = options.max_length or 64, false

  if is_chosen and (focus.chosen_by == "pad" or focus.chosen_by == "pointer" and input.touch_screen) then
    state.keyboard = { field = node.id, tick = scene.tick, is_shifted = text == "" }
  end
  if state.keyboard and state.keyboard.field == node.id then
    text, is_done = use_keyboard(text, limit)
    if not is_done then state.show_keyboard = function() show_keyboard(node) end end
  elseif focus.id == node.id and focus.find(node.id) then
    -- The caret goes to the end of a text that the scene has changed.
    local caret = state.caret
    local at = caret and caret.id == node.id and caret.text == text and caret.at or #text
    text, node.caret = editing.apply_keys(text, at, limit)
    state.caret = { id = node.id, text = text, at = node.caret }
    is_done = is_chosen and focus.chosen_by == "keys"
  end

  node.value, node.caret = text, node.caret or #text
  close(node)
  return text, is_done
end

function ui.back()
  begin()
  return not state.keyboard and #focus.shown > 0 and (input.pressed("escape") or input.pressed("pad_b"))
end

function ui.hovered()
  begin()
  for _, area in pairs(focus.areas) do
    if focus.points_at(area) then return true end
  end
  return focus.held ~= nil
end

---@return boolean
local function wants_pause()
  if state.keyboard then return false end
  for _, key in ipairs(PAUSE_KEYS) do
    if input.pressed(key) then return true end
  end
  return state.is_paused and input.pressed("pad_b")
end

function ui.pause(list, action)
  local items, options = split_items(list or {})
  if action ~= nil then check(action, "what fills it", "function") end
  begin()

  -- A scene that unpauses the world by itself closes the menu.
  state.is_paused = state.is_paused and world.paused
  local was_paused, item, index = state.is_paused, nil, nil
  if wants_pause() then state.is_paused = not state.is_paused end

  if state.is_paused then
    options.title, options.id, options.modal = options.title or "Paused", options.id or "pause", true
    container("panel", options, function()
      if ui.button("Resume") then state.is_paused = false end
      if action then action() end
      item, index = buttons(items)
    end)
  end
  if state.is_paused ~= was_paused then world.paused = state.is_paused end
  return item, index
end

return ui
