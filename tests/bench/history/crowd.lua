-- N bouncing circles. With "lua" as the second argument, each has fields and an `update` of its own.
local COUNT = tonumber(scene.args[1]) or 10000
local SIDE = math.sqrt(COUNT * 170)

local Ball = kind { bounce = 1, friction = 0 }
local Boid = kind { bounce = 1, friction = 0, age = 0 }

function Boid:update(dt)
  self.age = self.age + dt
  self.vel = self.vel:rotated(self.turn * dt)
end

function scene.init()
  world.bounds(0, 0, SIDE, SIDE)
  local columns = math.ceil(math.sqrt(COUNT))
  for i = 0, COUNT - 1 do
    local pos = vec(i % columns + 0.5, i // columns + 0.5) * (SIDE / columns)
    local fields = { pos = pos, radius = random.range(3, 5), vel = random.direction() * 100 }
    if scene.args[2] == "lua" then
      fields.turn = random.range(-1, 1)
      Boid(fields)
    else
      Ball(fields)
    end
  end
end
