-- A screen of elastic circles, with the arguments STYLE COUNT. love/main.lua plays the same.
-- With the style "numbers" or "vecs", each circle's update steers it round the middle. With "gas",
-- the circles have a radius of 4 and the box grows to hold them.
local style, count = scene.args[1], tonumber(scene.args[2])
local SPEED, TURN = 120, 2
local MIDDLE = vec(640, 360)

local Ball = kind { bounce = 1, friction = 0 }

local steering = {}

function steering.numbers(self, dt)
  local dx, dy = self.x - 640, self.y - 360
  local scale = SPEED / math.sqrt(dx * dx + dy * dy + 1)
  local vx, vy = self.vx, self.vy
  self.vx = vx + (-dy * scale - vx) * TURN * dt
  self.vy = vy + (dx * scale - vy) * TURN * dt
end

function steering.vecs(self, dt)
  local wanted = (self.pos - MIDDLE):normalized():rotated(math.pi / 2) * SPEED
  self.vel = self.vel:lerp(wanted, TURN * dt)
end

Ball.update = steering[style]

function scene.init()
  local spacing = style == "gas" and 13 or math.sqrt(1280 * 720 / count)
  local width, height = spacing * math.sqrt(count * 16 / 9), spacing * math.sqrt(count * 9 / 16)
  local columns = math.ceil(width / spacing)
  world.bounds(0, 0, width, height)
  for i = 0, count - 1 do
    Ball {
      x = (i % columns + 0.5) * width / columns,
      y = (i // columns + 0.5) * height / math.ceil(count / columns),
      vx = random.range(-SPEED, SPEED),
      vy = random.range(-SPEED, SPEED),
      radius = 0.31 * spacing,
    }
  end
end
