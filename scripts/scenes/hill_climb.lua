-- Drive as far as the fuel lasts, and keep your head off the ground. A flip fills the tank.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Hill climb",
  id = "hill_climb",
  background = "#16264d",
  touch = { pause = true, { "back", label = "◀", side = "left" }, { "forward", label = "▶" } },
}
world.gravity = vec(0, tweak(700, 200, 2000))
input.bind("forward", "right", "d", "pad_rt", "pad_right")
input.bind("back", "left", "a", "pad_lt", "pad_left")
input.bind("restart", "r", "pad_back")
input.bind("again", "space", "enter", "pad_a", "mouse1")

local METRE, STEP, RAMPS, FINISH = 40, 30, 4200, 60000
local TOP_SPIN = tweak(40, 10, 60)
local TORQUE = tweak(3.4e7, 1e7, 1e8)
local SPRINGS = tweak(4.0, 1, 8)
local LEAN = tweak(34, 0, 60) -- How fast the pedals turn the car in the air.
local TANK = tweak(20, 5, 60) -- In seconds.
local CORAL, GOLD, MINT, GREY = "#ff7a70", "#ffd166", "#5fe0a8", "#aab2d5"

local BODYWORK =
  geom.polygon { -66, -20, -26, -20, -18, -6, 14, -6, 22, -18, 58, -12, 68, 0, 64, 12, -62, 12 }
local Car = kind { shape = BODYWORK, color = CORAL, bounce = 0, layer = "car", ignores = { "car" }, z = 1 }
local Tyre = kind(Car, { shape = geom.circle(22), mass = 600, friction = 1.6, color = "#11142a" })
local Head = kind(Car, { shape = geom.circle(13), mass = 80, z = 0 })
local Crate = kind { shape = geom.box(34, 34, { radius = 3 }), mass = 40, color = "#d99a62", bounce = 0.1 }
local Can =
  kind { shape = geom.box(30, 38, { radius = 5 }), color = GOLD, sensor = true, fixed = true, glow = 0.25 }

local car, axles
local fuel, distance, best, flips = 1, 0, 0, 0
local takeoff, air_time, stalled, outcome = 0, 0, 0, nil

-- The hills grow with the distance, and every so often a ramp ends in a drop.
local function ground(x)
  local size = math.clamp((x - 400) / 1500, 0, 1) * (0.75 + x / FINISH * 0.6)
  local hills = 130 * math.sin(x / 520) + 52 * math.sin(x / 197 + 1) + 7 * math.sin(x / 71)
  local from_ramp = (x + RAMPS / 2) % RAMPS - RAMPS / 2
  local calm = math.min(1, (from_ramp / 1100) ^ 2)
  local ramp = 230 * math.max(0, 1 - math.abs(from_ramp) / (from_ramp < 0 and 440 or 700)) ^ 2
  return 500 + size * (hills * calm - ramp)
end

function scene.layout()
  local road = { vec(-300, -500), friction = 1, visible = false }
  for x = -300, FINISH + 3000, STEP do
    road[#road + 1] = vec(x, ground(x))
  end
  world.wall(road)

  local x, gap = 5000, 5000
  while x < FINISH do
    Can { x = x, y = ground(x) - 50 }
    x, gap = x + gap, gap + 900
  end
  for row = 0, 3 do
    for i = 0, 3 - row do
      Crate { x = 280 + 18 * row + 36 * i, y = 483 - 34 * row }
    end
  end
end

function scene.init()
  best = storage.load("best") or 0
  car, axles = Car { x = 0, y = 450 }, {}
  for i, x in ipairs { -47, 47 } do
    local tyre = Tyre { pos = car.pos + vec(x, 28) }
    axles[i] = world.wheel { a = car, b = tyre, hertz = SPRINGS, limits = { -14, 10 }, z = 1 }
  end
  local head = Head { pos = car.pos + vec(-4, -34) }
  world.hinge {
    a = car,
    b = head,
    at = car.pos + vec(-4, -12),
    hertz = 4,
    limits = { -0.5, 0.5 },
    visible = false,
  }
  camera.pos = car.pos + vec(200, -60)
end

local function finish(words, sound)
  if outcome then return end
  outcome = words
  audio.play(sound)
  storage.save("best", best)
end

local function refuel(pos)
  fuel = 1
  particles.burst(pos, "sparks", { color = GOLD, count = 40 })
  audio.play("powerup")
end

-- A flip counts once the wheels are back on the ground.
local function land()
  local turns = math.floor(math.abs(car.angle - takeoff) / (2 * math.pi) + 0.3)
  if air_time > 0 and turns > 0 and not outcome then
    flips = flips + turns
    refuel(car.pos)
  end
  takeoff, air_time = car.angle, 0
end

local function drive(pedal, dt)
  local is_driven, grips = pedal ~= 0 and fuel > 0, 0
  for _, axle in ipairs(axles) do
    local touch = axle.b:contacts()[1]
    if touch then grips = grips + 1 end
    if touch and is_driven then particles.emit(touch.point, "dust", { rate = 25 }) end
  end
  -- Less power on one wheel keeps a wheelie from going over. With no power, the motors brake gently.
  for _, axle in ipairs(axles) do
    axle.motor = is_driven and pedal * TOP_SPIN or 0
    axle.torque = TORQUE * (not is_driven and 0.05 or grips == 2 and 1 or 0.3)
  end
  if grips > 0 then return land() end
  air_time = air_time + dt
  if air_time > 0.2 then car:torque((-pedal * LEAN - 3 * car.spin) * car.inertia) end
end

function scene.update(dt)
  if world.paused then return end
  if input.pressed("restart") or outcome and input.pressed("again") then scene.restart() end
  local pedal = (input.down("forward") and 1 or 0) - (input.down("back") and 1 or 0)
  if outcome then pedal = 0 end

  drive(pedal, dt)

  local ahead = vec(200 + car.vx / 4, -60)
  camera.pos = camera.pos:lerp(car.pos + ahead, 5 * dt)
  if outcome then return end

  fuel = math.max(0, fuel - (pedal == 0 and 0.2 or 1) * dt / TANK)
  distance = math.max(distance, math.floor(car.x / METRE))
  best = math.max(best, distance)
  stalled = (fuel == 0 or math.cos(car.angle) < 0.3) and car.vx < 20 and stalled + dt or 0
  if stalled > 1.5 then finish(fuel == 0 and "Out of fuel" or "Stuck!", "lose") end
  if car.x > FINISH then finish("You made it!", "win") end
end

function Head:hit(other)
  if not other.is_wall or outcome then return end
  camera.shake(10)
  finish("Ouch!", "hurt")
end

-- They would jam the wheels if they stayed.
function Crate:hit(other)
  if not other:is(Car) then return end
  self:after(0.3, function()
    particles.burst(self.pos, "confetti", { color = self.color, count = 16, vel = self.vel })
    audio.play("hit", { volume = 0.4 })
    self:remove()
  end)
end

function Can:hit(other)
  if not other:is(Car) then return end
  refuel(self.pos)
  self:remove()
end

function Can:draw()
  draw.shape(self.shape, self.color)
  draw.rect(2, -25, 9, 7, self.color)
  draw.text("F", 0, 0, { size = 24, color = "#7d4c2f", align = "center", valign = "middle" })
end

function Head:draw()
  draw.line(0, 12, 0, 24, "#5cc8ff", 16)
  draw.circle(0, 0, self.radius, "#fff1e0")
  draw.line(3, -1, 10, -1, "#16264d", 8)
end

-- Fills the view below a curve.
local function draw_hills(height, tint)
  local left = (camera.pos.x - 700) // STEP * STEP
  local line = {}
  for x = left, left + 1440, STEP do
    line[#line + 1] = vec(x, height(x))
  end
  draw.polygon({ vec(left + 1440, 2000), vec(left, 2000), table.unpack(line) }, tint)
  return line
end

function scene.backdrop()
  for depth, tint in ipairs { "#3c5f8c", "#2b4873" } do
    local drift = camera.pos * (1 - 0.15 * depth)
    draw_hills(function(x)
      x = x - drift.x + 900 * depth
      return drift.y + 90 * depth - 50 + 60 * math.sin(x / 230) + 24 * math.sin(x / 87)
    end, tint)
  end
  local sign = math.max(1, math.round(camera.pos.x / (100 * METRE))) * 100
  local foot = vec(sign * METRE, ground(sign * METRE))
  draw.line(foot, foot - vec(0, 110), GREY, 4)
  local words = foot.x == FINISH and "FINISH" or sign .. " m"
  draw.text(words, foot - vec(0, 140), { size = 22, align = "center" })

  local road = draw_hills(ground, "#1a1c38")
  draw.translate(0, 5)
  draw.path(road, MINT, 10)
  draw.origin()
  draw.plane("sky")
  draw.gradient(0, 0, 1280, 720, "#16264d", "#7fb2c9")
  draw.glow(1000, 160, 190, "#fff1e050")
  draw.circle(1000, 160, 44, "#fff1e0")
end

function scene.hud()
  draw.text(distance .. " m", 40, 24, { size = 44 })
  draw.text(("BEST  %d m      FLIPS  %d"):format(best, flips), 42, 80, { size = 16, color = GREY })
  draw.text("FUEL", 478, 38, { size = 16, color = GREY, align = "right" })
  draw.rect(490, 38, 300, 18, "#0a0d1c90", { radius = 9 })
  draw.rect(493, 41, 294 * fuel, 12, fuel < 0.25 and CORAL or GOLD, { radius = 6 })
  if outcome then
    draw.rect(440, 130, 400, 130, "#120d24e0", { radius = 18 })
    draw.text(outcome, 640, 152, { size = 40, align = "center" })
    local again = (input.touch_screen and "Tap" or "Space") .. " to drive again"
    draw.text(again, 640, 214, { size = 16, color = GREY, align = "center" })
  end
  local help = "Right, left: drive, and lean in the air   ·   A flip fills the tank   ·   Esc: pause"
  if input.touch_screen then help = "Lean in the air: a flip fills the tank" end
  local size = input.touch_screen and 28 or 15
  draw.text(help, 640, 703 - size, { size = size, color = "#8b94b3", align = "center" })
  if ui.pause { "Restart" } == "Restart" then scene.restart() end
end
