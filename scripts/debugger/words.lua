-- How both debuggers, the window's and the adapter, name what they find.
local words = {}

local ACTIVITIES = {
  tick = "the engine",
  drag = "the mouse",
  tween = "a tween",
  lifetime = "the end of a lifetime",
  physics = "the physics",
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
function words.function_name(frame) return (frame.name:gsub("^function '(.*)'$", "%1")) end

---A body or a wall, with the line that made it.
---@param entry tools.Entry
---@return string
function words.collider(entry)
  local name = entry.variable and ("%s (%s)"):format(entry.variable, entry.text) or entry.text
  if not entry.origin_file then return name end
  return ("%s, made at %s:%d"):format(name, entry.origin_file, entry.origin_line)
end

---The expression of a console line such as `why score`. What is valid Lua, as `why = 1` is, stays Lua.
---@param line string
---@return string?
function words.question(line)
  local subject = line:match("^%s*why%s+(.*%S)")
  return subject and not load(line) and not load("return " .. line) and subject or nil
end

return words
