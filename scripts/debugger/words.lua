-- How both debuggers, the window's and the adapter, name what they find.
local debugger = require "debugger.native"

local words = {}

local ACTIVITIES = {
  tick = "the engine",
  input = "the player's input",
  drag = "the mouse",
  tween = "a tween",
  lifetime = "the end of a lifetime",
  physics = "the physics",
  ["break"] = "a joint's breaking",
  camera = "the camera's motion",
  draw = "the engine's drawing",
  start = "the start of a scene",
  reload = "a reload",
  console = "a console line or an inspector's edit",
}

---What is running where none of the scene's code is.
---@param view debugger.View
---@return string
function words.activity(view) return ACTIVITIES[view.activity] end

---@param frame debugger.Frame
---@return string
function words.function_name(frame)
  local name = frame.name:gsub("^function '(.*)'$", "%1")
  return frame.is_outdated and name .. ", in its code from before an edit" or name
end

---@param entry tools.Entry
---@return string
function words.entry_name(entry) return entry.name or ("[%s]"):format(entry.key) end

---A body or a wall, with the line that made it.
---@param entry tools.Entry
---@return string
function words.collider(entry)
  local name = entry.variable and ("%s (%s)"):format(entry.variable, entry.text) or entry.text
  if not entry.origin_file then return name end
  return ("%s, made at %s:%d"):format(name, entry.origin_file, entry.origin_line)
end

---@param label string
---@param finding debugger.Finding
---@param view? debugger.View Of that moment.
---@return string
function words.change(label, finding, view)
  local change = ("%s: %s → %s, at tick %d"):format(label, finding.before, finding.after, finding.tick)
  if not view then return change end

  local frame = view.frames[1]
  local parts = { change .. ", by " .. (frame and frame.file .. ":" .. frame.line or words.activity(view)) }
  for _, entry in ipairs(view.touched or {}) do
    parts[#parts + 1] = "it touched " .. words.collider(entry)
  end
  return table.concat(parts, "; ")
end

---For a search that has found no change. The value gives away a misspelt name.
---@param label string
---@param subject string
---@param from debugger.Moment
---@param status tools.Status
---@return string
function words.no_change(label, subject, from, status)
  local path = subject:match("^@(.*)") or ("e0 " .. subject):gsub("\t", " ")
  local view = debugger.look(from, { { path = path } })
  local value = view and view.answers[1] and view.answers[1].text or "nil"
  local since = status.first_tick > 0 and "as far back as history goes" or "from the start"
  return ("%s %s %s %s"):format(label, from.stop and "had been" or "has been", value, since)
end

---The expression of a console line such as `why score`. Other valid Lua, as `why = 1` is, stays Lua.
---@param line string
---@return string?
function words.question(line)
  local subject = line:match("^%s*why%s+(.*%S)")
  if not subject or load("return " .. subject) then return subject end
  return not load(line) and not load("return " .. line) and subject or nil
end

return words
