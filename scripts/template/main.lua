-- Collect the coins. Keep the game running while you edit this file: every save shows at once.
-- In the window, F1 lists the tools.
scene.config { api = 2 }

local THRUST = tweak(1500, 200, 4000)

local Player = kind { radius = 18, color = "deepskyblue", damping = 2, trail = 0.3 }
local Rock = kind { color = "#39425c", bounce = 1, friction = 0 }
local Coin = kind { radius = 10, color = "gold", glow = 0.4, sensor = true }

local player
local score = 0

local function anywhere() return random.in_rect(60, 80, scene.width - 120, scene.height - 140) end

local function add_coin() Coin { pos = world.find_space(40, anywhere) } end

function Player:update(dt) self.vel = self.vel + input.move() * THRUST * dt end

function Coin:hit(other)
  if other == player then
    score = score + 1
    audio.play(audio.synth "coin")
    self:remove()
    add_coin()
  end
end

function scene.layout() world.bounds() end

function scene.init()
  player = Player { pos = scene.center }
  for _ = 1, 8 do
    local radius = random.range(20, 45)
    Rock { radius = radius, pos = world.find_space(radius, anywhere), vel = random.direction() * 90 }
  end
  add_coin()
end

function scene.hud()
  draw.text("Coins: " .. score, 24, 20, { size = 28 })
  draw.text("Arrows or WASD to move", 24, 56, { size = 16, color = "silver" })
end
