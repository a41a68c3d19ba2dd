-- Reads the part of LuaLS's annotation language that scripts/api uses. It needs no `io`.

---@class ApiValue A field, parameter or result.
---@field name string
---@field type string
---@field optional boolean
---@field doc string

---@class ApiFunction
---@field sort "function"
---@field owner string? The module or class.
---@field name string
---@field is_method boolean
---@field doc string
---@field params ApiValue[]
---@field returns ApiValue[]
---@field overloads string[]

---@class ApiClass
---@field sort "class"
---@field name string
---@field parent string?
---@field is_module boolean It is also a global.
---@field doc string
---@field fields ApiValue[]
---@field overloads string[]

---@class ApiAlias
---@field sort "alias"
---@field name string
---@field type string
---@field choices string[] The strings that it lists.
---@field doc string

---@class ApiFile
---@field intro string
---@field items (ApiFunction|ApiClass|ApiAlias)[]

local annotations = {}

-- A type ends at the first space that is outside brackets and not beside a `|` or after a `:`.
---@param text string
---@return string type
---@return string rest
local function split_type(text)
  local depth = 0
  for at, character in text:gmatch("()(.)") do
    depth = depth + (character:find("[({<]") and 1 or character:find("[)}>]") and -1 or 0)
    local joins = text:sub(at - 1, at - 1):find("[|:]") or text:sub(at + 1, at + 1) == "|"
    if character == " " and depth == 0 and not joins then
      return text:sub(1, at - 1):gsub(" | ", "|"), text:sub(at + 1)
    end
  end
  return text:gsub(" | ", "|"), ""
end

---@param text string As in "name? type What it is."
---@return ApiValue
local function read_value(text)
  local name, mark, rest = text:match("^([^%s?]+)(%??) (.*)$")
  local type, doc = split_type(assert(rest, "no type in: " .. text))
  return { name = name, type = type, optional = mark == "?", doc = doc }
end

-- The strings that a type lists.
---@param type string
---@return string[]
function annotations.choices(type)
  local choices = {}
  for choice in type:gmatch('"(.-)"') do
    choices[#choices + 1] = choice
  end
  return choices
end

-- Reads one run of `---` lines, and the line of code after it.
---@param lines string[]
---@param code string
---@return ApiFunction|ApiClass|ApiAlias|nil
local function read_item(lines, code)
  local item, doc = { fields = {}, params = {}, returns = {}, overloads = {} }, {}
  for _, line in ipairs(lines) do
    local tag, text = line:match("^@(%a+) ?(.*)")
    if tag == "class" then
      item.sort, item.name, item.parent = "class", text:gsub("^%b() ", ""):match("^([%w_]+):? ?([%w_]*)")
      item.parent, item.is_module = item.parent ~= "" and item.parent or nil, code == item.name .. " = {}"
    elseif tag == "alias" then
      item.sort, item.name, item.type = "alias", text:match("^(%S+) ?(.*)")
    elseif line:find("^|") then
      item.type = item.type .. line
    elseif tag == "param" or tag == "field" and not text:find("^%[") then
      table.insert(tag == "param" and item.params or item.fields, read_value(text))
    elseif tag == "return" then
      local type, rest = split_type(text)
      local name, meaning = rest:match("^(%S*) ?(.*)")
      table.insert(item.returns, { type = type, name = name, doc = meaning })
    elseif tag == "overload" then
      table.insert(item.overloads, text)
    elseif not tag then
      doc[#doc + 1] = line
    end
  end
  item.doc = table.concat(doc, " ")
  if item.sort == "alias" then item.choices = annotations.choices(item.type) end
  local owner, separator, name = code:match("^function ([%w_]-)([.:]?)([%w_]+)%(")
  if name then
    item.sort, item.name, item.is_method = "function", name, separator == ":"
    item.owner = owner ~= "" and owner or nil
  end
  return item.sort and item or nil
end

---@param text string
---@return ApiFile
function annotations.read(text)
  local intro, items, lines = {}, {}, {}
  for line in (text .. "\n"):gmatch("(.-)\n") do
    if line:find("^%-%-%-") then
      lines[#lines + 1] = line:sub(4)
    elseif line:find("^%-%-") and #items == 0 then
      intro[#intro + 1] = line:sub(4)
    elseif #lines > 0 or line:find("^function") then
      items[#items + 1] = read_item(lines, line)
      lines = {}
    end
  end
  return { intro = table.concat(intro, "\n"), items = items }
end

-- The files that describe what a scene has, in the order of the manual, each with its heading.
annotations.FILES = {
  { "scene", "Scene" },
  { "body", "Kinds and bodies" },
  { "world", "World" },
  { "wall", "Walls" },
  { "map", "Maps" },
  { "joint", "Joints" },
  { "navigation", "Paths and flow fields" },
  { "input", "Input" },
  { "draw", "Drawing" },
  { "color", "Colour" },
  { "camera", "Camera" },
  { "timer", "Timers" },
  { "audio", "Audio" },
  { "math", "Numbers" },
  { "vec", "Vectors" },
  { "geom", "Geometry" },
  { "random", "Random" },
  { "storage", "Storage" },
  { "assets", "Assets" },
}

-- The same for the libraries that a scene must require.
annotations.LIBRARIES = {
  { "ui", "Menus" },
}

return annotations
