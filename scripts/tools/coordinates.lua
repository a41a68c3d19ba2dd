-- Finds where a thing's place is written in the scene's source, and rewrites those numbers.
local native = require "tools.native"
local tweaks = require "tools.tweaks"

local coordinates = {}

local TOLERANCE = 1e-6
local DEPTHS = { ["("] = 1, ["{"] = 1, ["["] = 1, [")"] = -1, ["}"] = -1, ["]"] = -1 }
local STARTS_A_VALUE = { ["("] = true, ["{"] = true, [","] = true, [";"] = true }

---@class tools.Literal
---@field value number
---@field first integer Where it lies in the source.
---@field last integer
---@field line integer
---@field axis? "x"|"y"

---@alias tools.Pair { x: tools.Literal, y: tools.Literal }

-- Every two numbers in a row, and the x and y of every table that has both, in order.
---@return tools.Pair[]
local function find_pairs(tokens, first, last)
  local found, brackets = {}, { {} }
  for i = first, last do
    local word, depth = tokens[i].text, DEPTHS[tokens[i].text]
    if depth == 1 then brackets[#brackets + 1] = {} end
    if depth == -1 and #brackets > 1 then brackets[#brackets] = nil end

    if i > 1 and STARTS_A_VALUE[tokens[i - 1].text] then
      local x, stop = tweaks.literal_at(tokens, i)
      local y = x and tokens[stop + 1].text == "," and tweaks.literal_at(tokens, stop + 2)
      if y then found[#found + 1] = { x = x, y = y } end

      if (word == "x" or word == "y") and tokens[i + 1] and tokens[i + 1].text == "=" then
        local named = brackets[#brackets]
        named[word] = tweaks.literal_at(tokens, i + 2)
        if named.x and named.y then found[#found + 1] = named end
      end
    end
  end
  return found
end

-- The tokens of a line, and of those after it until its brackets close.
local function statement_at(tokens, line)
  local first = 1
  while tokens[first] and tokens[first].line < line do
    first = first + 1
  end
  local last, depth = first - 1, 0
  while tokens[last + 1] and (depth > 0 or tokens[last + 1].line == line) do
    last = last + 1
    depth = math.max(0, depth + (DEPTHS[tokens[last].text] or 0))
  end
  return first, last
end

---@param a tools.Point
---@param b tools.Point
---@return boolean
function coordinates.are_same(a, b)
  local dx, dy = math.abs(a.x - b.x), math.abs(a.y - b.y)
  return dx < TOLERANCE and dy < TOLERANCE
end

local function gives(pair, point)
  local written = { x = pair.x.value, y = pair.y.value }
  return coordinates.are_same(written, point)
end

-- A pair for each point, in order; or nil.
local function match_in_order(pairs_found, points)
  local matched = {}
  for _, pair in ipairs(pairs_found) do
    local previous = matched[#matched]
    local is_taken = previous and previous.y.first == pair.x.first
    if not is_taken and gives(pair, points[#matched + 1]) then matched[#matched + 1] = pair end
    if #matched == #points then return matched end
  end
end

---@class tools.Written
---@field file string
---@field version integer
---@field pairs tools.Pair[] One for each point.

---Nil if the points are computed.
---@param points tools.Point[]
---@param callers { file: string, line: integer }[]
---@return tools.Written?
function coordinates.find(points, callers)
  local scans = {}
  local function tokens_of(file)
    scans[file] = scans[file] or native.tokens(native.source_text(native.source_version(file)) or "")
    return scans[file]
  end
  local function written(file, matched)
    return { file = file, version = native.source_version(file), pairs = matched }
  end

  for _, caller in ipairs(callers) do
    local tokens = tokens_of(caller.file)
    local matched = match_in_order(find_pairs(tokens, statement_at(tokens, caller.line)), points)
    if matched then return written(caller.file, matched) end
  end

  -- They may be in a table of data. The origin is too common to go by, as is any pair that recurs.
  if #points == 1 and points[1].x == 0 and points[1].y == 0 then return end
  local answer, only = native.inspect({ { path = "f" } })[1], nil
  for _, file in ipairs(answer and answer.files or {}) do
    local all = find_pairs(tokens_of(file), 1, #tokens_of(file))
    for i, pair in ipairs(all) do
      local near = gives(pair, points[1]) and table.move(all, i, i + 2 * #points, 1, {})
      local matched = near and match_in_order(near, points)
      if matched and only then return end
      only = matched and written(file, matched) or only
    end
  end
  return only
end

---@param written { pairs: tools.Pair[] }
---@return tools.Literal[] In the order of the source, each with its `axis`.
local function literals_of(written)
  local all = {}
  for _, pair in ipairs(written.pairs) do
    pair.x.axis, pair.y.axis = "x", "y"
    table.move({ pair.x, pair.y }, 1, 2, #all + 1, all)
  end
  table.sort(all, function(a, b) return a.first < b.first end)
  return all
end

---From the first of the numbers to the last.
---@param written tools.Written
---@return tools.Span
function coordinates.span(written, name)
  local all = literals_of(written)
  return { file = written.file, line = all[1].line, name = name, first = all[1].first, last = all[#all].last }
end

-- A float stays a float.
local function format(value, was_float)
  local text = ("%.6f"):format(value):gsub("0+$", ""):gsub("%.$", was_float and ".0" or "")
  return (text:gsub("^%-(0%.?0?)$", "%1"))
end

---The text of that span, with an offset added to each pair.
---@param written { pairs: tools.Pair[] }
---@param source string
---@param offset tools.Point
---@return string
function coordinates.shift(written, source, offset)
  local pieces, from = {}, nil
  for _, literal in ipairs(literals_of(written)) do
    local change, text = offset[literal.axis], source:sub(literal.first, literal.last)
    if change ~= 0 then text = format(literal.value + change, math.type(literal.value) == "float") end
    pieces[#pieces + 1] = source:sub(from or literal.first, literal.first - 1) .. text
    from = literal.last + 1
  end
  return table.concat(pieces)
end

---As many as tell one place of the pointer from the next.
---@return integer
function coordinates.count_decimals(x, y)
  local x1, y1 = native.to_world(x, y)
  local x2, y2 = native.to_world(x + 1, y)
  local step = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2)
  return math.floor(math.max(0, math.min(4, -math.log(step, 10) + 0.5)))
end

return coordinates
