-- The requests that look at a stopped game: its stack, its variables, and expressions.
local control = require "adapter.control"
local debugger = require "debugger.native"
local goals = require "debugger.goals"
local native = require "adapter.native"
local protocol = require "adapter.protocol"
local words = require "debugger.words"

local get, refuse = protocol.get, protocol.refuse

local values = {}

local CHILD_LIMIT = 1000

---What a variablesReference stands for.
---@class adapter.Node
---@field path string
---@field entry? tools.Entry
---@field name? string
---@field label? string An expression for it.
---@field subject? string
---@field is_outer? boolean For a frame: which of its variables.

local nodes, nodes_stop = {}, 0

local function current_nodes()
  if nodes_stop ~= control.stops then
    nodes, nodes_stop = {}, control.stops
  end
  return nodes
end

local function reference_to(node)
  table.insert(current_nodes(), node)
  return #nodes
end

local function check_stopped()
  if not control.moment then refuse("the game is running") end
end

-- While the game runs, this is at the end of its last tick.
local function look(path, limit)
  local moment = control.moment or { tick = native.status().tick }
  local view, problem = debugger.look(moment, { { path = path, limit = limit } })
  return (view or refuse(problem --[[@as string]])).answers[1]
end

local function source_of(file, version)
  local folder = native.folder()
  if folder and (not version or version == native.source_version(file)) then
    return { name = file, path = folder .. "/" .. file }
  end
  return { name = file, sourceReference = version, origin = "as it was when it ran" }
end

function values.stackTrace(arguments)
  check_stopped()
  local view, offset, all = control.view, protocol.line_offset(), {}
  local column = protocol.client.columnsStartAt1 == false and 0 or 1
  for i, frame in ipairs(view and view.frames or {}) do
    local source = source_of(frame.file, frame.version)
    all[i] = {
      id = i,
      name = words.function_name(frame),
      source = source,
      line = frame.line + offset,
      column = column,
    }
  end

  -- A file that does not compile has run no line.
  local failure = not view and native.error()
  if failure and failure.line > 0 then
    local source = source_of(failure.file)
    all[1] =
      { id = 1, name = "the top level", source = source, line = failure.line + offset, column = column }
  elseif #all == 0 then
    all[1] = { id = 1, name = view and words.activity(view) or "the engine", line = 0, column = 0 }
  end

  local first = math.max(0, get(arguments, "startFrame", "integer?") or 0)
  local levels = get(arguments, "levels", "integer?") or 0
  local frames = native.array()
  for i, frame in ipairs(all) do
    if i > first and (levels <= 0 or i - first <= levels) then frames[#frames + 1] = frame end
  end
  return { stackFrames = frames, totalFrames = #all }
end

local function check_frame(frame)
  check_stopped()
  local count = control.view and #control.view.frames or 0
  if frame < 1 or frame > math.max(1, count) then refuse("there is no such frame") end
  return frame
end

function values.scopes(arguments)
  local path = "l" .. check_frame(get(arguments, "frameId", "integer"))
  local function scope(name, node, hint)
    local reference = reference_to(node)
    return { name = name, variablesReference = reference, presentationHint = hint, expensive = false }
  end
  if not control.view then return { scopes = native.array() } end
  return {
    scopes = {
      scope("Locals", { path = path, is_outer = false }, "locals"),
      scope("Upvalues", { path = path, is_outer = true }),
      scope("Globals", { path = "" }),
    },
  }
end

local function type_of(entry) return protocol.client.supportsVariableType and entry.type or nil end

local function label_of(entry, parent)
  if not parent.label then return entry.name end
  if entry.name and entry.name:find("^[%a_][%w_]*$") then return parent.label .. "." .. entry.name end
  return ("%s[%s]"):format(parent.label, entry.key or ("%q"):format(entry.name))
end

---@param parent adapter.Node
---@return adapter.Node[]
---@return integer left_out
local function children_of(parent, limit)
  local answer, children = look(parent.path, limit), {}
  for _, entry in ipairs(answer and answer.children or {}) do
    if parent.is_outer == nil or parent.is_outer == entry.is_outer then
      children[#children + 1] = {
        path = entry.path,
        entry = entry,
        name = words.entry_name(entry),
        label = label_of(entry, parent),
        subject = goals.subject(entry, parent.entry, parent.subject),
      }
    end
  end
  return children, answer and answer.count and answer.count - #children or 0
end

---@return adapter.Node
local function check_node(arguments)
  local reference = get(arguments, "variablesReference", "integer")
  local node = current_nodes()[reference]
  if not node then refuse("there is no such variablesReference at this stop") end
  return node
end

function values.variables(arguments)
  local children, left_out = children_of(check_node(arguments), CHILD_LIMIT)
  local variables = native.array()

  -- No reference announces indexed children, so all count as named.
  if get(arguments, "filter", "string?") == "indexed" then return { variables = variables } end

  for i, child in ipairs(children) do
    variables[i] = {
      name = child.name,
      value = child.entry.text,
      type = type_of(child.entry),
      evaluateName = child.label,
      variablesReference = child.entry.has_children and reference_to(child) or 0,
    }
  end
  if left_out > 0 then
    variables[#variables + 1] = { name = "…", value = left_out .. " more", variablesReference = 0 }
  end
  return { variables = variables }
end

local function evaluate_in(frame, expression)
  -- Tabs divide the steps of a path.
  local path = ("e%d %s"):format(frame, (expression:gsub("\t", " ")))
  return { path = path, entry = look(path, 0), label = expression }
end

local function frame_of(arguments)
  local frame = get(arguments, "frameId", "integer?")
  return frame and control.moment and check_frame(frame) or 0
end

function values.evaluate(arguments)
  local expression = get(arguments, "expression", "string")
  local is_typed = get(arguments, "context", "string?") == "repl"
  local question = is_typed and words.question(expression)
  if question then
    local is_fine, problem = debugger.check_subject(question)
    if not is_fine then
      refuse(problem --[[@as string]])
    end
    return { result = "", variablesReference = 0 }, function() control.why(question) end
  end

  if is_typed and not control.moment and not control.is_searching() then
    local results, problem = native.eval(expression)
    return {
      result = results or refuse(problem --[[@as string]]),
      variablesReference = 0,
    }
  end
  if load(expression) and not load("return " .. expression) then
    refuse("a stop is a view of the past, which cannot be changed; continue, and then run this")
  end

  local node = evaluate_in(frame_of(arguments), expression)
  local reference = control.moment and node.entry.has_children and reference_to(node) or 0
  return { result = node.entry.text, type = type_of(node.entry), variablesReference = reference }
end

local function find_child(parent, name)
  for _, child in ipairs(children_of(parent, CHILD_LIMIT)) do
    if child.name == name then return child end
  end
end

-- What starts from a function's own variable, such as `self.hp`, is watched through its owner.
local function node_of_expression(frame, expression)
  local root = frame > 0 and find_child({ path = "l" .. frame }, expression:match("^%s*([%a_][%w_]*)"))
  if not root or root.subject then
    local is_fine, problem = debugger.check_subject(expression)
    return is_fine and { label = expression, subject = expression } or nil, problem
  end

  local owner, name = expression:match("^(.*)%.([%a_][%w_]*)$")
  return owner and find_child(evaluate_in(frame, owner), name) or root
end

function values.dataBreakpointInfo(arguments)
  local name = get(arguments, "name", "string")
  local node, problem
  if (get(arguments, "variablesReference", "integer?") or 0) ~= 0 then
    node = find_child(check_node(arguments), name)
  else
    node, problem = node_of_expression(frame_of(arguments), name)
  end

  if not node then return { dataId = protocol.null, description = problem or "There is no such variable" } end
  if not node.subject then
    return { dataId = protocol.null, description = "A function's own variables cannot be watched" }
  end
  local label = node.label:gsub("\n", " ")
  return { dataId = label .. "\n" .. node.subject, description = label, accessTypes = { "write" } }
end

function values.source(arguments)
  local source = get(arguments, "source", "object?")
  local version = source and get(source, "sourceReference", "integer?")
    or get(arguments, "sourceReference", "integer")
  return {
    content = native.source_text(version) or refuse("there is no such source"),
    mimeType = "text/x-lua",
  }
end

function values.exceptionInfo()
  local failure = native.error()
  if not failure then return refuse("the game has not stopped on an error") end
  return { exceptionId = "Lua error", description = failure.message, breakMode = "always" }
end

return values
