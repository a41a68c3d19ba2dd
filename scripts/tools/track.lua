-- The bar that is dragged to move through history. It shows a window of it, which the wheel zooms
-- and a thin strip below places within the whole.
local native = require "tools.native"
local playback = require "tools.playback"
local status = require "tools.status"
local text = require "tools.text"
local theme = require "tools.theme"
local ui = require "tools.ui"

local track = {}

local LEAST_SECONDS, CATCH_UP_SECONDS, EDGE_SPEED = 2, 0.008, 0.0004

-- MarkFlag in engine/timeline/timeline.h, with the later drawn over the earlier.
track.MARKS = {
  { flag = 1, name = "input", tint = theme.dim, height = 5 },
  { flag = 4, name = "edit", tint = theme.violet, height = 12 },
  { flag = 2, name = "reload", tint = theme.green, height = 16 },
  { flag = 8, name = "restart", tint = theme.blue, height = 16 },
  { flag = 16, name = "error", tint = theme.red, height = 16 },
}

local window_seconds = 20
local view = { first = 0, length = 1, x = 0, w = 1 }
local dragging -- called each frame with the tick under the pointer
local marking -- a span that is being dragged out

local function x_of(tick) return view.x + ui.clamp((tick - view.first) / view.length, 0, 1) * view.w end

-- Beyond either end, the window scrolls.
local function tick_at(x)
  local inside = ui.clamp(x, view.x, view.x + view.w)
  local share = (inside - view.x) / view.w + (x - inside) * EDGE_SPEED
  return ui.clamp(math.floor(view.first + share * view.length + 0.5), status.first_tick, status.input_end)
end

local function keep_in_view(tick) view.first = ui.clamp(view.first, tick - view.length, tick) end

local function place_view(box)
  local whole = math.max(status.input_end - status.first_tick, LEAST_SECONDS * status.tick_rate)
  view.x, view.w = box.x, box.w
  view.length = math.min(whole, math.floor(window_seconds * status.tick_rate))
  keep_in_view(marking and tick_at(ui.x) or status.tick)
  view.first = ui.clamp(view.first, status.first_tick, status.input_end - view.length)
end

local function zoom(notches)
  local seconds = view.length / status.tick_rate
  local share = (status.tick - view.first) / view.length
  local longest = math.max(20, (status.input_end - status.first_tick) / status.tick_rate)
  window_seconds = ui.clamp(seconds * 0.7 ^ notches, LEAST_SECONDS, longest)
  view.first = math.floor(status.tick - share * window_seconds * status.tick_rate)
end

local function scrub(tick)
  if tick ~= status.tick or playback.is_running() then playback.go_to(tick, CATCH_UP_SECONDS) end
end

local function mark_from(anchor)
  return function(tick) marking = { first = math.min(anchor, tick), last = math.max(anchor, tick) } end
end

local function drag_region(region, choose)
  local tick_of = region.tick_at or tick_at
  function region.press(event)
    local act = choose(event)
    dragging = function() act(tick_of(ui.x)) end
    dragging()
  end
  function region.release()
    dragging()
    if marking and marking.last > marking.first then playback.loop(marking) end
    dragging, marking = nil, nil
  end
  region.wheel = zoom
  return ui.region(region)
end

local function draw_marks(bottom)
  local columns = math.max(1, view.w // 2 | 0)
  for column, flags in pairs(native.marks(view.first, view.first + view.length, columns)) do
    for _, mark in ipairs(track.MARKS) do
      local x = view.x + column / columns * view.w
      if flags & mark.flag ~= 0 then native.rect(x - 1, bottom - mark.height, 2, mark.height, mark.tint) end
    end
  end
end

local function draw_span(span, y, h)
  native.rect(x_of(span.first), y, x_of(span.last) - x_of(span.first), h, theme.fade(theme.amber, 0.25))
  for tick, other in pairs { [span.first] = span.last, [span.last] = span.first } do
    if tick >= view.first and tick <= view.first + view.length then
      local x = x_of(tick)
      local handle =
        { x = x - 5, y = y - 3, w = 10, h = h + 6, cursor = "resize", tip = "Move the loop's end" }
      drag_region(handle, function() return mark_from(other) end)
      native.rect(x - 2, y - 2, 4, h + 4, theme.amber, 2)
    end
  end
end

local function draw_overview(y)
  local first, whole = status.first_tick, status.input_end - status.first_tick
  if whole <= view.length then return end
  local strip = { x = view.x, y = y - 1, w = view.w, h = 8, tip = "All of history" }
  function strip.tick_at(x) return first + math.floor(ui.clamp((x - view.x) / view.w, 0, 1) * whole) end
  local is_hovered = drag_region(strip, function() return scrub end)
  local w = math.max(6, view.length / whole * view.w)
  local x = view.x + (view.first - first) / (whole - view.length) * (view.w - w)
  native.rect(view.x, y + 1, view.w, 3, theme.raised, 1.5)
  native.rect(x, y + 1, w, 3, is_hovered and theme.blue or theme.faint, 1.5)
end

local function describe_pointer()
  local tick, names = tick_at(ui.x), {}
  local reach = math.max(1, math.floor(3 * view.length / view.w))
  local near = native.marks(tick - reach, tick + reach, 0)[0] or 0
  for _, mark in ipairs(track.MARKS) do
    if near & mark.flag ~= 0 then names[#names + 1] = mark.name end
  end
  local remark = #names > 0 and table.concat(names, ", ") or "Shift-drag marks a loop, the wheel zooms"
  return text.time(tick, status.tick_rate) .. "   " .. remark
end

function track.update()
  if dragging then dragging() end
end

---@param box tools.Box
function track.draw(box)
  place_view(box)
  local y, h = box.y, 16
  local bar = { x = box.x - 6, y = y - 4, w = box.w + 12, h = h + 6 }
  bar.tip = ui.is_over(bar.x, bar.y, bar.w, bar.h) and describe_pointer() or nil
  drag_region(bar, function(event) return event.shift and mark_from(tick_at(event.x)) or scrub end)
  native.rect(box.x, y, box.w, h, theme.well, 3)
  native.rect(box.x, y, x_of(status.input_end) - box.x, h, theme.hover, 3)
  native.rect(box.x, y, x_of(status.tick) - box.x, h, theme.fade(theme.blue, 0.22), 3)
  draw_marks(y + h)
  draw_overview(y + h + 3)
  if marking or playback.span then draw_span(marking or playback.span, y, h) end
  native.rect(x_of(status.tick) - 1, y - 3, 2, h + 5, theme.text, 1)
  native.circle(x_of(status.tick), y - 2, 3.5, theme.text)
end

return track
