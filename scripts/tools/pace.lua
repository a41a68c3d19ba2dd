-- Keeps repeated work to a share of the time, however large the scene.
local native = require "tools.native"
local ui = require "tools.ui"

---@param interval number The least seconds between two runs.
---@param share number Of the time that the work may take.
---@return fun(work: fun(), is_urgent?: boolean) run Does the work if it is due.
return function(interval, share)
  local due, last_cost = 0, 0
  return function(work, is_urgent)
    if ui.time < due and not is_urgent then return end
    local start = native.clock()
    work()
    -- One slow run may only mean that the machine was busy.
    local cost = native.clock() - start
    due, last_cost = ui.time + math.max(interval, math.min(cost, last_cost) / share), cost
  end
end
