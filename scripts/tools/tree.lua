-- The scene's values as rows that unfold, for the inspector.
local native = require "tools.native"
local pace = require "tools.pace"

local tree = {}

local PAGE, DEPTH_LIMIT, QUERY_LIMIT = 100, 12, 200

-- `pos` and `vel` unfold into these.
local REPEATED = { x = true, y = true, vx = true, vy = true, alive = true, id = true, is_wall = true }

---@class tools.Row
---@field heading? string
---@field entry? tools.Entry
---@field name? string
---@field label? string The name with those above it.
---@field depth? integer
---@field is_open? boolean
---@field more? string The path of a table with more children than are listed.
---@field left_out? integer

local open = { mworld = true }
local limits, answers, queries = {}, {}, {}
local is_stale = false
local when_due = pace(0.1, 0.05)

local function ask()
  local results = native.inspect(queries)
  answers, is_stale = {}, false
  for i, query in ipairs(queries) do
    answers[query.path] = results[i] or false
  end
end

---The last answer about a path, which is asked about from now on.
---@return tools.Entry|false|nil
function tree.look(path)
  if #queries == QUERY_LIMIT then return end
  queries[#queries + 1] = { path = path, limit = limits[path] or PAGE }
  is_stale = is_stale or answers[path] == nil
  return answers[path]
end

function tree.refresh() is_stale = true end

function tree.toggle(path) open[path] = not open[path] end

function tree.show_more(path)
  limits[path], is_stale = math.min((limits[path] or PAGE) * 3, 10000), true
end

local function name_of(entry) return entry.name or ("[" .. entry.key .. "]") end

---Adds a value's row, and if it is open, those below it.
---@param rows tools.Row[]
---@param entry tools.Entry
---@param parent? string Its label.
function tree.add(rows, entry, depth, parent)
  local name = name_of(entry)
  local label = parent and parent .. (entry.name and "." or "") .. name or name
  local is_open = entry.has_children and open[entry.path] and depth < DEPTH_LIMIT
  rows[#rows + 1] = { entry = entry, name = name, label = label, depth = depth, is_open = is_open }
  if is_open then tree.add_children(rows, entry.path, depth + 1, label) end
end

---The scene's own fields come first, and then the engine's in their usual order.
---@param rows tools.Row[]
function tree.add_children(rows, path, depth, label)
  local answer = tree.look(path)
  if not answer then return end
  local engine_fields, has_repeats = {}, answer.type == "body" or answer.type == "wall"
  for _, child in ipairs(answer.children) do
    if child.field and not (has_repeats and REPEATED[child.name]) then
      engine_fields[#engine_fields + 1] = child
    elseif not child.field and not (path:find("^m") and child.type == "function") then
      tree.add(rows, child, depth, label)
    end
  end
  table.sort(engine_fields, function(a, b) return a.field < b.field end)
  for _, child in ipairs(engine_fields) do
    tree.add(rows, child, depth, label)
  end
  if answer.count > #answer.children then
    rows[#rows + 1] = { more = path, left_out = answer.count - #answer.children, depth = depth }
  end
end

---Runs a function that makes rows, with answers that are fresh enough.
---@param fill fun(rows: tools.Row[])
---@return tools.Row[]
function tree.build(fill)
  when_due(ask, is_stale)
  local rows
  for _ = 1, DEPTH_LIMIT do
    rows, queries = {}, {}
    fill(rows)
    if not is_stale then break end
    when_due(ask, true)
  end
  return rows
end

return tree
