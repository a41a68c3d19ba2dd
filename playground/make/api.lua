-- Prints the API's annotations as JSON, for the editor. Run it from the top of the repository.
local annotations = dofile "scripts/dev/annotations.lua"

---An empty table is a list.
---@param value any
---@return string
local function to_json(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(byte) return ("\\u%04x"):format(byte:byte()) end) .. '"'
  end
  if type(value) ~= "table" then return tostring(value) end

  local parts, is_list = {}, #value > 0 or not next(value)
  for key, inner in (is_list and ipairs or pairs)(value) do
    parts[#parts + 1] = (is_list and "" or to_json(key) .. ":") .. to_json(inner)
  end
  if not is_list then table.sort(parts) end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

local items = {}
for _, list in ipairs { annotations.FILES, annotations.LIBRARIES } do
  for _, entry in ipairs(list) do
    local file = assert(io.open(("scripts/api/%s.lua"):format(entry[1])))
    for _, item in ipairs(annotations.read(file:read "a").items) do
      rawset(item, "section", (entry[2]:lower():gsub(" ", "-")))
      items[#items + 1] = item
    end
    file:close()
  end
end
print(to_json(items))
