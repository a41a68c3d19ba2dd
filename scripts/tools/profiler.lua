-- Where each frame's time goes: a line of figures, or a graph by phase with the costliest functions.
local commands = require "tools.commands"
local native = require "tools.native"
local playback = require "tools.playback"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"
local widgets = require "tools.widgets"

local profiler = { is_open = false, shows_stats = false }

local FRAMES, AVERAGE_SECONDS, COST_SECONDS, FUNCTIONS, GRAPH_HEIGHT = 128, 0.5, 2, 6, 56
local COSTS_TOP = GRAPH_HEIGHT + 16 + 5 * theme.line
local PHASES = {
  { name = "script", tint = theme.blue, tip = "Timers, tasks, and the update functions" },
  { name = "physics", tint = theme.green, tip = "Moving the bodies" },
  {
    name = "touches",
    tint = theme.teal,
    tip = "The hit and leave functions; `ignores` spares needless ones",
  },
  { name = "draw", tint = theme.violet, tip = "The draw functions" },
  { name = "history", tint = theme.red, tip = "Keeping the past, for rewinding" },
  { name = "render", tint = theme.amber, tip = "Turning the picture into pixels" },
}

local scroll = { offset = 0 }
local frames, newest = {}, 0 -- a ring
local sums, count, average = {}, 0, {}
local costs, cost_ticks, cost_since = {}, 0, 0
local cost_rows = 1 -- it only grows, so that the panel keeps still

local function add_to_average(frame)
  for name, value in pairs(frame) do
    sums[name] = (sums[name] or 0) + value
  end
  count = count + 1
  if average.work and sums.frame < AVERAGE_SECONDS then return end
  average = { work = 0 }
  for name, sum in pairs(sums) do
    average[name] = sum / count
  end
  for _, phase in ipairs(PHASES) do
    average.work = average.work + average[phase.name]
  end
  sums, count = {}, 0
end

local function restart_costs()
  native.profile(profiler.is_open)
  cost_ticks, cost_since = 0, ui.time
end

-- Seeks and ghosts run the scene's code too, so only plain play is counted.
local function gather_costs(frame)
  if status.is_working then return restart_costs() end
  cost_ticks = cost_ticks + frame.ticks
  if cost_ticks == 0 or ui.time - cost_since < (#costs > 0 and COST_SECONDS or AVERAGE_SECONDS) then
    return
  end
  costs = native.costs()
  for _, cost in ipairs(costs) do
    cost.seconds = cost.seconds / cost_ticks
  end
  cost_rows = ui.clamp(#costs, cost_rows, FUNCTIONS)
  restart_costs()
end

function profiler.update()
  if not profiler.is_open and not profiler.shows_stats then
    average.work = nil
    return
  end
  -- A pause keeps the graph still, so that a spike can be read.
  if profiler.is_open and #frames > 0 and not playback.is_running() then return restart_costs() end
  local frame = native.measurements()
  newest = newest % FRAMES + 1
  frames[newest] = frame
  add_to_average(frame)
  if profiler.is_open then gather_costs(frame) end
end

local function milliseconds(seconds) return ("%.2f ms"):format(seconds * 1e3) end

local function rate() return ("%.0f fps"):format(average.frame > 0 and 1 / average.frame or 0) end

local function work() return ("%.1f ms busy"):format(average.work * 1e3) end

local function bodies() return text.count(frames[newest].bodies, "body", "bodies") end

local function draw_graph(x, y, w)
  local top = 1 / 480
  for _, frame in ipairs(frames) do
    local total = 0
    for _, phase in ipairs(PHASES) do
      total = total + frame[phase.name]
    end
    while top < total and top < 1 / 16 do
      top = top * 2
    end
  end
  native.rect(x, y, w, GRAPH_HEIGHT, theme.well, 4)
  local bar = (w - 4) / FRAMES
  for age = 0, #frames - 1 do
    local frame, floor = frames[(newest - 1 - age) % FRAMES + 1], y + GRAPH_HEIGHT
    for _, phase in ipairs(PHASES) do
      local h = math.min(floor - y, frame[phase.name] / top * GRAPH_HEIGHT)
      floor = floor - h
      native.rect(x + w - 2 - (age + 1) * bar, floor, bar, h, phase.tint)
    end
  end
  local label = ("%.0f ms"):format(top * 1e3)
  native.rect(x + 2, y + 2, native.measure(label, theme.small) + 8, 15, theme.panel, 3)
  native.text(label, theme.small, x + 6, y + 9.5, theme.dim)
end

local function draw_phases(x, y, w)
  local column = (w - 12) / 2
  for i, phase in ipairs(PHASES) do
    local left, middle = x + (i - 1) // 3 * (column + 12), y + ((i - 1) % 3 + 0.5) * theme.line
    ui.region { x = left, y = middle - 9, w = column, h = theme.line, tip = phase.tip }
    native.rect(left, middle - 4, 8, 8, phase.tint, 2)
    native.text(phase.name, theme.small, left + 13, middle, theme.dim)
    native.text(milliseconds(average[phase.name]), theme.small, left + column, middle, theme.text, 1)
  end
  local frame, middle = frames[newest], y + 3.5 * theme.line + 4
  native.text(bodies(), theme.small, x, middle, theme.text)
  local memory = ("%s in the scene, %s of history"):format(
    text.bytes(frame.memory),
    text.bytes(frame.history_memory)
  )
  widgets.label(memory, theme.small, x, middle + theme.line, w, theme.dim)
end

local function draw_costs(x, y, w)
  native.text("LUA, EACH TICK", theme.small, x, y + 20, theme.faint)
  local why = playback.is_running() and "Too quick to measure so far" or "Measured while the game plays"
  if #costs == 0 then native.text(why, theme.small, x, y + 39, theme.dim) end
  for i = 1, math.min(#costs, FUNCTIONS) do
    local cost, top = costs[i], y + 30 + (i - 1) * theme.line
    local share = cost.seconds / math.max(costs[1].seconds, 1e-9)
    local place = cost.file .. ":" .. cost.line
    ui.region { x = x, y = top, w = w, h = theme.line, tip = place }
    native.rect(x - 3, top + 1, (w + 6) * share, theme.line - 2, theme.fade(theme.blue, 0.16), 3)
    local time = milliseconds(cost.seconds)
    local room = w - widgets.label(time, theme.small, x + w, top + 9, w, theme.text, 1) - 8
    local name = cost.name:match("^function '(.*)'$") or cost.name
    local used = widgets.label(name, theme.small, x, top + 9, room, theme.text) + 8
    if room - used > 30 then widgets.label(place, theme.small, x + used, top + 9, room - used, theme.dim) end
  end
end

local function content_height() return COSTS_TOP + 36 + cost_rows * theme.line end

local function toggle()
  profiler.is_open = not profiler.is_open
  frames, newest, costs = {}, 0, {}
  restart_costs()
end

---@return number? height That it would like, if it is open.
function profiler.height() return profiler.is_open and theme.title + 4 + content_height() or nil end

---@param box tools.Box
function profiler.draw(box)
  local inside = widgets.panel(box, "Profiler", { widgets.closer(toggle) })
  native.text(
    rate() .. "  ·  " .. work(),
    theme.small,
    box.x + box.w - 36,
    box.y + theme.title / 2 + 1,
    theme.dim,
    1
  )
  local x, w = box.x + theme.padding, box.w - 2 * theme.padding - 2
  widgets.scrolled(scroll, inside, content_height(), function(top)
    draw_graph(x, top + 8, w)
    draw_phases(x, top + GRAPH_HEIGHT + 14, w)
    draw_costs(x, top + COSTS_TOP, w)
  end)
end

---@param area tools.Box
function profiler.draw_stats(area)
  if not profiler.shows_stats or profiler.is_open then return end
  local line = ("%s  ·  %.1f ms a frame, %s  ·  %s"):format(rate(), average.frame * 1e3, work(), bodies())
  local w = math.ceil(native.measure(line, theme.font) / 20) * 20 + 20
  local strip = widgets.carve(area, "top", 26)
  local x = strip.x + strip.w - w
  native.rect(x, strip.y, w, 26, theme.panel, theme.radius)
  native.text(line, theme.font, x + w / 2, strip.y + 13, theme.text, 0.5)
end

commands.add {
  {
    name = "stats",
    label = "Figures",
    about = "Frame time and body count",
    key = "f3",
    run = function() profiler.shows_stats = not profiler.shows_stats end,
  },
  {
    name = "profiler",
    label = "Profiler",
    about = "Profiler: where the time goes",
    key = "shift+f3",
    run = toggle,
    is_on = function() return profiler.is_open end,
  },
}

return profiler
