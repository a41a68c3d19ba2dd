-- Numbers of the scene, drawn against time: those chosen in the inspector, and those that it watches.
local native = require "tools.native"
local pace = require "tools.pace"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local widgets = require "tools.widgets"

local plots = {}

local LIMIT, SECONDS, KEPT_TICKS, HEIGHT = 6, 5, 3600, 74
local TINTS = { theme.blue, theme.green, theme.amber, theme.violet, theme.teal, theme.red }

local shown = {} -- each is a query for native.inspect too
local watched, dismissed = {}, {} -- a list of plots, and by id the revision in which one was closed
local scroll, sampled_tick = { offset = 0 }, nil
local start_revision = status.start_revision
local when_due = pace(0, 0.1)

---@return integer? index
function plots.find(path)
  for i, plot in ipairs(shown) do
    if plot.path == path then return i end
  end
end

function plots.toggle(path, label)
  local index = plots.find(path)
  if index or #shown == LIMIT then table.remove(shown, index or 1) end
  if not index then shown[#shown + 1] = { path = path, label = label, ticks = {}, values = {} } end
  sampled_tick = nil
end

local function record(plot, value)
  local slot = status.tick % KEPT_TICKS
  plot.now, plot.ticks[slot] = value, status.tick
  plot.values[slot] = value and math.abs(value) < 1e300 and value
end

local function follow_watches(watches)
  local old = {}
  for _, plot in ipairs(watched) do
    old[plot.id] = plot
  end

  watched = {}
  for _, watch in ipairs(watches) do
    if watch.value and dismissed[watch.id] ~= status.revision then
      watched[#watched + 1] = old[watch.id] or { id = watch.id, label = watch.name, ticks = {}, values = {} }
      record(watched[#watched], watch.value)
    end
  end
end

-- What was sampled before a rerun is no longer the game's past.
local function forget_replaced_history()
  if start_revision == status.start_revision then return end
  start_revision, watched = status.start_revision, {}
  for _, plot in ipairs(shown) do
    plot.ticks = {}
  end
end

local function sample()
  for i, answer in ipairs(native.inspect(shown)) do
    record(shown[i], answer and answer.type == "number" and answer.value)
  end
  sampled_tick = status.tick
end

---Takes the present values, unless that would slow the game.
function plots.update()
  forget_replaced_history()
  local watches = native.watches()
  if watches or #watched > 0 then follow_watches(watches or {}) end
  native.want_ticks(#shown + #watched > 0)
  if #shown > 0 and (sampled_tick ~= status.tick or status.mode == "paused") then when_due(sample) end
end

-- The margin has room for about seven characters, and loads and torques run to many millions.
local function axis_label(value)
  local label = text.number(value)
  return #label <= 7 and label or (("%.3g"):format(value):gsub("e%+?(%-?)0*", "e%1"))
end

local function draw_curve(plot, box, tint)
  local length = math.min(KEPT_TICKS, SECONDS * status.tick_rate)
  local first, points, low, high = status.tick - length + 1, {}, math.huge, -math.huge
  for tick = math.max(0, first), status.tick do
    local value = plot.ticks[tick % KEPT_TICKS] == tick and plot.values[tick % KEPT_TICKS]
    if value then
      points[#points + 1] = box.x + (tick - first) / (length - 1) * box.w
      points[#points + 1] = value
      low, high = math.min(low, value), math.max(high, value)
    end
  end
  if #points == 0 then return end
  local range = high + 0.0 - low
  local function y_of(value) return box.y + box.h * (range > 0 and (high + 0.0 - value) / range or 0.5) end
  for i = 2, #points, 2 do
    points[i] = y_of(points[i])
  end
  if low < 0 and high > 0 then native.rect(box.x, y_of(0), box.w, 1, theme.border) end
  native.shape(points, tint, 1.4)
  native.circle(points[#points - 1], points[#points], 2.5, tint)
  widgets.label(axis_label(high), theme.small, box.x + box.w + 8, box.y + 3, 52, theme.faint)
  widgets.label(axis_label(low), theme.small, box.x + box.w + 8, box.y + box.h - 3, 52, theme.faint)
end

-- A watch's plot comes back with the next edit.
local function remove_plot(plot)
  if plot.path then return plots.toggle(plot.path) end
  dismissed[plot.id] = status.revision
end

local function draw_plot(plot, x, y, w, tint)
  local function remove() remove_plot(plot) end
  widgets.button(
    { icon = "close", w = 20, h = 18, tip = "Remove this plot", click = remove },
    x + w - 18,
    y + 13
  )
  local now = plot.now and text.number(plot.now) or "–"
  local used = widgets.label(now, theme.mono, x + w - 24, y + 13, 100, tint, 1)
  widgets.label(plot.label, theme.mono, x, y + 13, w - used - 34, theme.text)
  native.rect(x, y + 24, w, HEIGHT - 26, theme.well, 4)
  draw_curve(plot, { x = x + 4, y = y + 29, w = w - 66, h = HEIGHT - 36 }, tint)
end

---@return number? height That it would like, if it is open.
function plots.height()
  local count = #watched + #shown
  return count > 0 and theme.title + 10 + count * HEIGHT or nil
end

---@param box tools.Box
function plots.draw(box)
  local all = table.move(shown, 1, #shown, #watched + 1, { table.unpack(watched) })
  local function close()
    for _, plot in ipairs(all) do
      remove_plot(plot)
    end
  end
  local inside =
    widgets.panel(box, ("Plots, of the last %d seconds"):format(SECONDS), { widgets.closer(close) })
  widgets.scrolled(scroll, inside, #all * HEIGHT + 6, function(top)
    for i, plot in ipairs(all) do
      local tint = TINTS[(i - 1) % #TINTS + 1]
      draw_plot(plot, box.x + theme.padding, top + (i - 1) * HEIGHT, box.w - 2 * theme.padding, tint)
    end
  end)
end

return plots
