-- A map, characters, shapes, joints, paths and prediction, all of which reach the hash.
scene.config { api = 2 }
world.gravity = vec(0, tweak(1800, 0, 3000))

local Hero = kind { shape = geom.capsule(12, 12), response = "slide", step_height = 8 }
local Walker = kind { shape = geom.box(24, 36), response = "slide", vx = 170 }
local Crate = kind { shape = geom.polygon { -20, 15, 0, -22, 24, 12 }, mass = 30, spin = 3 }
local Bat = kind { radius = 6, response = "push", gravity_scale = 0 }
local map, hero, flow
local digest = 0

function scene.layout()
  map = world.map {
    tile = 60,
    legend = { ["#"] = "solid", ["-"] = "one_way", w = Walker, c = Crate, b = Bat },
    "# b  c   c  b #",
    "#   c  w  # b #",
    "# w  ---  #   #",
    "#      c    w #",
    "###############",
  }
  world.wall { vec(200, 240), vec(330, 190) }
end

function scene.init()
  hero = Hero { pos = vec(130, 210) }
  local paddle = Crate { shape = geom.box(90, 8), pos = vec(500, 190) }
  world.hinge { a = paddle.pos, b = paddle, motor = 4 }
end

function Hero:update()
  self.vx = 200 + input.move().x * 300
  if self.ground and (input.down("space") or self.wall_side ~= 0) then self.vy = -640 end
end

function Walker:update()
  if self.wall_side ~= 0 then self.vx = -170 * self.wall_side end
end

function Bat:update() self.vel = flow:direction(self.pos) * 150 end

function scene.update()
  flow = world.flow(hero.pos, { radius = 6 })
  if scene.tick == 20 then map:set("tiles", 11, 2, nil) end
  if scene.tick % 10 ~= 0 then return end

  local way = world.path(vec(800, 30), hero.pos, { radius = 6 }) or {}
  local flight = world.predict(Crate, 0.3, { pos = vec(300, 30), vel = vec(200, 400) })
  digest = digest * 0.5 + #way + flight[#flight].x
  hero.color = color.hsv(digest % 1, 1, 1)
  hero.mass = 50 + digest % 1
end
