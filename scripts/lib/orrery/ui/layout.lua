-- Places an outermost container and all that it holds, draws them, and tells the focus where they lie.
local focus = require "orrery.ui.focus"
local look = require "orrery.ui.look"

local DESIGN_HEIGHT = 720
local SMALLEST_SCALE = 0.45 -- Text in a low-resolution scene is still 10 pixels high.
local SQUEEZE = 0.7 -- What is too tall shrinks to this, and then scrolls.
local Z = 1e6

local layout = {
  ---@type table<string, number> How far each container that is too tall is scrolled.
  scrolls = {},
  ---@type table<string, number> What each was scaled by.
  scales = {},
}

---@param node UiNode
---@return number
local function padding(node) return node.sort == "panel" and node.style.padding or 0 end

-- The least width that cuts nothing off. The cells of a row are all as wide.
---@param node UiNode
---@return number
local function least_width(node)
  if not node.children then return look.width(node) end
  local widest, count = 0, #node.children
  for _, child in ipairs(node.children) do
    widest = math.max(widest, least_width(child))
  end
  if node.sort == "row" and count > 1 then widest = widest * count + node.style.gap * (count - 1) end
  return math.max(widest + 2 * padding(node), node.options.width or 0)
end

---@param node UiNode
---@param x number
---@param y number
---@param width number
local function place(node, x, y, width)
  node.x, node.y, node.width = x, y, width
  if not node.children then
    node.height = look.height(node)
    return
  end

  local gap, margin, count = node.style.gap, padding(node), #node.children
  local bottom = y + margin
  for i, child in ipairs(node.children) do
    if node.sort == "row" then
      local cell = (width + gap) / count
      place(child, x + (i - 1) * cell, y, cell - gap)
    else
      place(child, x + margin, bottom + (i > 1 and gap or 0), width - 2 * margin)
    end
    bottom = math.max(bottom, child.y + child.height)
  end
  node.height = bottom + margin - y

  for _, child in ipairs(node.sort == "row" and node.children or {}) do
    if not child.children then child.y = y + (node.height - child.height) / 2 end
  end
end

---@param node UiNode
---@param list UiNode[]
---@return UiNode[] list Each container comes before what it holds.
local function flatten(node, list)
  list[#list + 1] = node
  for _, child in ipairs(node.children or {}) do
    flatten(child, list)
  end
  return list
end

-- It grows with the screen, and until a finger can hit it, but no further than fits.
---@param root UiNode
---@return number
local function scale_of(root)
  local style, room = root.style, vec(scene.width, scene.height) * 0.98
  local plain = style.scale or math.max(math.min(scene.width, scene.height) / DESIGN_HEIGHT, SMALLEST_SCALE)
  local wanted = math.max(plain, input.finger_size / style.height)
  local fitted = math.clamp(room.y / math.max(root.height, 1), SQUEEZE * wanted, wanted)
  return math.min(fitted, room.x / math.max(root.width, 1))
end

-- It follows the wheel, a drag, and the focus.
---@param id string
---@param nodes UiNode[]
---@param scale number
---@return number
local function scroll_of(id, nodes, scale)
  local scroll, area, root = focus.areas[id] and layout.scrolls[id] or 0, focus.areas[id], nodes[1]
  if area and focus.points_at(area) then
    scroll = scroll - input.wheel * root.style.height * scale
    if focus.is_scrolling then scroll = scroll - input.mouse_delta.y end
  end
  for _, node in ipairs(focus.has_moved and nodes or {}) do
    if node.id and node.id == focus.id then
      local margin = math.min(2 * node.height * scale, (scene.height - node.height * scale) / 2)
      scroll = math.max((node.y + node.height) * scale + margin - scene.height, scroll)
      scroll = math.min(node.y * scale - margin, scroll)
    end
  end
  layout.scrolls[id] = math.clamp(scroll, 0, root.height * scale - scene.height)
  return layout.scrolls[id]
end

---@param root UiNode
---@param id string
function layout.show(root, id)
  local options, style = root.options, root.style
  local usual = root.children and style.width + 2 * padding(root) or root.sort == "label" and style.width
  place(root, 0, 0, math.max(least_width(root), options.width or usual or 0))
  local nodes, scale, targets = flatten(root, {}), scale_of(root), {}
  for _, node in ipairs(nodes) do
    if node.id then
      local takes_focus = options.focus ~= false
      targets[#targets + 1] = {
        id = node.id,
        root = id,
        sort = node.sort,
        label = node.label,
        takes_focus = takes_focus,
        node = node,
      }
    end
  end
  focus.show(id, targets, options.modal)

  -- Growing for a finger must not push it off the screen.
  local size, pivot = vec(root.width, root.height) * scale, options.pivot or vec(0.5, 0.5)
  local corner = (options.pos or scene.center) - vec(size.x * pivot.x, size.y * pivot.y)
  local overflows = size.y > scene.height
  if input.touch_screen then
    local x, y = math.min(corner.x, scene.width - size.x), math.min(corner.y, scene.height - size.y)
    corner = vec(math.max(x, 0), math.max(y, 0))
  end
  if overflows then corner = vec(corner.x, -scroll_of(id, nodes, scale)) end

  layout.scales[id] = scale
  focus.new_areas[id] = { low = corner, high = corner + size, overflows = overflows }
  for _, target in ipairs(targets) do
    local node = target.node
    target.low = corner + vec(node.x, node.y) * scale
    target.high, target.node = target.low + vec(node.width, node.height) * scale, nil
  end

  draw.push()
  draw.plane("hud")
  draw.origin()
  draw.z(Z)
  if options.modal then draw.rect(0, 0, scene.width, scene.height, style.dim) end
  draw.translate(corner)
  draw.scale(scale)
  for _, node in ipairs(nodes) do
    look.draw(node, node.id ~= nil and node.id == focus.id, node.id ~= nil and node.id == focus.held)
  end
  if overflows then look.scroll_bar(root, -corner.y / scale, scene.height / scale) end
  draw.pop()
end

return layout
