-- Finds the calls of `tweak` in the scene's source, and rewrites their values.
local native = require "tools.native"

local tweaks = {}

local REACH = 60 -- tokens on either side of a call: about a line
local LEAST_WHOLE_RANGE, STEPS = 4, 200

---@class tools.Span A part of a file.
---@field file string
---@field line integer
---@field name string
---@field first integer Where it lies in the source.
---@field last integer

---@class tools.Tweak: tools.Span The span is its literal, or the numbers in its call.
---@field sort? "number"|"boolean"|"vec"|"color" Unless its value is not written plainly.
---@field is_on? boolean
---@field pair? tools.Pair Of a vec.
---@field form? string Of a colour: its quotation mark, or "rgb" or "hsv".
---@field tint? integer Of a colour that is a string.
---@field numbers? number[] Of one that is a call.
---@field id string The same from one edit to the next.
---@field value? number
---@field low? number As written, if they are plain numbers.
---@field high? number

local function is(token, text) return token ~= nil and token.text == text end

local ENDS_A_VALUE = { [","] = true, [";"] = true, [")"] = true, ["}"] = true }

---A signed number that ends an argument or a field.
---@param tokens tools.Token[]
---@return number? value
---@return integer? last The index of its last token.
function tweaks.number_at(tokens, i)
  local sign = is(tokens[i], "-") and -1 or 1
  if sign < 0 then i = i + 1 end
  local value = tokens[i] and tokens[i].kind == "literal" and tonumber(tokens[i].text)
  if value and tokens[i + 1] and ENDS_A_VALUE[tokens[i + 1].text] then return sign * value, i end
end

---The same, with its place.
---@param tokens tools.Token[]
---@return tools.Literal?
---@return integer? last The index of its last token.
function tweaks.literal_at(tokens, i)
  local value, stop = tweaks.number_at(tokens, i)
  if not value then return end
  local last = tokens[stop].at + #tokens[stop].text - 1
  return { value = value, first = tokens[i].at, last = last, line = tokens[i].line }, stop
end

-- Goes back along a call's line to its "=". Returns that, and which value of the list the call is in.
local function find_assignment(tokens, call)
  local depth, place = 0, 1
  for i = call - 1, 1, -1 do
    local word = tokens[i].text
    if depth == 0 and word == "=" then return i, place end
    if tokens[i].line ~= tokens[call].line then return end
    if word == ")" or word == "}" then
      depth = depth + 1
    elseif depth > 0 then
      depth = depth - ((word == "(" or word == "{") and 1 or 0)
    elseif word == "(" or word == "{" or word == "," then
      place = word == "," and place + 1 or 1
    end
  end
end

-- The dotted name that ends at `i`, and the index of the token before it.
local function name_ending_at(tokens, i)
  if is(tokens[i], ">") then i = i - 3 end
  local name
  while tokens[i] and tokens[i].kind == "name" do
    name = tokens[i].text .. (name and "." .. name or "")
    if not is(tokens[i - 1], ".") then break end
    i = i - 2
  end
  return name, i - 1
end

-- What the call is assigned to, even as a part of `gravity = vec(0, tweak(...))`.
local function name_before(tokens, call)
  local i, place = find_assignment(tokens, call)
  if not i then return end
  local names = {}
  repeat
    local name
    name, i = name_ending_at(tokens, i - 1)
    table.insert(names, 1, name or false)
  until not name or not is(tokens[i], ",")
  -- In a table's constructor, the commas are between fields.
  local is_list = not tokens[i] or is(tokens[i], "local") or tokens[i].line < tokens[i + 1].line
  return is_list and names[1] and names[place] or names[#names]
end

-- The arguments of a call whose "(" is at `i`, if they are plain numbers and it ends the tweak's.
local function read_arguments(tokens, i)
  local literals = {}
  while is(tokens[i], #literals == 0 and "(" or ",") do
    local literal, stop = tweaks.literal_at(tokens, i + 1)
    if not literal then return {} end
    literals[#literals + 1], i = literal, stop + 1
  end
  return is(tokens[i], ")") and is(tokens[i + 1], ")") and literals or {}
end

local function read_token(tweak, token)
  local quote, inside = token.text:match("^(['\"])(.*)%1$")
  tweak.form, tweak.tint = quote, inside and native.parse_color(inside)
  tweak.is_on = token.text == "true"
  tweak.sort = tweak.tint and "color" or (tweak.is_on or token.text == "false") and "boolean" or nil
  tweak.first, tweak.last = token.at, token.at + #token.text - 1
end

-- A value at `i` that is not a number.
local function read_other(tweak, tokens, i)
  if is(tokens[i + 1], ")") then return read_token(tweak, tokens[i]) end

  local form = is(tokens[i], "color") and is(tokens[i + 1], ".") and tokens[i + 2] and tokens[i + 2].text
  local literals = read_arguments(tokens, form and i + 3 or i + 1)
  if is(tokens[i], "vec") and #literals == 2 then
    tweak.sort, tweak.pair = "vec", { x = literals[1], y = literals[2] }
  elseif (form == "rgb" or form == "hsv") and #literals >= 3 then
    tweak.sort, tweak.form, tweak.numbers = "color", form, {}
    for place, literal in ipairs(literals) do
      tweak.numbers[place] = literal.value
    end
  else
    return
  end
  tweak.first, tweak.last = literals[1].first, literals[#literals].last
end

local function read_call(tokens, i)
  local tweak = { line = tokens[i].line, name = name_before(tokens, i) or ("line " .. tokens[i].line) }
  local value, stop = tweaks.number_at(tokens, i + 2)
  if not value then
    read_other(tweak, tokens, i + 2)
    return tweak
  end
  tweak.sort = "number"
  tweak.value, tweak.first, tweak.last = value, tokens[i + 2].at, tokens[stop].at + #tokens[stop].text - 1
  local low, low_stop = tweaks.number_at(tokens, stop + 2)
  local high = low and tweaks.number_at(tokens, low_stop + 2)
  if high and low < high then
    tweak.low, tweak.high = low, high
  end
  return tweak
end

local function is_call(tokens, i)
  local before = tokens[i - 1]
  local is_other = is(before, ".") or is(before, ":") or is(before, "function")
  return is(tokens[i], "tweak") and is(tokens[i + 1], "(") and not is_other
end

---@param source string
---@return tools.Tweak[]
function tweaks.scan(file, source)
  local found = {}
  local tokens = source:find("tweak", 1, true) and native.tokens(source, "tweak", REACH) or {}
  for i = 1, #tokens do
    if is_call(tokens, i) then
      local tweak = read_call(tokens, i)
      tweak.file, tweak.id = file, ("%s %d %s"):format(file, #found, tweak.name)
      found[#found + 1] = tweak
    end
  end
  return found
end

---@class tools.Range
---@field low number
---@field high number
---@field decimals integer 0 for whole numbers.
---@field step number

---Nil while its ends are expressions that have yet to run.
---@param tweak tools.Tweak
---@return tools.Range?
function tweaks.range(tweak)
  local low, high = tweak.low, tweak.high
  local is_whole = math.type(low or 0.5) == "integer" and math.type(high) == "integer"
  if not low then
    low, high, is_whole = native.tweak_range(tweak.file, tweak.line, tweak.value)
  end
  if not low then return end
  local length = high + 0.0 - low
  if length == math.huge then return end
  is_whole = is_whole and math.type(tweak.value) == "integer" and length >= LEAST_WHOLE_RANGE
  local power = math.floor(math.log(length / STEPS * 2, 10) + 1e-9)
  if is_whole then power = math.max(0, power) end
  return { low = low, high = high, step = 10.0 ^ power, decimals = is_whole and 0 or math.max(1, -power) }
end

---The literal for a place along a slider, from 0 to 1. A float stays a float.
---@param range tools.Range
---@return string
function tweaks.literal(range, share)
  local value = range.low + share * (range.high + 0.0 - range.low)
  local rounded = (value / range.step + 0.5) // 1 * range.step
  local literal = ("%." .. math.min(range.decimals, 99) .. "f"):format(rounded + 0.0)
  if share <= 0 or share >= 1 or tonumber(literal) < range.low or tonumber(literal) > range.high then
    local limit = share < 0.5 and range.low or range.high
    literal = range.decimals == 0 and ("%.0f"):format(limit) or tostring(limit + 0.0)
  end
  return (literal:gsub("^(.*%.%d%d-)0+$", "%1"))
end

---The source with that one span changed.
---@param tweak tools.Span
---@return string
function tweaks.rewrite(source, tweak, literal)
  return source:sub(1, tweak.first - 1) .. literal .. source:sub(tweak.last + 1)
end

return tweaks
