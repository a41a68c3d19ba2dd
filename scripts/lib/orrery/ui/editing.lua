-- Editing the text of a field. A caret is the number of bytes before it.
local focus = require "orrery.ui.focus"

local editing = {}

---@param text string
---@param caret integer
---@param step integer 1 or -1.
---@return integer
local function moved(text, caret, step)
  local start = utf8.offset(text, step > 0 and 2 or -1, caret + 1)
  return start and start - 1 or caret
end

---@param text string
---@param caret integer
---@param typed string
---@param limit integer In characters.
---@return string text
---@return integer caret
function editing.insert(text, caret, typed, limit)
  typed = utf8.len(typed) and typed:gsub("%c", "") or ""
  local room = math.clamp(limit - utf8.len(text), 0, utf8.len(typed) --[[@as integer]])
  typed = typed:sub(1, utf8.offset(typed, math.floor(room) + 1) - 1)
  return text:sub(1, caret) .. typed .. text:sub(caret + 1), caret + #typed
end

---@param text string
---@param caret integer
---@return string text
---@return integer caret
function editing.erase(text, caret)
  local start = moved(text, caret, -1)
  return text:sub(1, start) .. text:sub(caret + 1), start
end

-- Applies this tick's keys.
---@param text string
---@param caret integer
---@param limit integer
---@return string text
---@return integer caret
function editing.apply_keys(text, caret, limit)
  if focus.slide ~= 0 then caret = moved(text, caret, focus.slide) end
  if input.pressed("home") then caret = 0 end
  if input.pressed("end") then caret = #text end
  if focus.key("backspace") then
    text, caret = editing.erase(text, caret)
  end
  if focus.key("delete") then text = text:sub(1, caret) .. text:sub(moved(text, caret, 1) + 1) end

  -- The letter that moved the focus here is not meant for the field.
  return editing.insert(text, caret, focus.has_moved and "" or input.text, limit)
end

return editing
