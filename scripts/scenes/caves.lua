-- Jump, dash and climb out of the caves. Open caves/level.tmx in Tiled, and save it while you play.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Caves",
  id = "caves",
  touch = { stick = true, pause = true, "jump", "dash" },
}
world.gravity = vec(0, tweak(1000, 400, 2000))
input.bind("jump", "space", "z", "pad_a")
input.bind("dash", "shift", "x", "pad_x")

local RUN_SPEED, GRIP = tweak(125, 50, 250), tweak(1300, 200, 3000)
local JUMP_SPEED = tweak(320, 150, 500)
local COYOTE = tweak(0.1, 0, 0.3) -- A jump still works this long after leaving a ledge or a wall,
local BUFFER = tweak(0.12, 0, 0.3) -- and this long before reaching one.
local DASH_SPEED, DASH_TIME = tweak(360, 150, 700), tweak(0.15, 0.05, 0.4)
local FALL_SPEED, SLIDE_SPEED = 340, 60
local GOLD, MINT, IVORY = "#ffd166", "#a2f2b0", "#fff1e0"

local SHEET = assets.sprite("caves/art/sheet.png", { width = 16, height = 16, pixel_art = true })
local function frames(...) return SHEET:with { frames = { ... }, fps = 11 } end
local IDLE, RUN, LEAP, CLING = frames(33), frames(34, 35, 36, 37), frames(38), frames(39)
local LOOSE, CRACKED = 22, 24 -- Tiles

local Hero = kind { shape = geom.box(8, 14), response = "slide", z = 1, facing = 1, squash = 0 }
Hero.since_press, Hero.since_wall, Hero.since_kick, Hero.since_dash = 1, 1, 1, 1
local Thing = kind { radius = 9, fixed = true, sensor = true, color = "white" }
local Gem = kind(Thing, { sprite = frames(44, 44, 44, 44, 44, 44, 45), light = "#806020" })
local Crystal = kind(Thing, { sprite = frames(46), radius = 14, light = "#308050" })
local Mushroom = kind(Thing, { sprite = frames(47), light = "#803040" })
local Lamp = kind(Thing, { sprite = frames(41), radius = 24 })
local Sign = kind(Thing, { sprite = frames(32) })
local Door = kind(Thing, { sprite = frames(48), light = IVORY })

local map, hero, checkpoint, won
local gems, falls, clock = 0, 0, 0

-- A platform that goes to and fro along a line of the map's.
local function lift(from, to)
  local box = world.box { from.x - 20, from.y, 40, 4, one_way = true, color = "#eab878" }
  timer.every(
    0,
    function() box.vel = (from:lerp(to, 0.5 - 0.5 * math.cos(scene.time * 0.8)) - box.pos) * 20 end
  )
end

function scene.layout()
  local spawn =
    { Hero = Hero, Gem = Gem, Crystal = Crystal, Mushroom = Mushroom, Lamp = Lamp, Sign = Sign, Door = Door }
  map = world.map("caves/level.tmx", { solid = "Rock", one_way = "Plank", spawn = spawn })
  for _, route in ipairs(map:objects("Lift")) do
    lift(route.points[1], route.points[2])
  end
end

function scene.init()
  hero = world.bodies(Hero)[1]
  checkpoint, camera.zoom, camera.bounds = hero.pos, 3, map
  camera.follow(hero)
end

function scene.update(dt)
  if not won then clock = clock + dt end
end

local function puff(pos, tint)
  particles.burst(pos, { color = tint, shape = "square", count = 12, radius = 1.5, speed = { 15, 70 } })
end

-- A loose stone cracks, falls away, and later comes back.
local function crumble(pos)
  local column, row = map:cell(pos)
  if map:get("Rock", column, row) ~= LOOSE then return end
  map:set("Rock", column, row, CRACKED)
  timer.task(function()
    timer.wait(0.45)
    map:set("Rock", column, row, nil)
    puff(map:center(column, row), "#c98a55")
    timer.wait(2)
    map:set("Rock", column, row, LOOSE)
  end)
end

function Hero:jump()
  if self.air_time > COYOTE then -- Off a wall
    self.vx, self.facing, self.since_kick = -self.wall * RUN_SPEED * 1.2, -self.wall, 0
  end
  self.vy, self.squash, self.jumped = -JUMP_SPEED, -0.3, true
  self.since_press, self.since_wall, self.since_dash = 1, 1, 1
  audio.play("jump", { volume = 0.4 })
end

function Hero:dash(steer)
  local way = steer:length() > 0.3 and steer:normalized() or vec(self.facing, 0)
  self.vel, self.gravity_scale, self.since_dash = way * DASH_SPEED, 0, 0
  self.can_dash, self.jumped = false, false
  audio.play("whoosh")
  camera.shake(4)
end

function Hero:run(steer, dt)
  local push = math.clamp(steer.x * 1.5, -1, 1) -- A diagonal runs at full speed too.
  if self.since_kick > 0.15 then
    self.vx = self.vx + math.clamp(push * RUN_SPEED - self.vx, -GRIP * dt, GRIP * dt)
  end
  if push ~= 0 and self.since_kick > 0.15 then self.facing = math.sign(push) end
  if steer.y > 0.8 then self:drop() end

  -- A jump is cut short once its key is let go, and a wall slows a fall.
  self.gravity_scale = self.jumped and self.vy < 0 and not input.down("jump") and 2.5 or 1
  self.vy = math.min(self.vy, self.wall_side * push > 0 and SLIDE_SPEED or FALL_SPEED)
end

function Hero:update(dt)
  local steer, was_dashing = won and vec.zero or input.move(), self.since_dash < DASH_TIME
  self.since_press = input.pressed("jump") and 0 or self.since_press + dt
  self.since_wall, self.since_kick, self.since_dash =
    self.since_wall + dt, self.since_kick + dt, self.since_dash + dt
  self.squash = self.squash * (1 - 10 * dt)
  if self.wall_side ~= 0 then
    self.wall, self.since_wall = self.wall_side, 0
  end
  if self.ground then
    self.jumped, self.can_dash = false, self.can_dash or not was_dashing
    crumble(self.pos + vec(-3, 9))
    crumble(self.pos + vec(3, 9))
  end

  if self.since_dash < DASH_TIME then
    particles.emit(
      self,
      { sprite = LEAP, color = "#5cc8ff", radius = 8, speed = 0, lifetime = 0.25, rate = 40 }
    )
  else
    if was_dashing then self.vel = self.vel * 0.45 end
    self:run(steer, dt)
  end

  local footing = self.air_time <= COYOTE and not self.jumped or self.since_wall <= COYOTE
  if self.since_press <= BUFFER and footing then self:jump() end
  if input.pressed("dash") and self.can_dash then self:dash(steer) end
  if map:get("Spikes", map:cell(self.pos)) then self:fall() end
end

function Hero:fall()
  puff(self.pos, "#ff8fc7")
  self:teleport(checkpoint).vel = vec.zero
  falls, self.since_dash = falls + 1, 1
  audio.play("hurt")
  camera.shake(8)
end

function Hero:hit(other, contact)
  if other:is(Thing) then
    other:touch()
  elseif contact.normal.y < -0.5 and contact.speed > 150 then
    self.squash = contact.speed / 1000
  end
end

function Thing.touch() end

-- At the sprite's own size, since some can be touched from further off.
function Thing:draw() draw.image(self.sprite, 0, 0, { color = self.color }) end

function Gem:touch()
  gems = gems + 1
  puff(self.pos, GOLD)
  audio.play("coin", { volume = 0.5, pitch = 1 + gems / 24 })
  self:remove()
end

function Crystal:touch()
  hero.can_dash, self.solid, self.color = true, false, "#ffffff30"
  self:after(2, function()
    self.solid, self.color = true, "white"
  end)
  puff(self.pos, MINT)
  audio.play("blip")
end

function Mushroom:touch()
  hero.vy, hero.squash, hero.since_dash, hero.can_dash, hero.jumped = -450, -0.4, 1, true, false
  puff(self.pos, "#ff6b6b")
  audio.play("bounce")
end

function Lamp:touch()
  if not self.light then audio.play("powerup", { volume = 0.4 }) end
  checkpoint, self.sprite, self.light = self.pos, frames(42, 43), "#ffb060"
end

function Door:touch()
  if won then return end
  won = true
  storage.save("best", math.min(clock, storage.load("best") or clock))
  particles.burst(self.pos, "confetti", { radius = 1.5, speed = { 30, 140 }, gravity = vec(0, 90) })
  audio.play("win")
end

function Hero:draw()
  local pose = self.ground and (math.abs(self.vx) > 10 and RUN or IDLE)
    or self.wall_side ~= 0 and CLING
    or LEAP
  draw.translate(0, 7)
  draw.scale(self.facing * (1 + self.squash), 1 - self.squash)
  draw.image(pose, 0, -8, { color = self.can_dash and "white" or "#90b8ff" })
end

function scene.draw()
  draw.ambient("#8884b0")
  draw.light(hero.pos, 150, "#a09070", { shadows = false })
  for _, thing in ipairs(world.within(camera.pos, 330, Thing)) do
    if thing.light then draw.light(thing.pos, 70, thing.light, { shadows = false }) end
  end
end

function scene.hud()
  draw.text(("◆ %d / %d"):format(gems, gems + world.count(Gem)), 32, 24, { size = 28, color = GOLD })
  draw.text(("%.1f s"):format(clock), 640, 24, { size = 28, align = "center" })
  for _, sign in ipairs(world.within(hero.pos, 30, Sign)) do
    draw.text(sign.words, 640, 110, { size = 30, color = IVORY, align = "center" })
  end
  if not input.touch_screen then
    local help = "Arrows: run   ·   Space or Z: jump   ·   Shift or X: dash   ·   Esc: pause"
    draw.text(help, 640, 688, { size = 15, color = "#aab2d0", align = "center" })
  end

  if won then
    ui.panel({ title = "Daylight!" }, function()
      ui.label(
        ("Falls: %d   ·   Best time: %.1f s"):format(falls, storage.load("best")),
        { align = "center" }
      )
      if ui.button("Play again") then scene.restart() end
    end)
  elseif ui.pause { "Restart" } == "Restart" then
    scene.restart()
  end
end
