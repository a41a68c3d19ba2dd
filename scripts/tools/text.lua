-- Text as the tools show it.
local native = require "tools.native"

local text = {}

---Valid UTF-8 with plain newlines, and no other control characters.
---@param value string
---@return string
function text.clean(value)
  value = value:gsub("\r\n?", "\n"):gsub("\t", "  "):gsub("[\0-\9\11-\31\127]", "\u{fffd}")
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(value, from)
    if not bad then return table.concat(parts) .. value:sub(from) end
    parts[#parts + 1] = value:sub(from, bad - 1) .. "\u{fffd}"
    from = bad + 1
  end
end

---Characters `first` to `last` of valid UTF-8.
---@param last? integer
---@return string
function text.slice(value, first, last)
  local from = utf8.offset(value, first) or #value + 1
  return value:sub(from, (last and utf8.offset(value, last + 1) or #value + 1) - 1)
end

---One line, cut with an ellipsis if it is wider than `width`.
---@param font tools.Font
---@return string
function text.fit(value, font, width)
  value = text.clean(value:sub(1, 1000)):gsub("\n", " ")
  if native.measure(value, font) <= width then return value end
  local low, high = 0, utf8.len(value)
  while low < high do
    local middle = (low + high + 1) // 2
    if native.measure(text.slice(value, 1, middle) .. "…", font) <= width then
      low = middle
    else
      high = middle - 1
    end
  end
  return text.slice(value, 1, low) .. "…"
end

---Short enough to read while it changes.
---@param value number
---@return string
function text.number(value)
  if math.type(value) == "integer" then return tostring(value) end
  local size = math.abs(value)
  return (size >= 1e4 and size < 1e10 and "%.0f" or "%.5g"):format(value)
end

---@return string
function text.time(ticks, tick_rate)
  local hundredths = ticks * 100 // tick_rate
  return ("%d:%02d.%02d"):format(hundredths // 6000, hundredths // 100 % 60, hundredths % 100)
end

---@return string
function text.count(count, singular, plural)
  local digits = tostring(count):reverse():gsub("...", "%0,"):reverse():gsub("^,", "")
  return digits .. " " .. (count == 1 and singular or plural)
end

---@return string
function text.bytes(size) return ("%.1f MB"):format(size / 2 ^ 20) end

-- At the outermost commas.
local function split(value)
  local parts, from, level = {}, 1, 0
  for _, token in ipairs(native.tokens(value)) do
    if token.text == "}" or token.text == ")" or token.text == "]" then level = level - 1 end
    if token.text == "{" or token.text == "(" or token.text == "[" then level = level + 1 end
    if token.text == "," and level == 0 then
      parts[#parts + 1] = value:sub(from, token.at - 1)
      from = token.at + 2
    end
  end
  parts[#parts + 1] = value:sub(from)
  return parts
end

local function spread(value, columns, indent, lines)
  local head, inside = value:match('^([^{"]*{) (.*) }$')
  if not head or #indent + #value < columns then
    lines[#lines + 1] = indent .. value
    return
  end
  lines[#lines + 1] = indent .. head
  local is_run = false
  for _, item in ipairs(split(inside)) do
    local is_short = not item:find("[={]")
    if is_run and is_short and #lines[#lines] + #item + 2 < columns then
      lines[#lines] = lines[#lines] .. " " .. item
    else
      spread(item, columns, indent .. "  ", lines)
    end
    lines[#lines] = lines[#lines] .. ","
    is_run = is_short
  end
  lines[#lines + 1] = indent .. "}"
end

---Lays the tables in a console's results over several lines, where one is not enough.
---@param results string
---@param columns integer
---@return string
function text.pretty(results, columns)
  if #results < columns then return results end
  local lines = {}
  for _, value in ipairs(split(results)) do
    spread(value, columns, "", lines)
  end
  return table.concat(lines, "\n")
end

return text
