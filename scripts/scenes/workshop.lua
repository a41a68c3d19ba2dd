-- Draw shapes, pin them together, give them motors, and pour circles over what you have made.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Workshop",
  id = "workshop",
  background = "#12203f",
  touch = { pause = true, { "space", label = "freeze" }, { "tool", side = "left" } },
}
world.gravity = vec(0, tweak(900, 0, 2500))

local FLOOR, BAR, BUTTON, MOST_DROPS, MOST_POINTS = 660, 76, 124, 1200, 150
local LARGEST_WHEEL = 200
local MOTOR_SPEED = tweak(2.5, 0.5, 10)
local WIRE = tweak(6, 2, 14)
local GOLD, GREY, IVORY = "#ffd166", "#8b94b3", "#fff1e0"

local Part = kind { bounce = 0.1, friction = 0.7 }
local Drop = kind { radius = 5, bounce = 0.2, friction = 0.05, visible = false }

local TOOLS = {
  { name = "Draw", help = "Draw a loop for a solid shape, or any other line for a wire" },
  { name = "Box", help = "Drag from one corner to the other" },
  { name = "Wheel", help = "Drag from the middle to the rim" },
  { name = "Move", help = "Drag a shape, or throw it" },
  { name = "Pin", help = "Click a shape to pin it up, or where two overlap to hinge them" },
  { name = "Motor", help = "As a pin, but it turns. Click a motor to reverse it" },
  { name = "Pour", help = "Hold to pour. The right button always does" },
  { name = "Erase", help = "Click a pin, or rub out shapes and circles" },
}

local tool, stroke, pins = TOOLS[1], nil, {}

local function pin_at(pos)
  for _, pin in ipairs(pins) do
    if pin.alive and pin.at:distance(pos) < 12 then return pin end
  end
end

-- Hinges the top two shapes at a point to each other, or the only one to the world.
local function add_pin(pos, has_motor)
  local pin, parts = pin_at(pos), world.within(pos, 2, Part)
  if not pin and #parts == 0 then return end
  if not pin then
    pin = world.hinge { a = parts[#parts - 1] or pos, b = parts[#parts], at = pos, torque = 3e9 }
    pins[#pins + 1] = pin
  end
  pin.motor = has_motor and -(pin.motor or -MOTOR_SPEED) or nil
  pin.color = has_motor and GOLD or IVORY
  return pin
end

local function wire(points)
  local links = {}
  for i = 2, #points do
    local along = points[i] - points[i - 1]
    links[i - 1] = { geom.capsule(along:length(), WIRE), pos = points[i] - along / 2, angle = along:angle() }
  end
  return geom.compound(links)
end

-- The shape of a stroke and its place, or nothing if it is too small.
local function shape_of(points)
  local start, span = points[1], input.mouse - points[1]
  if tool.name == "Wheel" then
    return span:length() > 8 and geom.circle(math.min(span:length(), LARGEST_WHEEL)), start
  end
  if tool.name == "Box" then
    local width, height = math.max(12, math.abs(span.x)), math.max(12, math.abs(span.y))
    return span:length() > 12 and geom.box(width, height, { radius = 3 }), start + span / 2
  end
  if #points < 2 then return end

  local outline = {}
  for i, point in ipairs(points) do
    outline[i] = point - start
  end
  -- A loop may overshoot its start a little. One that crosses itself elsewhere stays a wire.
  for last = #outline, math.max(6, #outline - 6), -1 do
    if outline[last]:length() < 36 then
      local is_polygon, shape = pcall(geom.polygon, { table.unpack(outline, 1, last) })
      if is_polygon and shape.area > 600 then return shape, start end
    end
  end
  return wire(outline), start
end

local function pour(pos)
  Drop { pos = random.in_circle(pos, 14), vy = 200 }
  if world.count(Drop) > MOST_DROPS then world.bodies(Drop)[1]:remove() end
end

function scene.layout()
  world.box { -100, FLOOR, 1480, 100, color = "#0b1329", friction = 0.8 }
  world.bounds(0, -1000, scene.width, 1000 + FLOOR + 50)
end

-- Something to start from: a mill, a chute and a cup.
function scene.init()
  local blade = geom.box(190, 16, { radius = 8 })
  Part { shape = geom.compound { blade, { blade, angle = math.pi / 2 } }, x = 330, y = 290 }
  add_pin(vec(330, 290), true)
  local chute = Part { shape = geom.box(460, 18, { radius = 3 }), x = 500, y = 470, angle = 0.2 }
  add_pin(chute:to_world(-200, 0))
  add_pin(chute:to_world(200, 0))
  local cup = geom.polygon { -80, -110, -66, -110, -48, -14, 48, -14, 66, -110, 80, -110, 60, 0, -60, 0 }
  Part { shape = cup, x = 830, y = FLOOR }
  timer.task(function()
    for _ = 1, 200 do
      pour(vec(370, 130))
      timer.wait(0.03)
    end
  end)
end

local function button_x(i) return 640 + (i - 1 - #TOOLS / 2) * BUTTON end

local function choose_tool()
  local before = input.pressed("tool") and tool
  for i, each in ipairs(TOOLS) do
    local is_under_mouse = input.mouse.y < BAR and (input.mouse.x - button_x(i)) // BUTTON == 0
    local is_next = before == TOOLS[(i - 2) % #TOOLS + 1]
    if is_next or input.pressed(tostring(i)) or is_under_mouse and input.pressed("mouse1") then
      tool, stroke = each, nil
      for _, part in ipairs(world.bodies(Part)) do
        part.draggable = tool.name == "Move"
      end
    end
  end
end

local function use_tool(mouse)
  local is_click, name = input.pressed("mouse1"), tool.name
  if is_click and (name == "Draw" or name == "Box" or name == "Wheel") then stroke = { mouse } end
  if is_click and (name == "Pin" or name == "Motor") and add_pin(mouse, name == "Motor") then
    audio.play("click")
  end
  -- While time stands still, dragging moves nothing by itself.
  local held = world.time_scale == 0 and not is_click and world.dragged
  if held then held.pos = held.pos + input.mouse_delta end
  if name == "Pour" then pour(mouse) end
  if name == "Erase" and pin_at(mouse) and is_click then
    pin_at(mouse):remove()
  elseif name == "Erase" and (is_click or input.mouse_delta:length() > 3) then
    for _, body in ipairs(world.within(mouse, 14)) do
      body:remove()
    end
  end
end

function scene.update()
  if world.paused then return end
  if input.pressed("r") then scene.restart() end
  if input.pressed("space") then world.time_scale = 1 - world.time_scale end
  choose_tool()

  local mouse = input.mouse
  if input.down("mouse2") then pour(mouse) end
  if (input.down("mouse1") or input.pressed("mouse1")) and mouse.y > BAR then use_tool(mouse) end
  if not stroke then return end

  if #stroke < MOST_POINTS and mouse:distance(stroke[#stroke]) > 14 then stroke[#stroke + 1] = mouse end
  if not input.down("mouse1") then
    local shape, pos = shape_of(stroke)
    if shape then
      Part { shape = shape, pos = pos }
      audio.play("pop", { volume = 0.4 })
    end
    stroke = nil
  end
end

-- Each drop is a soft blob. Where they add up to enough, the layer's shader makes water of them.
local function draw_drops()
  draw.blend("add")
  for _, drop in ipairs(world.bodies(Drop)) do
    draw.glow(drop.x, drop.y, 14, "#ffffff80")
  end
end

function scene.backdrop()
  for i = 0, 1280, 40 do
    draw.line(i, 0, i, 720, "#ffffff09", 1)
    draw.line(0, i + 20, 1280, i + 20, "#ffffff09", 1)
  end
  draw.layer({ shader = "workshop/water.glsl" }, draw_drops)
end

function scene.draw()
  for _, pin in ipairs(pins) do
    if pin.alive and pin.motor then
      for half = 0, 1 do
        draw.arc(pin.at, 13, pin.b.angle + half * math.pi, pin.b.angle + half * math.pi + 2, IVORY, 3)
      end
    end
  end
  if tool.name == "Erase" then draw.ring(input.mouse, 14, "#ff7a70") end
  if not stroke then return end
  local shape, pos = shape_of(stroke)
  if shape then draw.shape(shape, "#fff1e090", { pos = pos }) end
end

function scene.hud()
  for i, each in ipairs(TOOLS) do
    local x, is_chosen = button_x(i), each == tool
    draw.rect(x + 4, 30, BUTTON - 8, 40, is_chosen and GOLD or "#1f3260", { radius = 10 })
    draw.text(i, x + 18, 42, { size = 14, color = is_chosen and "#7d4c2f" or GREY })
    draw.text(each.name, x + 42, 39, { size = 18, color = is_chosen and "#12203f" or IVORY })
  end
  draw.text(tool.help, 640, 80, { size = input.touch_screen and 28 or 15, color = GREY, align = "center" })
  local is_frozen = world.time_scale == 0
  if is_frozen then draw.rect(0, 0, 1280, 720, "#5cc8ff", { outline = 3 }) end
  local help = ("Space: %s   ·   Right button: pour   ·   Esc: pause"):format(
    is_frozen and "let it go" or "freeze, to build"
  )
  if not input.touch_screen then
    draw.text(help, 640, 688, { size = 15, color = is_frozen and "#5cc8ff" or GREY, align = "center" })
  end
  if ui.pause { "Restart" } == "Restart" then scene.restart() end
end
