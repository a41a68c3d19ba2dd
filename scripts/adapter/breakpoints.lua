-- The editor's breakpoints, on lines and on data.
local native = require "adapter.native"
local protocol = require "adapter.protocol"

local get = protocol.get

local breakpoints = {}

local by_path = {} -- a file's absolute path -> its breakpoints
local watches = {}
local last_id = 0

local function new_id()
  last_id = last_id + 1
  return last_id
end

local function first_with_code(lines, from)
  local best
  for line in pairs(lines) do
    if line >= from and (not best or line < best) then best = line end
  end
  return best
end

local function text_in(wanted, name)
  local text = get(wanted, name, "string?")
  return text and text:find("%S") and text or nil
end

-- Older clients send only `lines`.
local function wanted_lines(arguments)
  local list = get(arguments, "breakpoints", "array?")
  if list then return list end

  list = {}
  for i, line in ipairs(get(arguments, "lines", "array?") or {}) do
    list[i] = { line = line }
  end
  return list
end

---`setBreakpoints`. One on a line without code moves down to the next that has some.
---@return table body
function breakpoints.set_lines(arguments)
  local source = get(arguments, "source", "object")
  local path = get(source, "path", "string?")
  local resolved = path and native.resolve(path)

  -- A file of a recording or an example is not on disk, and goes by its name.
  local name = (get(source, "sourceReference", "integer?") or 0) > 0 and get(source, "name", "string?")
  local key, lines = resolved or name, resolved and native.code_lines(resolved)

  local kept, answers = {}, native.array()
  for i, wanted in ipairs(wanted_lines(arguments)) do
    local asked = get(wanted, "line", "integer") - protocol.line_offset()
    local condition = text_in(wanted, "condition")
    local line = not lines and asked or first_with_code(lines, asked)

    local problem
    if not key then
      problem = "There is no such file"
    elseif not line or line < 1 or line >= 1 << 31 then
      problem = "There is no code at or after this line"
    elseif text_in(wanted, "logMessage") or text_in(wanted, "hitCondition") then
      problem = "Log points and hit counts are not supported; a condition is"
    elseif condition then
      problem = select(2, load("return (" .. condition .. "\n)", "=the condition"))
    end

    local id = new_id()
    local shown = (problem and asked or line) + protocol.line_offset()
    answers[i] = { id = id, verified = not problem, message = problem, line = shown }
    if not problem then kept[#kept + 1] = { id = id, line = line, condition = condition } end
  end

  if key then by_path[key] = kept end
  return { breakpoints = answers }
end

---`setDataBreakpoints`. A dataId is a label, a newline and a subject, or the subject alone.
---@return table body
function breakpoints.set_data(arguments)
  local kept, answers = {}, native.array()
  for i, wanted in ipairs(get(arguments, "breakpoints", "array")) do
    local data_id = get(wanted, "dataId", "string")
    local label, subject = data_id:match("^([^\n]*)\n(.*)$")

    local problem
    if (get(wanted, "accessType", "string?") or "write") ~= "write" then
      problem = "Only writes can be watched"
    elseif text_in(wanted, "condition") or text_in(wanted, "hitCondition") then
      problem = "A data breakpoint has no condition; watch an expression such as score > 10"
    end

    answers[i] = { id = new_id(), verified = not problem, message = problem }
    if not problem then
      kept[#kept + 1] = { id = last_id, label = label or data_id, subject = subject or data_id }
    end
  end
  watches = kept
  return { breakpoints = answers }
end

---Adds the breakpoints to a goal, each with its `id`, and the watches' own records as `watched`.
---@param goal debugger.Goal|{ watched: table[] }
---@return boolean has_any
function breakpoints.add_to(goal)
  local prefix = (native.folder() or "") .. "/"
  goal.breakpoints, goal.watches, goal.watched = {}, {}, watches
  for path, list in pairs(by_path) do
    local file = path:sub(1, #prefix) == prefix and path:sub(#prefix + 1) or path
    for _, point in ipairs(list) do
      table.insert(
        goal.breakpoints,
        { file = file, line = point.line, condition = point.condition, id = point.id }
      )
    end
  end

  for i, watch in ipairs(watches) do
    goal.watches[i] = watch.subject
  end
  return #goal.breakpoints + #watches > 0
end

return breakpoints
