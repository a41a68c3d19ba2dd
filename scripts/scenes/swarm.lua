-- Tens of thousands of circles, all colliding. Stir them, and zoom in to see each bounce.
scene.config { api = 2, title = "Swarm", id = "swarm", background = "#070914" }
camera.controls = true

local SIZES = { 10000, 25000, 100000 }
local SPEED = tweak(12, 0, 100)
local REACH, STIR = tweak(110, 20, 300), tweak(900, 0, 4000)

-- A kind without callbacks costs no Lua time, however many bodies it has.
local Mote = kind { bounce = 1, friction = 0 }

function scene.init(count)
  count = count or SIZES[2]
  local width, height = scene.width, 672
  local columns = math.ceil(math.sqrt(count * width / height))
  local rows = math.ceil(count / columns)
  world.bounds(0, 0, width, height)
  for i = 0, count - 1 do
    local x, y = (i % columns + 0.5) / columns, (i // columns + 0.5) / rows
    -- Two whirlpools, which wind the stripes of color into each other.
    local across, down = 2 * math.pi * x, math.pi * y
    local flow = vec(math.sin(across) * math.cos(down), -math.cos(across) * math.sin(down)) * 80
    Mote {
      pos = vec(x * width, y * height),
      vel = flow + random.direction() * SPEED,
      radius = 0.32 * width / columns,
      color = color.hsv(0.48 + 0.65 * y, 0.68, 1),
    }
  end
end

function scene.update(dt)
  for i, count in ipairs(SIZES) do
    if input.pressed(tostring(i)) then scene.restart(count) end
  end
  if not input.down("mouse1") then return end
  for _, mote in ipairs(world.within(input.mouse, REACH)) do
    mote.vel = mote.vel + (mote.pos - input.mouse):perpendicular() * (STIR * dt / REACH)
  end
end

function scene.hud()
  local help = "Hold the mouse: stir   ·   Wheel, right-drag: zoom, pan   ·   1, 2, 3: how many   ·   "
  draw.rect(0, 672, 1280, 48, "#070914")
  draw.text(world.count() .. " circles", 32, 685, { size = 18 })
  draw.text(help .. "F3: timings", 640, 688, { size = 15, color = "#8b94b3", align = "center" })
end
