-- The pointer and the keyboard focus.
--
-- Tools are drawn afresh each frame, and declare regions as they go. Events are answered at once,
-- by the regions of the frame that the user is looking at.
local native = require "tools.native"
local theme = require "tools.theme"

---@class tools.Box
---@field x number
---@field y number
---@field w number
---@field h number

---@class tools.Region: tools.Box
---A see-through region returns whether it takes the press, or a region to drag.
---@field press? fun(event: tools.Event): boolean|tools.Region?
---@field drag? fun(x: number, y: number)
---@field release? fun()
---@field click? fun()
---@field wheel? fun(notches: number)
---@field tip? string
---@field keys? string Shown with the tip.
---@field cursor? string
---@field is_see_through? boolean The game gets what it declines.
---@field field? tools.Field Keeps the focus when this is pressed.

---@class tools.Event
---@field type "down"|"up"|"text"|"move"|"wheel"|"out"
---@field key string
---@field text string
---@field x number
---@field y number For the wheel, notches.
---@field repeated boolean
---@field shift boolean
---@field ctrl boolean

local TIP_DELAY = 0.4

local ui = {
  width = 0,
  height = 0,
  time = 0,
  x = -1,
  y = -1,
  moved_at = 0,
  ---On any tool.
  ---@type tools.Event?
  last_press = nil,
  ---@type tools.Field?
  focus = nil,
}

local regions, clip = {}, nil
local hot, grabbed, grabbed_by
local game_buttons = {}

local function is_under_pointer(box)
  return ui.x >= box.x and ui.x < box.x + box.w and ui.y >= box.y and ui.y < box.y + box.h
end

local function topmost(needing)
  for i = #regions, 1, -1 do
    local region = regions[i]
    if is_under_pointer(region) and (not needing or region[needing]) then return region end
  end
end

local function is_solid(region) return region ~= nil and not region.is_see_through end

local function cut(box, limit)
  local x, y = math.max(box.x, limit.x), math.max(box.y, limit.y)
  box.w = math.max(0, math.min(box.x + box.w, limit.x + limit.w) - x)
  box.h = math.max(0, math.min(box.y + box.h, limit.y + limit.h) - y)
  box.x, box.y = x, y
end

---@return number
function ui.clamp(value, low, high) return math.max(low, math.min(high, value)) end

---Declares a region, over those before it.
---@param region tools.Region
---@return boolean is_hovered
function ui.region(region)
  if clip then cut(region, clip) end
  regions[#regions + 1] = region
  return hot ~= nil and hot.x == region.x and hot.y == region.y and hot.w == region.w and hot.h == region.h
end

---Whether the pointer is in a box, whatever is over it.
---@return boolean
function ui.is_over(x, y, w, h)
  local box = { x = x, y = y, w = w, h = h }
  if clip then cut(box, clip) end
  return not grabbed and is_under_pointer(box)
end

---Limits drawing and regions to a box, or lifts the limit.
---@param box? tools.Box
function ui.clip(box)
  clip = box
  if box then
    native.clip(box.x, box.y, box.w, box.h)
  else
    native.clip()
  end
end

---Draws within a box, and within the present clip too.
---@param box tools.Box
---@param paint fun()
function ui.clipped(box, paint)
  local outer, inner = clip, { x = box.x, y = box.y, w = box.w, h = box.h }
  if outer then cut(inner, outer) end
  ui.clip(inner)
  paint()
  ui.clip(outer)
end

---@param field? tools.Field
function ui.set_focus(field)
  local old = ui.focus
  ui.focus = field
  if old and old ~= field and old.blur then old.blur() end
end

local function press(event)
  if grabbed then return true end
  local region = topmost()
  if not region or region.field ~= ui.focus then ui.set_focus(nil) end
  if not is_solid(region) then
    local is_taken = region and region.press(event)
    game_buttons[event.key] = not is_taken or nil
    if type(is_taken) ~= "table" then return is_taken end
    grabbed, grabbed_by = is_taken, event.key
    return true
  end
  grabbed, grabbed_by = region, event.key
  ui.last_press = event
  if event.key == "mouse1" and region.press then region.press(event) end
  return true
end

local function release(event)
  game_buttons[event.key] = nil
  if not grabbed or event.key ~= grabbed_by then return end
  local region = grabbed
  grabbed = nil
  if event.key ~= "mouse1" then return end
  if region.release then region.release() end
  if region.click and is_under_pointer(region) then region.click() end
end

---@param event tools.Event Of the pointer.
---@return boolean? is_taken
function ui.pointer_event(event)
  if event.type == "wheel" then
    local region = topmost("wheel")
    if region then region.wheel(event.y) end
    return is_solid(topmost())
  end
  ui.x, ui.y = event.x, event.y
  if event.type == "down" then return press(event) end
  if event.type == "up" then return release(event) end
  ui.moved_at = ui.time
  if grabbed and grabbed.drag and grabbed_by == "mouse1" then grabbed.drag(ui.x, ui.y) end
  return grabbed ~= nil or (is_solid(topmost()) and not next(game_buttons))
end

---The pointer has left the window, so it is over nothing. A drag goes on following it.
function ui.forget_pointer()
  if grabbed then return end
  ui.x, ui.y = -1, -1
end

function ui.begin_frame(width, height, seconds)
  ui.width, ui.height, ui.time = width, height, ui.time + seconds
  hot = grabbed or not next(game_buttons) and topmost() or nil
  if #regions > 0 then regions = {} end
  clip = nil
end

local function draw_tip(region)
  local keys = region.keys and "   " .. region.keys or ""
  local w = native.measure(region.tip .. keys, theme.font) + 16
  local x = ui.clamp(ui.x - w / 2, 4, ui.width - w - 4)
  local y = region.y + region.h + 6
  if y + 28 > ui.height then y = region.y - 30 end
  native.rect(x, y, w, 24, theme.popup, 5)
  native.rect(x, y, w, 24, theme.border, 5, 1)
  native.text(region.tip, theme.font, x + 8, y + 12, theme.text)
  native.text(keys, theme.font, x + w - 8, y + 12, theme.amber, 1)
end

function ui.end_frame()
  if not hot or hot.is_see_through then return end
  native.set_cursor(hot.cursor or (hot.click or hot.press) and "hand" or "arrow")
  if hot.tip and not grabbed and ui.time - ui.moved_at > TIP_DELAY then draw_tip(hot) end
end

return ui
