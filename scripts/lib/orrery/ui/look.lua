-- How each sort of widget is measured and drawn. Sizes are the style's, before any scaling.

---@class UiNode A widget or a container, for one tick.
---@field sort string
---@field style UiStyle
---@field label string
---@field id? string Only a widget that can be used has one.
---@field children? UiNode[]
---@field options table
---@field value? any A toggle's state, a slider's share of its range, a field's text.
---@field shown? string A slider's value, as text.
---@field caret? integer The bytes before a field's caret.
---@field is_typed_in? boolean A field that shows its caret without having the focus.
---@field x number Set by the layout.
---@field y number
---@field width number
---@field height number

local look = {}

---@param style UiStyle
---@param tint Color?
---@param align string?
---@return TextOptions
local function lettering(style, tint, align)
  return { font = style.font, size = style.size, color = tint, align = align, valign = "middle" }
end

---@param node UiNode
---@param width number
---@return TextOptions
local function paragraph(node, width)
  local style, options = node.style, node.options
  return {
    font = style.font,
    size = options.size or style.size,
    color = options.color or style.text,
    align = options.align or "center",
    width = math.max(width, 1),
  }
end

---@param style UiStyle
---@return number
local function inset(style) return style.height * 0.3 end

-- The width that it needs to show its label whole.
---@param node UiNode
---@return number
function look.width(node)
  local style = node.style
  if node.sort == "label" then return 0 end
  local control = ({ button = 0, toggle = 1.3, slider = 4.6, field = 4 })[node.sort] * style.height
  return draw.measure(node.label, lettering(style)) + 2 * inset(style) + control
end

---@param node UiNode
---@return number
function look.height(node)
  if node.sort ~= "label" then return node.style.height end
  return (select(2, draw.measure(node.label, paragraph(node, node.width))))
end

-- The ends of a slider's track, as distances from the right edge of its widget.
---@param style UiStyle
---@return number left
---@return number right
function look.track(style) return 4.4 * style.height, 1.6 * style.height end

---@type table<string, fun(node: UiNode, style: UiStyle, right: number, middle: number, has_focus: boolean)>
local CONTROLS = {}

function CONTROLS.toggle(node, style, right, middle)
  local radius = style.height * 0.26
  local on, off = right - inset(style) - radius, right - inset(style) - 2.6 * radius
  draw.line(off, middle, on, middle, node.value and style.accent or style.track, 2 * radius)
  draw.circle(node.value and on or off, middle, 0.75 * radius, node.value and style.on_accent or style.muted)
end

function CONTROLS.slider(node, style, right, middle)
  local from, to = look.track(style)
  local knob, width = right - from + (from - to) * node.value, style.height * 0.12
  draw.line(right - from, middle, right - to, middle, style.track, width)
  draw.line(right - from, middle, knob, middle, style.accent, width)
  draw.circle(knob, middle, style.height * 0.19, style.text)

  local options = lettering(style, style.muted, "right")
  options.size = style.size * 0.75
  options.size = options.size * math.min(1, style.height / draw.measure(node.shown, options))
  draw.text(node.shown, right - inset(style), middle, options)
end

-- The part of a text that fits, with as much as can be of what lies before the caret.
---@param text string
---@param caret integer
---@param fits fun(part: string): boolean
---@return string before
---@return string after
local function visible_part(text, caret, fits)
  local first, last = caret + 1, caret
  while first > 1 and fits(text:sub(utf8.offset(text, -1, first), last)) do
    first = utf8.offset(text, -1, first)
  end
  while last < #text and fits(text:sub(first, utf8.offset(text, 2, last + 1) - 1)) do
    last = utf8.offset(text, 2, last + 1) - 1
  end
  return text:sub(first, caret), text:sub(caret + 1, last)
end

function CONTROLS.field(node, style, right, middle, has_focus)
  has_focus = has_focus or node.is_typed_in
  local options, margin = lettering(style, style.text), style.height * 0.12
  local left = node.x + (node.label == "" and margin or draw.measure(node.label, options) + 2 * inset(style))
  local width = right - margin - left
  draw.rect(
    left,
    node.y + margin,
    width,
    node.height - 2 * margin,
    style.track,
    { radius = style.radius / 2 }
  )

  local function fits(part) return draw.measure(part, options) < width - 3 * margin end
  local before, after = visible_part(node.value, has_focus and node.caret or 0, fits)
  left = left + 1.5 * margin
  draw.text(before .. after, left, middle, options)
  if node.value == "" and node.options.placeholder then
    draw.text(node.options.placeholder, left, middle, lettering(style, style.muted))
  end
  if has_focus and os.clock() % 1 < 0.6 then
    draw.rect(left + draw.measure(before, options), middle - style.size / 2, 2, style.size, style.accent)
  end
end

---@param node UiNode
---@param has_focus boolean
---@param is_held boolean
function look.draw(node, has_focus, is_held)
  local style, x, y, width, height = node.style, node.x, node.y, node.width, node.height
  if node.sort == "panel" then
    local radius = style.radius * 1.5
    draw.rect(x, y, width, height, style.panel, { radius = radius })
    draw.rect(x, y, width, height, style.border, { radius = radius, outline = 1.5 })
  elseif node.sort == "label" then
    local options = paragraph(node, width)
    local share = options.align == "center" and 0.5 or options.align == "right" and 1 or 0
    draw.text(node.label, x + width * share, y, options)
  elseif node.sort == "button" then
    local fill = has_focus and style.accent or style.widget --[[@as Color]]
    local ink = node.options.disabled and style.muted or has_focus and style.on_accent or style.text
    if is_held then fill = color.mix(fill, style.on_accent, 0.25) end
    draw.rect(
      x,
      y,
      width,
      height,
      node.options.disabled and color.fade(fill, 0.4) or fill,
      { radius = style.radius }
    )
    draw.text(node.label, x + width / 2, y + height / 2, lettering(style, ink, "center"))
  elseif CONTROLS[node.sort] then
    draw.rect(x, y, width, height, style.widget, { radius = style.radius })
    if has_focus then draw.rect(x, y, width, height, style.accent, { radius = style.radius, outline = 2 }) end
    local ink = node.options.disabled and style.muted or style.text
    draw.text(node.label, x + inset(style), y + height / 2, lettering(style, ink))
    CONTROLS[node.sort](node, style, x + width, y + height / 2, has_focus)
  end
end

-- Beside a container of which only a part is on the screen.
---@param root UiNode
---@param top number Where that part starts.
---@param height number
function look.scroll_bar(root, top, height)
  local style = root.style
  local x, width, length = root.width + style.gap, style.height / 7, height - 2 * style.gap
  local start = top + style.gap + length * top / root.height
  draw.line(x, top + style.gap, x, top + style.gap + length, style.track, width)
  draw.line(x, start, x, start + length * height / root.height, style.muted, width)
end

return look
