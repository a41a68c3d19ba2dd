-- A line of text to type in. Places count characters, and the font is monospaced.
local native = require "tools.native"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"

local LENGTH_LIMIT = 100000

---@class tools.Field
---@field value string
---@field caret integer
---@field anchor integer The other end of the selection.
---@field scroll integer
---@field keys table<string, fun(event: tools.Event)> Its owner's, such as enter.
---@field blur? fun()
local Field = {}
Field.__index = Field

---@param keys table<string, fun(event: tools.Event)>
---@param blur? fun()
---@return tools.Field
function Field.new(keys, blur)
  return setmetatable({ value = "", caret = 0, anchor = 0, scroll = 0, keys = keys, blur = blur }, Field)
end

---Takes the focus with a value selected. `commit` gets a changed value on Enter, and returns whether
---it is done; `close` is called when the field loses the focus.
---@param commit fun(value: string): boolean
---@param close fun()
---@return tools.Field
function Field.prompt(value, commit, close)
  local field
  field = Field.new({
    enter = function()
      if field.value == value or commit(field.value) then ui.set_focus(nil) end
    end,
    escape = function() ui.set_focus(nil) end,
  }, close)
  field:set(value)
  field.anchor = 0
  ui.set_focus(field)
  return field
end

---@return integer
function Field:length() return utf8.len(self.value) or 0 end

function Field:set(value)
  self.value = text.clean(value)
  self:move(self:length())
end

---@param selects? boolean
function Field:move(place, selects)
  self.caret = ui.clamp(place, 0, self:length())
  if not selects then self.anchor = self.caret end
end

function Field:selection() return math.min(self.caret, self.anchor), math.max(self.caret, self.anchor) end

---Replaces the selection.
function Field:insert(value)
  if #self.value + #value > LENGTH_LIMIT then
    error { notice = ("A line is limited to %d bytes"):format(LENGTH_LIMIT) }
  end
  value = text.clean(value)
  local from, to = self:selection()
  self.value = text.slice(self.value, 1, from) .. value .. text.slice(self.value, to + 1)
  self:move(from + utf8.len(value))
end

---@return string
function Field:before_caret() return text.slice(self.value, 1, self.caret) end

local function neighbour(field, direction, by_word)
  if not by_word then return field.caret + direction end
  local side = direction < 0 and field:before_caret():reverse() or text.slice(field.value, field.caret + 1)
  local word = side:match("^[^%w_]*[%w_]*")
  return field.caret + direction * utf8.len(direction < 0 and word:reverse() or word)
end

local function walk(field, event, direction)
  if event.shift or field.caret == field.anchor then
    field:move(neighbour(field, direction, event.ctrl), event.shift)
  else
    field:move((select(direction < 0 and 1 or 2, field:selection())))
  end
end

local function erase(field, event, direction)
  if field.caret == field.anchor then field:move(neighbour(field, direction, event.ctrl), true) end
  field:insert("")
end

local function copy(field)
  local from, to = field:selection()
  if to > from then native.set_clipboard(text.slice(field.value, from + 1, to)) end
end

local function paste(field) field:insert((native.clipboard():gsub("\r?\n$", ""))) end

local EDITS = {
  left = function(field, event) walk(field, event, -1) end,
  right = function(field, event) walk(field, event, 1) end,
  home = function(field, event) field:move(0, event.shift) end,
  ["end"] = function(field, event) field:move(field:length(), event.shift) end,
  backspace = function(field, event) erase(field, event, -1) end,
  delete = function(field, event) erase(field, event, 1) end,
  ["ctrl+a"] = function(field)
    field.anchor, field.caret = 0, field:length()
  end,
  ["ctrl+c"] = copy,
  ["ctrl+x"] = function(field)
    copy(field)
    field:insert("")
  end,
  ["ctrl+v"] = paste,
  ["shift+insert"] = paste,
}

---@param event tools.Event A key going down, or text.
function Field:event(event)
  if event.type == "text" then return self:insert(event.text) end
  local key = event.key == "num_enter" and "enter" or event.key
  local chord = (event.ctrl and "ctrl+" or event.shift and "shift+" or "") .. key
  local own, edit = self.keys[chord] or self.keys[key], EDITS[chord] or EDITS[key]
  if own then
    own(event)
  elseif edit then
    edit(self, event)
  end
end

---@param box tools.Box
---@param placeholder? string
function Field:draw(box, placeholder)
  local advance, left, middle = native.measure("0", theme.mono), box.x + 6, box.y + box.h / 2
  local columns = math.max(1, math.floor((box.w - 12) / advance))
  local function place_at(x) return self.scroll + math.floor((x - left) / advance + 0.5) end
  ui.region {
    x = box.x,
    y = box.y,
    w = box.w,
    h = box.h,
    cursor = "text",
    field = self,
    press = function(event)
      ui.set_focus(self)
      self:move(place_at(event.x), event.shift)
    end,
    drag = function(x) self:move(place_at(x), true) end,
  }
  self.scroll = ui.clamp(self.scroll, self.caret - columns, self.caret)
  self.scroll = ui.clamp(self.scroll, 0, self:length() - columns)
  local function x_of(place) return left + ui.clamp(place - self.scroll, 0, columns) * advance end

  local has_focus = ui.focus == self
  native.rect(box.x, box.y, box.w, box.h, theme.well, 4)
  native.rect(box.x, box.y, box.w, box.h, has_focus and theme.fade(theme.blue, 0.7) or theme.border, 4, 1)
  if has_focus then
    local from, to = self:selection()
    native.rect(x_of(from), middle - 8, x_of(to) - x_of(from), 16, theme.fade(theme.blue, 0.35))
    native.rect(x_of(self.caret) - 0.5, middle - 8, 1.5, 16, theme.blue)
  end
  local shown = text.slice(self.value, self.scroll + 1, self.scroll + columns):gsub("\n", "↵")
  native.text(shown, theme.mono, left, middle, theme.text)
  if self.value == "" and placeholder then
    native.text(text.fit(placeholder, theme.font, box.w - 16), theme.font, left + 4, middle, theme.faint)
  end
end

return Field
