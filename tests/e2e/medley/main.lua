-- Uses what the examples do not, and folds all that it can see of the engine into `digest`, so that
-- any state which a snapshot misses changes the hash.
scene.config { width = 320, height = 180 }
world.gravity = vec(0, tweak(500, 0, 900))
camera.controls = true

local CROWD = 40
local digest, by_body, voice, paddle = 0, {}, nil, nil
local meter = { level = 0 }

local function fold(...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local text = math.type(value) == "float" and ("%a"):format(value) or tostring(value)
    digest = digest * 31 + string.unpack("i8", text:rep(8):sub(-8)) + #text
  end
end

local Ball = kind { radius = 9, trail = 0.3, draggable = true, notes = {} }

function Ball:init()
  by_body[self] = random.int(1, 3)
  self:every(0.3, function() self.notes[{}] = scene.tick end)
end

function Ball:hit(other, contact)
  fold(other.id, contact.impulse, contact.normal.x)
  if contact.speed < 250 then return end
  particles.burst(contact.point, "sparks", { count = 3 })
  camera.shake(0.1)
  voice = audio.play("thud", { pitch = random.range(0.5, 2) })
end

function Ball:leave(other) fold(other.id) end

local Spinner = kind { radius = 14, attracts = true, mass = 3000, response = "push" }

function Spinner:draw() draw.rect(-9, -9, 18, 18, color.hsv(math.random(), 1, 1)) end

local function spawn()
  local pos = random.in_rect(20, 20, 280, 60)
  local ball = Ball { pos = pos, vel = random.direction() * 300, lifetime = random.range(1, 9) }
  local near = world.nearest(pos, { kind = Ball, ignore = ball })
  if near and random.chance(0.3) then
    random.pick { world.spring, world.rod, world.rope } { a = ball, b = near }
  end
  if random.chance(0.1) then
    ball.layer, ball.ignores = "ghost" .. ball.id % 5, { "ghost1" }
  end
end

function scene.layout()
  world.bounds()
  world.wall { vec(0, 120), vec(CROWD * 2, 150), one_way = true }
  world.box { x = 200, y = 100, width = 60, height = 30, sensor = true }
end

function scene.init()
  paddle = world.wall { vec(130, 140), vec(190, 140), radius = 3, spin = 2 }
  camera.follow(Spinner { pos = scene.center }, { lag = 0.5 })
  for _ = 1, CROWD // 2 do
    spawn()
  end
  timer.task(function()
    while true do
      timer.wait(timer.tween(meter, 0.2, { level = math.random() }, "elastic_out"))
      storage.save("level", { meter.level, storage.load("level") ~= nil })
    end
  end)
end

local function look_around()
  local list = {}
  for body, rank in pairs(by_body) do
    by_body[body] = body.alive and rank or nil
    list[#list + 1] = { body = body, rank = rank }
  end
  table.sort(list, function(a, b) return a.rank < b.rank end)
  local first = list[1] and list[1].body
  if first then fold(first.id, next(first.notes), #first:contacts(), list[1]) end
  local ray = world.raycast(scene.center, input.mouse)
  fold(ray and ray.distance, #world.within(input.mouse, 50), particles.count(), os.clock())
  fold(voice and voice.time, draw.measure("é" .. scene.tick), math.sin(digest), input.mouse_delta.x)
end

function scene.update()
  if world.count(Ball) < CROWD and scene.tick % 3 == 0 then spawn() end
  if scene.tick == 25 then fold(require("late").word, assets.exists("absent.txt")) end
  if input.pressed("r") then scene.restart() end
  paddle.vel = input.move() * 20
  fold(paddle.angle)
  world.time_scale = input.down("space") and 0.5 or 1
  look_around()
end

function scene.hud()
  fold(random.int(1, 100), pcall(draw.circle))
  draw.text(("%x"):format(digest), 4, 4)
end
