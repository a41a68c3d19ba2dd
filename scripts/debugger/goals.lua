-- What both debuggers search for.
local goals = {}

---@alias debugger.Step "into"|"over"|"out"|"back"|"back_over"

---@param step debugger.Step
---@param depth integer The number of frames where it starts.
---@return debugger.Goal
function goals.step(step, depth)
  local goal = { is_step = true, is_backwards = step == "back" or step == "back_over" }
  if step == "over" then
    goal.line_depth, goal.return_depth = depth, depth - 1
  elseif step == "out" then
    goal.line_depth, goal.return_depth = depth - 1, depth - 1
  elseif step == "back_over" then
    goal.line_depth = math.max(depth, 1)
  end
  return goal
end

---How much of history a search has been through, from 0 to 1.
---@param from debugger.Moment
---@param goal debugger.Goal
---@param tick integer That it has reached.
---@param status tools.Status
---@return number
function goals.share(from, goal, tick, status)
  local last = goal.is_backwards and status.first_tick or status.last_tick
  return math.min(1, math.abs(tick - from.tick) / (math.abs(last - from.tick) + 1))
end

---A frame's paths mean nothing at another moment. This finds a subject that names the same place
---through all of history, or nil for a function's own local.
---@param entry tools.Entry
---@param parent? tools.Entry
---@param parent_subject? string
---@return string?
function goals.subject(entry, parent, parent_subject)
  if entry.file then return ("@v%s %s"):format(entry.name, entry.file) end
  if not entry.path:find("^[le]") then return "@" .. entry.path end
  if not parent then return nil end

  local step = entry.path:match("\t[^\t]*$")
  if parent.body then return "@b" .. parent.body .. step end
  if parent.wall then return "@w" .. parent.wall .. step end
  if parent.serial then return "@t" .. parent.serial .. step end
  return parent_subject and parent_subject .. step
end

return goals
