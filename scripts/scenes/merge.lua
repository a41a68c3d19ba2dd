-- Drop fruit into the jar. Two of a size merge into the next: grow a melon before the pile tops the line.
local ui = require "orrery.ui"

scene.config { api = 2, title = "Merge", id = "merge", background = "#1a1430", touch = { pause = true } }
world.gravity = vec(0, tweak(1400, 300, 3000))
input.bind("drop", "mouse1", "space", "pad_a")
input.bind("restart", "r", "pad_back")

local LEFT, RIGHT, LINE, FLOOR = 430, 850, 170, 660
local GROWTH = tweak(1.25, 1.15, 1.4)
local RELOAD = tweak(0.4, 0.1, 1)
local PATIENCE = tweak(2.5, 0.5, 5) -- The seconds that a fruit may stay over the line.
local HUES = { 0.62, 0.97, 0.75, 0.15, 0.07, 0.26, 0.9, 0.52, 0.02, 0.4 } -- One for each size of fruit.
local MELON, INK, GREY = #HUES, "#2b1b3d", "#8b94b3"

local Fruit = kind { bounce = tweak(0.15, 0, 0.8), friction = 0.25, spin_damping = 2, danger = 0 }
local Label = kind { solid = false, gravity_scale = 0, vy = -60, lifetime = 0.9, upright = true, z = 1 }

local held, upcoming, biggest = 1, 2, 1
local aim, cooldown = 640, 0
local score, best, chain, danger, over = 0, 0, 0, 0, false

local function size(tier) return 17 * GROWTH ^ (tier - 1) end

local function shade(tier) return color.hsv(HUES[tier], 0.6, 0.97) end

local function add_fruit(pos, tier) return Fruit { pos = pos, tier = tier, radius = size(tier) } end

function scene.layout()
  local left, right, rim, floor = LEFT - 5, RIGHT + 5, LINE - 30, FLOOR + 5
  world.wall { left, rim, left, floor, right, floor, right, rim, radius = 5, color = "#8f86c9" }
  world.bounds(LEFT, -500, RIGHT - LEFT, FLOOR + 500)
end

function scene.init() best = storage.load("best") or 0 end

function scene.update(dt)
  if world.paused then return end
  cooldown = cooldown - dt
  -- A finger cannot hover, so it aims while it is down.
  local drops = (input.touch_screen and input.released or input.pressed)("drop")
  if input.pressed("restart") or over and cooldown < 0 and drops then scene.restart() end
  if over then return end

  if input.mouse_delta:length() > 0 or input.down("mouse1") then aim = input.mouse.x end
  aim = math.max(LEFT + size(held), math.min(aim + input.move().x * 420 * dt, RIGHT - size(held)))
  if drops and cooldown <= 0 then
    add_fruit(vec(aim + random.range(-0.5, 0.5), 90), held)
    held, upcoming, cooldown, chain = upcoming, random.int(1, 5), RELOAD, 0
    audio.play("blip", { volume = 0.3, pitch = 0.7 })
  end

  danger = 0
  for _, fruit in ipairs(world.bodies(Fruit)) do
    fruit.danger = fruit.y - fruit.radius < LINE and fruit.danger + dt or 0
    danger = math.max(danger, fruit.danger)
  end
  if danger > PATIENCE then
    over, cooldown = true, 1
    audio.play("lose")
    camera.shake(12)
  end
end

-- Each further merge from one drop is worth more. Two melons leave nothing but points.
function Fruit:hit(other, contact)
  if contact.speed > 300 then audio.play("thud", { volume = 0.3, pitch = 40 / self.radius }) end
  if over or other.tier ~= self.tier then return end
  local pos, tier = self.pos:lerp(other.pos, 0.5), self.tier + 1
  self:remove()
  other:remove()
  chain = chain + 1
  local points = (1 << self.tier) * chain
  score = score + points
  if score > best then
    best = score
    storage.save("best", best)
  end
  Label { pos = pos, text = chain > 1 and ("+%d  ×%d"):format(points // chain, chain) or "+" .. points }
  particles.burst(pos, "sparks", { color = shade(self.tier), count = 6 * tier, area = self.radius })
  audio.play("pop", { pitch = 1.5 - tier / 10 + chain / 8 })
  if tier > 5 then camera.shake(tier - 3) end
  if tier >= MELON then
    particles.burst(pos, "confetti", { count = 200 })
    audio.play("win")
  end
  if tier > MELON then return end
  biggest = math.max(biggest, tier)
  local fruit = add_fruit(pos, tier)
  fruit.radius = self.radius
  timer.tween(fruit, 0.2, { radius = size(tier) }, "back_out")
end

local function draw_fruit(pos, radius, tier, worried)
  local tint = shade(tier)
  draw.push(pos, 0, radius / 20)
  draw.circle(0, 0, 20, color.mix(tint, INK, 0.25))
  draw.circle(-0.8, -1, 18.2, tint)
  draw.arc(0, 0, 15, 3.5, 4.2, "#ffffff80", 2)
  draw.polygon({ 0, -14, 2, -18.5, 7, -19.5, 5, -15 }, "#1f8a5b")
  for side = -1, 1, 2 do
    draw.circle(side * 6, -1, worried and 2.6 or 1.9, INK)
    draw.circle(side * 10.5, 4, 2.6, "#ff406040")
  end
  if worried then
    draw.ring(0, 7, 2.6, INK, 1.3)
  else
    draw.arc(0, 2.5, 3.6, 0.5, math.pi - 0.5, INK, 1.3)
  end
  draw.pop()
end

function Fruit:draw() draw_fruit(vec(0, 0), self.radius, self.tier, over or self.danger > 0.6) end

function Label:draw()
  local tint = color.fade("white", math.min(1, 3 * self.lifetime))
  draw.text(self.text, 0, -20, { size = 24, align = "center", color = tint })
end

function scene.backdrop()
  draw.gradient(LEFT, LINE - 30, RIGHT - LEFT, FLOOR - LINE + 30, "#1a1430", "#352a5e")
  local alarm = danger > 0.6 and 0.7 + 0.3 * math.sin(scene.time * 14) or 0.3
  for x = LEFT + 9, RIGHT - 12, 20 do
    draw.line(x, LINE, x + 10, LINE, color.fade("#ff5c7a", alarm), 3)
  end
  if over then return end
  local from = vec(aim, 90)
  local landing = world.raycast(from, vec(aim, FLOOR + 10), { radius = size(held) - 1 })
  if landing then
    draw.line(from, from + vec(0, landing.distance), "#ffffff18")
    draw.ring(from + vec(0, landing.distance), size(held), color.fade(shade(held), 0.35))
  end
  draw_fruit(from, size(held) * (1 - math.max(0, cooldown / RELOAD)), held)
end

local function caption(text, x, y) draw.text(text, x, y, { size = 16, color = GREY, align = "center" }) end

function scene.hud()
  caption("SCORE", 215, 160)
  draw.text(score, 215, 182, { size = 56, align = "center" })
  caption("BEST  " .. best, 215, 256)
  caption("NEXT", 215, 400)
  draw_fruit(vec(215, 485), size(upcoming), upcoming)

  draw.ring(1065, 390, 130, "#2b2350", 3)
  caption(biggest == MELON and "A melon!\nNow make two." or "Grow\na melon", 1065, 370)
  for tier = 1, MELON do
    local pos, radius = vec(1065, 390) + vec.polar(-1.3 + tier * 0.3 + tier ^ 2 * 0.027, 130), 10 + 3 * tier
    draw_fruit(pos, radius, tier)
    if tier > biggest then draw.circle(pos, radius + 1, "#1a1430b8") end
  end

  if over then
    draw.rect(LEFT + 30, 310, RIGHT - LEFT - 60, 140, "#120d24e8", { radius = 18 })
    draw.text("The jar is full", 640, 335, { size = 40, align = "center" })
    caption((input.touch_screen and "Tap" or "Click") .. " to try again", 640, 400)
  end
  local help = "Mouse, arrows: aim   ·   Click, Space: drop   ·   Esc: pause"
  if input.touch_screen then help = "Drag to aim, and let go to drop" end
  local text_size = input.touch_screen and 28 or 15
  draw.text(help, 640, 703 - text_size, { size = text_size, color = GREY, align = "center" })
  if ui.pause { "Restart" } == "Restart" then scene.restart() end
end
