-- Completes a name such as `player.vel.` from what is in the game, without running any of it.
local native = require "tools.native"

local LIMIT = 2000

local function children(path)
  local answer = native.inspect({ { path = path, limit = LIMIT, with_methods = true } })[1]
  return answer and answer.children or {}
end

-- What the console sees: the main file's locals, over the globals, over the modules' locals.
local function visible()
  local entries = children("g")
  for _, entry in ipairs(children("")) do
    table.insert(entries, entry.in_main_file and #entries + 1 or 1, entry)
  end
  return entries
end

local function members(expression)
  if expression == "" then return visible() end
  local root, rest = expression:match("^([%a_][%w_]*)(.*)[.:]$")
  local path
  for _, entry in ipairs(root and visible() or {}) do
    if entry.name == root then path = entry.path end
  end
  if not path then return {} end
  return children(path .. rest:gsub("%[(%d+)%]", "\ti%1"):gsub("%.", "\ts"))
end

---@param line string Up to the caret.
---@return string addition What every candidate goes on with.
---@return string[] candidates
return function(line)
  local chain = line:reverse():match("^[%w_.:%[%]]*"):reverse():gsub("^.*%.%.", "")
  chain = chain:gsub("^.*%[([%a_][^%]]*)$", "%1")
  local expression, start = chain:match("^(.-)([%w_]*)$")
  local names, seen = {}, {}
  for _, entry in ipairs(members(expression)) do
    local name = entry.name
    if name and name:find("^[%a_][%w_]*$") and name:sub(1, #start) == start and not seen[name] then
      names[#names + 1], seen[name] = name, true
    end
  end
  table.sort(names)
  local first, last, shared = names[1] or start, names[#names] or start, #start
  while shared < #first and first:byte(shared + 1) == last:byte(shared + 1) do
    shared = shared + 1
  end
  return first:sub(#start + 1, shared), names
end
