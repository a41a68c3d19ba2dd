-- Shapes, joints, both kinds of map, characters, a flow field and a prediction, in one game. It
-- prints as each does its work, and quits some time after the hero has jumped.
scene.config { api = 2, width = 320, height = 180 }
world.gravity = vec(0, 600)

local GOAL = vec(180, 120)
local Hero = kind { shape = geom.box(8, 12), response = "slide", step_height = 2 }
local Ant = kind { radius = 3, response = "push", gravity_scale = 0 }
local Ball = kind { radius = 4, bounce = 0.8 }
local SHAPES = {
  geom.box(14, 8, { radius = 1 }),
  geom.capsule(10, 3),
  geom.polygon { vec(-8, -6), vec(0, 0), vec(8, -6), vec(0, 8) },
}

local said = {}
local ball, path, flow

local function say(text)
  if not said[text] then print(text) end
  said[text] = true
end

local function build_machine()
  local arm = world.circle { pos = vec(260, 30), shape = geom.box(40, 4) }
  world.hinge { a = vec(260, 30), b = arm, motor = 3 }

  local chassis = world.circle { pos = vec(260, 150), shape = geom.box(36, 6) }
  for _, x in ipairs { 246, 274 } do
    world.wheel { a = chassis, b = world.circle { x = x, y = 162, radius = 6 }, motor = 4, hertz = 3 }
  end

  local lift = world.circle { pos = vec(305, 80), shape = geom.box(10, 4) }
  world.slider { a = vec(305, 80), b = lift, axis = vec(0, 1), limits = { 0, 20 } }
  local weight = world.circle { pos = vec(225, 20), shape = geom.box(8, 8) }
  world.weld { a = vec(225, 20), b = weight, strength = 1, broke = function() say("broke") end }
end

function scene.init()
  world.bounds()
  world.map("level.tmx", { solid = "Ground", spawn = { Hero = Hero }, pos = vec(10, 100) })
  world.map("level.ldtk", { solid = "Walls", spawn = { Hero = Hero }, pos = vec(70, 100) })
  world.box { 145, 100, 10, 80 }
  build_machine()
  for i = 1, 9 do
    world.circle {
      x = 210 + 8 * i,
      y = 60 + 17 * (i % 3),
      shape = SHAPES[i % 3 + 1],
      angle = random.range(0, 3),
    }
    Ant { x = 125, y = 80 + 8 * i }
  end
  flow = world.flow(GOAL, { radius = 3, cell_size = 5 })
end

function Hero:update()
  if not self.ground then return end
  say("landed on " .. self.editor)
  if input.pressed("space") then
    self.vy = -150
    say("jumped")
  end
end

function Ant:update()
  self.vel = flow:direction(self.pos) * 150
  if (self.pos - GOAL):length() < 15 then say("arrived") end
end

function scene.update()
  if scene.tick == 5 then
    local start = { pos = vec(40, 20), vel = vec(-300, -200) }
    path = world.predict(Ball, 0.25, start)
    ball = Ball(start)
  end
  if path and ball.pos == path[#path] then say("as predicted") end
  if input.pressed("mouse1") then world.circle { pos = input.mouse, shape = SHAPES[3] } end
  if said.jumped and scene.tick >= 120 then scene.quit() end
end
