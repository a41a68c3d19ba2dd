-- Eat moons to grow, slingshot round planets, and hide in their shadows when the sun flares.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Serpent",
  id = "serpent",
  background = "#1a1632",
  touch = { stick = true, pause = true, "swing" },
}
input.bind("swing", "space", "mouse2", "pad_a")
input.bind("restart", "r", "pad_back")

local CRUISE, TOP_SPEED = tweak(260, 100, 500), tweak(720, 300, 1200)
local TURN = tweak(5.5, 1, 12) -- Radians a second.
local CALM, WARNING = tweak(9, 2, 20), tweak(5, 1, 10) -- Seconds.
local FLARES, EDGE, REACH = 8, 1150, 130
local MINT, GOLD, FIRE, GREY = "#5fe0a8", "#ffd166", "#ff7a45", "#8b94b3"
local SIREN = audio.synth { wave = "triangle", frequency = 330, slide = 2, sustain = 0.15, volume = 0.5 }

local Sun = kind { radius = 75, mass = 4e6, color = "#ffb733", glow = 1.3, fixed = true, attracts = true }
local Planet = kind { mass = 1.5e6, fixed = true, attracts = true }
local Moon = kind { radius = 9, color = "#f2f5ff", glow = 0.5, fixed = true, sensor = true }
local Star = kind { color = "#c8d0ff80", fixed = true, solid = false, z = -1 }
local Snake = kind { friction = 0, upright = true, layer = "snake", ignores = { "snake" }, shadows = false }
local Head = kind(Snake, { radius = 18, bounce = 0.7, z = 2 })
local Segment = kind(Snake, { radius = 12, response = "push", gravity_scale = 0, z = 1 })

local sun, head, tether, wave, result
local snake = {}
local score, best, lives, flares, countdown = 0, 0, 3, 0, CALM + WARNING

local function grow()
  local last = snake[#snake]
  snake[#snake + 1] = Segment { pos = last.pos, color = color.hsv(0.42 + #snake / 90, 0.6, 0.95) }
end

local function add_moon(planet)
  local height = planet.radius + random.range(40, 100)
  Moon { pos = planet.pos, planet = planet, height = height, phase = random.range(0, 7) }
end

function scene.init()
  best = storage.load("best") or 0
  sun = Sun { pos = vec(0, 0) }
  for i, tint in ipairs { "#ff8f70", "#58b8ff", "#f2c879", "#b794ff", "#ff8fc7", "#4fdde0" } do
    local planet = Planet { pos = vec.polar(i * 2.3, 150 + 135 * i), radius = 38 + 3 * i, color = tint }
    for _ = 1, 3 do
      add_moon(planet)
    end
  end
  for _ = 1, 700 do
    Star { pos = random.in_circle(sun.pos, 2000), radius = random.range(0.8, 2) }
  end
  head = Head { pos = vec(500, -150), vel = vec(0, CRUISE) }
  snake = { head }
  for _ = 1, 5 do
    grow()
  end
  camera.zoom = 0.75
  camera.follow(head, { lag = 0.35 })
end

local function sheltered(body) return world.raycast(body.pos, sun.pos, Planet) ~= nil end

local function finish(text)
  result = text
  audio.play(lives > 0 and "win" or "lose")
  if score > best then storage.save("best", score) end
end

local function hurt()
  lives = lives - 1
  particles.burst(head.pos, "explosion")
  audio.play("hurt")
  camera.shake(18)
  if lives == 0 then finish("Burnt to a crisp") end
end

-- Each part of the tail that is hidden scores, and half of the rest burns away.
local function scorch()
  for i = #snake, 2, -1 do
    if sheltered(snake[i]) then
      score = score + 10
      particles.burst(snake[i].pos, "sparks", { color = MINT, count = 4 })
    elseif i > 4 and i % 2 == 0 then
      particles.burst(snake[i].pos, "sparks", { color = FIRE })
      table.remove(snake, i):remove()
    end
  end
  if not sheltered(head) then hurt() end
  audio.play("explosion", { pitch = 0.5 })
  flares = flares + 1
  if flares == FLARES and lives > 0 then finish("You outlived the sun!") end
end

local function update_flare(dt)
  local second = math.ceil(countdown)
  if not result then countdown = countdown - dt end
  if math.ceil(countdown) < second and countdown < WARNING then
    audio.play(SIREN, { pitch = 2 - second / WARNING })
  end
  if countdown <= 0 then
    wave, countdown = { radius = sun.radius }, CALM + WARNING - flares / 2
    audio.play("whoosh", { pitch = 0.4 })
  end
  if not wave then return end
  wave.radius = wave.radius + 1100 * dt
  if not (wave.spent or result) and wave.radius > head.pos:length() then
    wave.spent = true
    scorch()
  end
  if wave.radius > 2200 then wave = nil end
end

local function planet_in_reach() return world.within(head.pos, REACH, Planet)[1] end

function scene.update(dt)
  if world.paused then return end
  if input.pressed("restart") or result and input.pressed("swing") then scene.restart() end
  world.time_scale = result and 0.15 or 1
  update_flare(dt)
  if input.down("swing") and not tether and planet_in_reach() then
    tether = world.rod { a = planet_in_reach(), b = head, color = GOLD, collide = true }
  elseif tether and not input.down("swing") then
    tether = tether:remove()
    audio.play("whoosh")
  end
  for i = 2, #snake do
    local ahead = snake[i - 1].pos + snake[i - 1].vel * dt
    snake[i].pos = ahead + (snake[i].pos - ahead):limited(19)
    snake[i].radius = 15 - 8 * (i / #snake) ^ 2
  end
end

-- Left alone it slows to a crawl, which helps in a narrow shadow. On a tether it whirls ever faster.
function Head:update(dt)
  local wish = input.down("mouse1") and (input.mouse - self.pos):normalized() or input.move()
  if self.pos:length() > EDGE then wish = -self.pos:normalized() end
  local turn = math.atan(self.vel:cross(wish), self.vel:dot(wish))
  turn = (tether or wish:length() == 0) and 0 or math.max(-TURN, math.min(20 * turn, TURN))
  local speed, goal = self.vel:length(), tether and TOP_SPEED or CRUISE * (0.3 + 0.7 * wish:length())
  local ease = speed > CRUISE and not tether and 0.6 or 2.5
  self.vel = vec.polar(self.vel:angle() + turn * dt, speed + (goal - speed) * ease * dt)
  self.fast = speed > 1.4 * CRUISE
  if self.fast then particles.emit(self, "sparks", { color = GOLD, rate = 60, speed = 40 }) end
end

function Head:hit(other, contact)
  if result then return end
  if other == sun then
    self.vel = contact.normal * TOP_SPEED
    hurt()
  elseif other.kind == Moon then
    score = score + (self.fast and 30 or 10)
    particles.burst(other.pos, "sparks", { color = self.fast and GOLD or "white" })
    audio.play("coin", { volume = 0.5, pitch = self.fast and 1.5 or 1 })
    other:remove()
    other.planet:after(12, add_moon)
    grow()
  end
end

function Planet:update() self.vel = self.pos:perpendicular() * (260 / self.pos:length() ^ 1.35) end

function Moon:update()
  self.pos = self.planet.pos + vec.polar(self.phase + scene.time * 60 / self.height, self.height)
end

function Planet:draw()
  local light = -self.pos:normalized()
  for i = 0, 24 do
    local tint = color.mix(color.mix("#141430", self.color, 0.12 + i / 15), "white", (i - 14) / 30)
    draw.circle(light * self.radius * i * 0.027, self.radius * (1 - i * 0.032), tint)
  end
end

function Head:draw()
  draw.rotate(self.vel:angle())
  if scene.time % 1.3 < 0.25 then draw.line(12, 0, 32, 0, "#ff5c7a", 3) end
  draw.circle(0, 0, 19, lives > 0 and MINT or GREY)
  for side = -1, 1, 2 do
    draw.circle(6, side * 9, 7, "white")
    draw.circle(8, side * 9, 3.8, "#110f26")
  end
end

function scene.backdrop()
  local heat = wave and 1 - wave.radius / 2200 or math.max(0, 1 - countdown / WARNING)
  draw.glow(sun.pos, 2000, color.mix("#b8608060", "#ff5a28a0", heat))
  draw.ambient("#3c4064")
  draw.light(sun.pos, 3600, color.mix("#d8d0a8", "#ffc088", heat), { softness = 40 })
  draw.light(head.pos, 150, "#90b0a0", { shadows = false }) -- So that it can be seen when it hides.
  for width = 10, wave and 160 or 0, 30 do
    draw.ring(sun.pos, math.max(0, wave.radius - width / 2), "#ffd27040", width)
  end
  draw.ring(sun.pos, EDGE, "#8b94b330", 3)
  local planet = planet_in_reach()
  if planet then draw.ring(planet.pos, planet.radius + REACH, "#ffd16638", 2) end
end

function scene.hud()
  draw.text(score, 32, 24, { size = 32 })
  draw.text("BEST  " .. math.max(best, score), 32, 66, { size = 16, color = GREY })
  draw.text(("♥"):rep(lives), 1248, 22, { size = 32, color = "#ff5c7a", align = "right" })
  draw.text("FLARES TO GO  " .. FLARES - flares, 1248, 66, { size = 16, color = GREY, align = "right" })
  if result then
    draw.text(result, 640, 130, { size = 56, align = "center" })
    draw.text((input.touch_screen and "Swing" or "Space") .. " to play again", 640, 205, { align = "center" })
  elseif countdown < WARNING then
    local text = (sheltered(head) and "Stay hidden  " or "Flare! Find a shadow  ") .. math.ceil(countdown)
    draw.text(text, 640, 28, { size = 30, color = sheltered(head) and MINT or GOLD, align = "center" })
  elseif scene.time < 5 then
    draw.text("Eat moons. Outlive eight flares.", 640, 28, { size = 30, align = "center" })
  end
  local help = "Arrows, or hold the mouse: steer   ·   Hold Space by a planet: slingshot, for triple points"
  help = input.touch_screen and "Hold swing by a planet, for triple points" or help .. "   ·   Esc: pause"
  local size = input.touch_screen and 28 or 15
  draw.text(help, 640, 703 - size, { size = size, color = GREY, align = "center" })
  if ui.pause { "Restart" } == "Restart" then scene.restart() end
end
