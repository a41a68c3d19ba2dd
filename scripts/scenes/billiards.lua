-- Clear the table before you run out of chalk. A run of pots scores more, and the aim line tells the truth.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Billiards",
  id = "billiards",
  background = "#0d1020",
  touch = { pause = true, "hit" },
}
input.bind("shoot", "mouse1", "space", "pad_a")
input.bind("restart", "r", "pad_back")

local LEFT, TOP, RIGHT, BOTTOM, RADIUS = 150, 130, 1130, 620, 15
local DRAG = tweak(0.9, 0.3, 3) -- How quickly the cloth slows a ball.
local BOUNCE = tweak(0.93, 0.3, 1)
local POWER = tweak(3200, 500, 5000)
local COLORS = { "#ffc933", "#3d7bff", "#f0443c", "#9a5cf0", "#ff8c2e", "#22c4c4", "#b8405e", "#1d2030" }
local IVORY, GOLD, GREY = "#fffaf0", "#ffd166", "#8b94b3"
local CLACK = audio.synth { wave = "triangle", frequency = 1700, sustain = 0, decay = 0.04, punch = 1 }

local Ball = kind { radius = RADIUS, bounce = BOUNCE, friction = 0, damping = DRAG, upright = true }
local Sinking = kind { radius = RADIUS, solid = false, lifetime = 0.3 }
local Pocket = kind { radius = 14, fixed = true, sensor = true, z = -1 }

local cue, result
local angle, charge, rolling = 0, nil, false
local score, best, chalk, run, potted = 0, 0, 6, 0, 0

-- A cushion from one pocket to the next, with its ends cut back into jaws.
local function cushion(from, to)
  local along = (to - from):normalized()
  local out = -along:perpendicular() * 20
  local points = { from + along * 16 + out, from + along * 34, to - along * 34, to - along * 16 + out }
  world.wall { visible = false, table.unpack(points) }
  Pocket { pos = from + (from.x == 640 and out or out * 0.3 - along * 6), cushion = points, out = out }
end

function scene.layout()
  local xs, ys = { LEFT, 640, RIGHT, RIGHT, 640, LEFT }, { TOP, TOP, TOP, BOTTOM, BOTTOM, BOTTOM }
  for i = 1, 6 do
    cushion(vec(xs[i], ys[i]), vec(xs[i % 6 + 1], ys[i % 6 + 1]))
  end
  world.bounds(LEFT - 30, TOP - 30, RIGHT - LEFT + 60, BOTTOM - TOP + 60)
end

local function place_cue()
  local pos = world.find_space(RADIUS, function() return random.in_rect(380, 300, 20, 150) end)
  cue = Ball { pos = pos or scene.center, color = IVORY }
end

function scene.init()
  best = storage.load("best") or 0
  place_cue()
  local number = 0
  for row = 0, 3 do
    for place = 0, row do
      number = number + 1
      local pos = random.in_circle(vec(850 + row * 27, 375 + (place - row / 2) * 31), 0.3)
      Ball { pos = pos, number = number, color = COLORS[(number - 1) % #COLORS + 1] }
    end
  end
end

-- The power rises while the button is held, and falls again.
local function power() return charge and 0.08 + 0.92 * (1 - math.abs(charge % 2 - 1)) ^ 1.5 or 0.6 end

-- Where a ball would roll, and its first hit on another ball or a pocket, which ends the line. The third
-- result is where it is just after that hit.
local function aim(ball, vel, seconds)
  local path, hits = world.predict(ball, seconds, { vel = vel }, { hits = 3 })
  local line = { ball.pos }
  for i, hit in ipairs(hits) do
    line[i + 1] = hit.point + hit.normal * RADIUS
    if not hit.other.is_wall then return line, hit, path[hit.tick] end
    if i == 3 then return line end
  end
  line[#line + 1] = path[#path]
  return line
end

local function end_turn()
  rolling = false
  for _, ball in ipairs(world.bodies(Ball)) do
    ball.vel = vec.zero
  end
  if potted == 0 or not cue.alive then
    chalk, run = chalk - 1, 0
    audio.play("hurt", { volume = 0.3 })
  end
  if not cue.alive then place_cue() end
  if world.count(Ball) == 1 then
    result, score = "Table cleared!", score + 250 * chalk
    particles.burst(scene.center, "confetti", { count = 250 })
  elseif chalk == 0 then
    result = "Out of chalk"
  end
  if result then audio.play(world.count(Ball) == 1 and "win" or "lose") end
  if score > best then storage.save("best", score) end
end

function scene.update(dt)
  if world.paused then return end
  if input.pressed("restart") or result and input.pressed("shoot") then scene.restart() end
  if result then return end
  if rolling then
    for _, ball in ipairs(world.bodies(Ball)) do
      if ball.vel:length() > 8 then return end
    end
    return end_turn()
  end

  if input.mouse_delta:length() > 0 then angle = (input.mouse - cue.pos):angle() end
  angle = angle + (input.move().x * 1.2 + input.move().y * 0.08) * dt
  local shoot = input.touch_screen and "hit" or "shoot" -- A finger on the table only aims.
  if input.pressed(shoot) then charge = 0 end
  if charge and input.down(shoot) then
    charge = charge + 0.8 * dt
  elseif charge then
    audio.play(CLACK, { pitch = 0.5, volume = 0.3 + power() })
    cue.vel = vec.polar(angle, power() * POWER)
    charge, rolling, potted = nil, true, 0
  end
end

function Ball:hit(other, contact)
  if other.kind ~= Pocket then
    return audio.play(other.is_wall and "thud" or CLACK, { volume = math.min(contact.speed / 1500, 0.6) })
  end
  self:remove()
  local sinking = Sinking { pos = self.pos, color = self.color }
  timer.tween(sinking, 0.3, { pos = other.pos, radius = 4, color = "black" }, "quad_out")
  if self == cue then return camera.shake(8) end
  potted, run = potted + 1, run + 1
  score = score + 100 * run
  particles.burst(other.pos, "sparks", { color = GOLD })
  audio.play("coin", { pitch = 0.8 + run / 10, volume = 0.6 })
end

function Ball:draw()
  draw.glow(3, 5, RADIUS + 9, "#000000c0")
  draw.circle(0, 0, RADIUS, color.mix(self.color, "#101830", 0.3))
  draw.circle(-1, -1, RADIUS - 2, self.color)
  draw.circle(-6, -8, 2.5, "#ffffffb0")
  if not self.number then return end
  draw.circle(0, 0, 7.5, IVORY)
  draw.text(self.number, 0, 0, { size = 10, color = "black", align = "center", valign = "middle" })
end

function Pocket.draw() draw.circle(0, 0, 25, "#07080f") end

function scene.backdrop()
  local width, height = RIGHT - LEFT, BOTTOM - TOP
  draw.rect(LEFT - 50, TOP - 50, width + 100, height + 100, "#5c3622", { radius = 34 })
  draw.rect(LEFT - 50, TOP - 50, width + 100, height + 100, "#7d4c2f", { radius = 34, outline = 4 })
  draw.rect(LEFT - 20, TOP - 20, width + 40, height + 40, "#0f6650")
  draw.glow(640, 375, 265, "#4fe0a826")
  for _, pocket in ipairs(world.bodies(Pocket)) do
    draw.polygon(pocket.cushion, "#0a4a3b")
    for t = 0.25, 0.75, 0.25 do
      draw.circle(pocket.cushion[1]:lerp(pocket.cushion[4], t) + pocket.out * 0.7, 2.5, "#e8c9a0")
    end
  end
end

function scene.draw()
  if rolling or result then return end
  local line, hit, leaving = aim(cue, vec.polar(angle, power() * POWER), 5)
  local tint = hit and hit.other.kind == Pocket and "#ff7a70" or "#ffffffb0"
  draw.path(line, tint, 1.5)
  draw.ring(line[#line], RADIUS, tint, 1.5)
  if hit and hit.other.kind == Ball then
    local onward, last = aim(hit.other, hit.normal * -hit.impulse / hit.other.mass, 2)
    local pots = #onward == 2 and last and last.other.kind == Pocket
    draw.path({ onward[1], onward[2] }, pots and GOLD or "#ffd16670", 2.5)
    draw.path({ line[#line], line[#line] + (leaving - line[#line]):normalized() * 60 }, "#ffffff38", 1.5)
  end

  draw.push(cue.pos, angle + math.pi)
  draw.translate(RADIUS + 10 + (charge and 90 * power() or 0), 0)
  draw.line(0, 0, 240, 0, "#e8c9a0", 6)
  draw.line(220, 0, 340, 0, "#a8503a", 9)
  draw.line(0, 0, 3, 0, "#5cc8ff", 6)
  draw.pop()
  if charge then
    draw.arc(cue.pos, RADIUS + 7, 0, 2 * math.pi * power(), color.mix(GOLD, "red", power()), 3)
  end
end

function scene.hud()
  draw.text(score, 100, 24, { size = 32 })
  draw.text("BEST  " .. math.max(best, score), 1180, 36, { size = 16, color = GREY, align = "right" })
  draw.text("CHALK", 540, 36, { size = 16, color = GREY, align = "right" })
  if run > 0 then draw.text("Next pot ×" .. run + 1, 220, 34, { size = 18, color = GOLD }) end
  for i = 1, 6 do
    draw.rect(525 + i * 30, 34, 20, 20, i <= chalk and "#5cc8ff" or "#232949", { radius = 4 })
  end
  if result then
    draw.rect(420, 300, 440, 140, "#0d1020e8", { radius = 18 })
    draw.text(result, 640, 325, { size = 40, align = "center" })
    local prompt = (input.touch_screen and "Tap" or "Click") .. " to play again"
    draw.text(prompt, 640, 390, { size = 16, color = GREY, align = "center" })
  end
  local help = "Mouse, arrows: aim   ·   Hold and let go of the mouse or Space: shoot   ·   Esc: pause"
  if input.touch_screen then help = "Drag to aim   ·   Hold and let go of hit to shoot" end
  local size = input.touch_screen and 28 or 15
  draw.text(help, 640, 703 - size, { size = size, color = GREY, align = "center" })
  if ui.pause { "Restart" } == "Restart" then scene.restart() end
end
