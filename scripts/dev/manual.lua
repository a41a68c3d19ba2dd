-- Writes docs/api.md and docs/cheatsheet.md from the annotations in scripts/api:
--
--     lua5.4 scripts/dev/manual.lua
--
-- When required, it writes nothing and returns the pages by their paths.
local root = debug.getinfo(1, "S").source:match("^@(.-)scripts/dev/manual%.lua$")
local annotations = dofile(root .. "scripts/dev/annotations.lua")

local NOTICE = "<!-- Written by scripts/dev/manual.lua from scripts/api. Edit those, and run it again. -->\n"

local REFERENCE = [[
# API reference

The [cheat sheet](cheatsheet.md) has the same names on one page. [Testing](testing.md) has the API of tests.

- Lengths are pixels of a logical screen, 1280 by 720 unless configured, with the origin at the top left and
  y down. The window scales and letterboxes it. Times are seconds, and angles are radians.
- Where a function takes a position, a vec or two numbers will do. `?` marks what may be left out, or be nil.
- One tick runs input, tweens, timers and tasks, `scene.update`, the bodies' `update`, physics, `hit` and
  `leave`, and then drawing. There are 60 a second unless configured.
- A bad argument is an error at the line that gave it, and changes nothing. An unknown key, colour or option
  suggests the nearest.
- Standard Lua 5.4 is there, within a [sandbox](reload.md).
]]

local CHEAT_SHEET = [[
# Cheat sheet

The whole API by name; the [reference](api.md) has the meanings. Pixels, y down; seconds; radians. A position
is a vec or two numbers, and `?` marks what may be left out. Options are spelled out where they first appear.
]]

local SHEET_WIDTH = 112

---@type { heading: string, file: ApiFile }[]
local sections = {}
---@type table<string, ApiClass>
local classes = {}
local entries = { table.unpack(annotations.FILES) }
table.move(annotations.LIBRARIES, 1, #annotations.LIBRARIES, #entries + 1, entries)
for i, entry in ipairs(entries) do
  local source <close> = assert(io.open(("%sscripts/api/%s.lua"):format(root, entry[1])))
  sections[i] = { heading = entry[2], file = annotations.read(source:read("a")) }
  for _, item in ipairs(sections[i].file.items) do
    if item.sort == "class" then
      classes[item.name] = item --[[@as ApiClass]]
    end
  end
end

-- Joins what `show` makes of each item, leaving out nils.
---@param list any[]
---@param separator string
---@param show fun(item: any): string?
---@return string
local function join(list, separator, show)
  local parts = {}
  for _, item in ipairs(list) do
    parts[#parts + 1] = show(item)
  end
  return table.concat(parts, separator)
end

local function code(text) return "`" .. text .. "`" end
local function in_cell(text) return (text:gsub("|", "\\|")) end
local function anchor(heading) return "#" .. heading:lower():gsub(" ", "-") end
local function marked(value) return value.name .. (value.optional and "?" or "") end
local function is_callback(item) return item.doc:find("^Callback%.") ~= nil end

---@param item ApiFunction
---@return string
local function full_name(item)
  return (item.owner and item.owner .. (item.is_method and ":" or ".") or "") .. item.name
end

-- Whether an overload only gives a position in its other form.
local function is_other_position(overload)
  return overload:find("x1?: number, y1?: number") or overload:find("corner:")
end

---@param item ApiFunction
---@return string
local function describe_function(item)
  local params = join(item.params, ", ", function(param) return marked(param) .. ": " .. param.type end)
  local returns = join(
    item.returns,
    ", ",
    function(result)
      return result.type == "self" and item.owner
        or result.name ~= "" and result.name .. ": " .. result.type
        or result.type
    end
  )
  local lines =
    { ("**`%s`**`(%s)%s`\\"):format(full_name(item), params, returns ~= "" and " -> " .. returns or "") }
  for _, overload in ipairs(item.overloads) do
    local shown = overload:gsub("^fun", ""):gsub("%): ([^)]*)$", ") -> %1"):gsub(" | ", "|")
    if not is_other_position(overload) then
      lines[#lines + 1] = ("**`%s`**`%s`\\"):format(full_name(item), shown)
    end
  end
  lines[#lines + 1] = item.doc
  for _, param in ipairs(item.params) do
    if param.doc ~= "" then lines[#lines + 1] = ("- `%s`: %s"):format(param.name, param.doc) end
  end
  for _, result in ipairs(item.returns) do
    if result.doc ~= "" then lines[#lines + 1] = ("- Returns `%s`: %s"):format(result.name, result.doc) end
  end
  return table.concat(lines, "\n")
end

---@param item ApiClass
---@return string
local function describe_class(item)
  local parts = { "### " .. item.name }
  local call = item.is_module and item.overloads[1]
  if call then
    parts[2] = ("**`%s`**`%s`\\\n%s"):format(item.name, call:sub(4):gsub("%): ", ") -> "), item.doc)
  end
  if not call and item.doc ~= "" then parts[2] = item.doc end
  if #item.fields > 0 then
    parts[#parts + 1] = "| Field | Type | Meaning |\n|---|---|---|\n"
      .. join(
        item.fields,
        "\n",
        function(field)
          return ("| `%s` | `%s` | %s |"):format(marked(field), in_cell(field.type), in_cell(field.doc))
        end
      )
  end
  return table.concat(parts, "\n\n")
end

---@param item ApiAlias
---@return string
local function describe_alias(item)
  local values = join(item.choices, ", ", function(choice) return code('"' .. choice .. '"') end)
  return (
    ("**%s** is %s. %s")
      :format(item.name, values ~= "" and "one of " .. values or code(item.type), item.doc)
      :gsub(" $", "")
  )
end

-- Functions stand under their owners' headings, so other types wait until those are done.
---@param section { heading: string, file: ApiFile }
---@return string
local function reference_section(section)
  local owners, main, types = {}, {}, {}
  for _, item in ipairs(section.file.items) do
    owners[item.owner or ""] = true
  end
  for _, item in ipairs(section.file.items) do
    if item.sort == "function" then
      table.insert(main, describe_function(item --[[@as ApiFunction]]))
    elseif item.sort == "class" then
      table.insert(owners[item.name] and main or types, describe_class(item --[[@as ApiClass]]))
    else
      table.insert(main, describe_alias(item --[[@as ApiAlias]]))
    end
  end
  table.move(types, 1, #types, #main + 1, main)
  return ("## %s\n\n%s\n\n%s\n"):format(section.heading, section.file.intro, table.concat(main, "\n\n"))
end

---@param class ApiClass?
---@return boolean?
local function is_options(class)
  if not class or not class.fields[1] then return false end
  return class.fields[1].optional and (not class.parent or class.name:find("Options$") ~= nil)
end

-- A function's call. `~` stands for a space at which a line may not break.
---@param item ApiFunction
---@param spelled table<ApiClass, boolean> The tables of options that have been shown.
---@return string
local function brief_call(item, spelled)
  local params = join(item.params, ",~", function(param)
    local class = classes[param.type:match("[%w_]*$")]
    if not is_options(class) or spelled[class] or param.name == "items" then return marked(param) end
    spelled[class] = true
    return ("{~%s~}%s"):format(
      join(class.fields, ", ", function(field) return field.name end) .. (class.parent and ", ..." or ""),
      param.optional and "?" or ""
    )
  end)
  return ("%s(%s)"):format(item.name, params)
end

-- Sorts every name under its owner, and there by what a scene does with it.
---@return { name: string, uses: table<string, string[]> }[]
local function gather_owners()
  local owners, by_name, spelled = {}, {}, {}
  local function add(owner, use, text)
    if not by_name[owner] then
      by_name[owner] = { name = owner, uses = {} }
      owners[#owners + 1] = by_name[owner]
    end
    local uses = by_name[owner].uses
    uses[use] = uses[use] or {}
    table.insert(uses[use], text)
  end
  for _, section in ipairs(sections) do
    for _, item in ipairs(section.file.items) do
      if item.sort == "function" then
        local call = (item.is_method and ":" or "") .. brief_call(item --[[@as ApiFunction]], spelled)
        add(item.owner or item.name, is_callback(item) and "define" or "call", call)
      elseif item.sort == "alias" and item.choices[1] then
        add(item.name, "one of", table.concat(item.choices, " "))
      elseif
        item.sort == "class" and not is_options(item --[[@as ApiClass]])
      then
        local call = item.is_module and item.overloads[1]
        if call then add(item.name, "call", item.name .. call:match("%b()"):gsub(": %w+", "")) end
        for _, field in ipairs(item.name:find("Fields$") and {} or item.fields) do
          if is_callback(field) then
            add(item.name, "define", field.name .. field.type:match("%b()"):gsub(": %w+", ""))
          else
            add(item.name, field.doc:find("Read%-only") and "read" or "fields", field.name)
          end
        end
      end
    end
  end
  return owners
end

---@return string
local function cheat_sheet()
  local lines = {}
  for _, owner in ipairs(gather_owners()) do
    local name = owner.name
    for _, use in ipairs { "define", "call", "fields", "read", "one of" } do
      local line = owner.uses[use] and ("%-15s%-7s"):format(name, use)
      for word, gap in (table.concat(owner.uses[use] or {}, "  ") .. " "):gmatch("(%S+)( +)") do
        if #line + #word > SHEET_WIDTH then
          lines[#lines + 1], line = line:gsub(" +$", ""), (" "):rep(22)
        end
        line = line .. word:gsub("~", " ") .. gap
      end
      if line then
        lines[#lines + 1], name = line:gsub(" +$", ""), ""
      end
    end
  end
  return table.concat(lines, "\n")
end

local contents = join(
  sections,
  " · ",
  function(section) return ("[%s](%s)"):format(section.heading, anchor(section.heading)) end
)
local pages = {
  ["docs/api.md"] = ("%s%s\n%s\n\n%s"):format(
    NOTICE,
    REFERENCE,
    contents,
    join(sections, "\n", reference_section)
  ),
  ["docs/cheatsheet.md"] = ("%s%s\n```text\n%s\n```\n"):format(NOTICE, CHEAT_SHEET, cheat_sheet()),
}
if ... then return pages end

for path, text in pairs(pages) do
  local file <close> = assert(io.open(root .. path, "wb"))
  assert(file:write(text))
end
