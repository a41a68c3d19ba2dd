-- Keeps repeated work to a share of the time, however large the scene.
local native = require "tools.native"
local ui = require "tools.ui"

---@param interval number The least seconds between two runs.
---@param share number Of the time that the work may take.
---@return fun(work: fun(), is_urgent?: boolean) run Does the work if it is due.
return function(interval, share)
  local due = 0
  return function(work, is_urgent)
    if ui.time < due and not is_urgent then return end
    local start = native.clock()
    work()
    due = ui.time + math.max(interval, (native.clock() - start) / share)
  end
end
