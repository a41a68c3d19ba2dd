-- Pull back and let go, to knock the imps out of their towers. Stones that are left over score too.
local ui = require "orrery.ui"

scene.config {
  api = 2,
  title = "Slingshot",
  id = "slingshot",
  background = "#1b1f47",
  touch = { pause = true },
}
world.gravity = vec(0, tweak(900, 300, 2000))
input.bind("restart", "r", "pad_back")

local GROUND, SLING, REACH, STONES = 640, vec(200, 510), 110, 4
local POWER = tweak(10, 5, 16)
local INK, GOLD, GREY = "#1b1f47", "#ffd166", "#aab2d5"

-- A knock takes from `health` the speed that it gives, in pixels a second.
local Target = kind { bounce = 0, friction = 0.7, worth = 50 }
local Wood = kind(Target, { color = "#d99a62", health = tweak(900, 100, 2000) })
local Ice = kind(Target, { color = "#a5e3ffd0", health = 260, friction = 0.4 })
local Rock = kind(Target, { color = "#8f98b8", health = 2500 })
local Imp = kind(Target, { radius = 19, color = "#5fe0a8", health = 200, worth = 500, rolling = 0.1 })
local Stone = kind { radius = 16, mass = 2600, bounce = 0.25, rolling = 0.3, color = "#ff7a70", trail = 0.5 }
local Label = kind { solid = false, gravity_scale = 0, vy = -50, lifetime = 1, z = 2 }

local level, score, score_before, best = 1, 0, 0, 0
local stones, grip, waited, outcome = STONES, nil, 0, nil

-- Each of these builds on the height `y`, and returns the height of its top.
local function block(Material, x, y, width, height)
  Material { shape = geom.box(width, height, { radius = 2 }), x = x, y = y - height / 2 }
  return y - height
end

local function imp(x, y) Imp { x = x, y = y - Imp.radius } end

local function room(Material, x, y, has_imp)
  if has_imp then imp(x, y) end
  block(Material, x - 48, y, 18, 84)
  return block(Material, x, block(Material, x + 48, y, 18, 84), 130, 16)
end

local function roof(x, y)
  Wood { shape = geom.polygon { -65, 0, 0, -44, 65, 0 }, x = x, y = y, color = "#c9605a" }
end

local function cliff(x, width, height)
  world.box { x - width / 2, GROUND - height, width, height, color = "#2b2a55", friction = 0.8 }
  return GROUND - height
end

local LEVELS = {
  function() roof(900, room(Wood, 900, room(Wood, 900, GROUND, true), true)) end,
  function()
    for i = 0, 4 do
      block(i % 2 == 0 and Wood or Ice, 640 + 85 * i, GROUND, 18, 130 + 12 * i)
    end
    imp(1100, room(Ice, 1100, GROUND, true))
  end,
  function()
    local y = cliff(1010, 360, 110)
    roof(1090, room(Ice, 1090, room(Wood, 1090, room(Wood, 1090, y, true)), true))
    imp(930, room(Rock, 930, y))
  end,
  function()
    local plank = Wood { shape = geom.capsule(320, 8), x = 800, y = GROUND - 190, health = math.huge }
    world.hinge { a = vec(800, GROUND - 190), b = plank, limits = { -0.6, 0.6 }, hertz = 0.6, damping = 0.2 }
    cliff(800, 16, 174)
    imp(670, GROUND - 198)
    imp(930, GROUND - 198)
    roof(1100, room(Wood, 1100, room(Ice, 1100, GROUND, true)))
  end,
  function()
    local weight = Rock { shape = geom.box(64, 64, { radius = 12 }), x = 780, y = 400, health = math.huge }
    world.rope { a = vec(780, -10), b = weight, at_b = vec(780, 376) }
    cliff(660, 40, 150)
    imp(900, room(Ice, 900, room(Wood, 900, room(Rock, 900, GROUND), true)))
    roof(1080, room(Ice, 1080, room(Wood, 1080, GROUND, true)))
  end,
  function()
    for floor = 0, 3 do
      for i = 0, 3 - floor do
        local x, Material = 730 + 66 * floor + 132 * i, ({ Wood, Ice, Wood, Ice })[floor + 1]
        local top = room(Material, x, GROUND - 100 * floor, (floor + i) % 3 == 0)
        if floor == 3 then roof(x, top) end
      end
    end
  end,
}

function scene.layout() world.box { -500, GROUND, 2300, 200, color = "#14152e", friction = 0.8 } end

function scene.init(data)
  if data then
    level, score, score_before = data.level, data.score, data.score
  end
  best = storage.load("best") or 0
  LEVELS[level]()
end

local function award(points, pos)
  score = score + points
  Label { pos = pos, text = points, size = points > 100 and 30 or 18 }
end

local function finish(has_won)
  outcome = has_won and (level == #LEVELS and "Every tower is down!" or "Cleared!") or "Out of stones"
  audio.play(has_won and "win" or "lose")
  if not has_won then return end
  if stones > 0 then award(1000 * stones, SLING - vec(0, 50)) end
  particles.burst(640, 260, "confetti", { count = 120 })
  best = math.max(best, score)
  storage.save("best", best)
end

-- On a small screen a finger goes further for the same pull, or it could not aim.
local function pull()
  local gearing = math.max(1, 2 * input.finger_size / REACH)
  return grip and ((input.mouse - grip) / gearing):limited(REACH) or vec.zero
end

local function restart_level() scene.restart { level = level, score = score_before } end

local function shot() return { pos = SLING + pull(), vel = pull() * -POWER, lifetime = 6 } end

local function go_on()
  if world.count(Imp) > 0 then return restart_level() end
  scene.restart(level < #LEVELS and { level = level + 1, score = score } or nil)
end

function scene.update(dt)
  if world.paused then
    grip = nil
    return
  end
  if input.pressed("restart") then restart_level() end
  if outcome then return input.pressed("mouse1") and go_on() end

  if input.pressed("mouse1") and stones > 0 then grip = input.mouse end
  if input.released("mouse1") then
    if pull():length() > 15 then
      Stone(shot())
      stones, waited = stones - 1, 0
      audio.play("whoosh")
    end
    grip = nil
  end

  local has_won = world.count(Imp) == 0
  if has_won or stones == 0 then waited = waited + dt end
  if waited > (has_won and 1.5 or 6) then finish(has_won) end
end

function Target:smash()
  award(self.worth, self.pos)
  local splinters = { color = self.color, count = 14, area = self.radius / 2, speed = { 40, 220 } }
  particles.burst(self.pos, "confetti", splinters)
  audio.play(self:is(Imp) and "pop" or "hit", { volume = 0.5 })
  self:remove()
end

function Target:hit(_, contact)
  if contact.speed < 60 then return end
  if contact.speed > 200 then audio.play("thud", { volume = 0.3, pitch = 50 / self.radius }) end
  self.health = self.health - contact.impulse / self.mass
  if self.health < 0 and not outcome then self:smash() end
end

function Imp:update()
  if self.y > 800 and not outcome then self:smash() end
end

function Stone:hit(_, contact) camera.shake(contact.speed / 200) end

function Imp:draw()
  draw.circle(0, 0, self.radius, self.color)
  for side = -1, 1, 2 do
    draw.polygon({ side * 6, -16, side * 17, -26, side * 16, -8 }, self.color)
    draw.circle(side * 7, -3, 5.5, "white")
    draw.circle(side * 7 - 2, -3, grip and 1.8 or 2.8, INK)
  end
  if grip then return draw.ring(0, 9, 3, INK) end
  draw.arc(0, 4, 7, 0.6, math.pi - 0.6, INK)
end

function Label:draw()
  local tint = color.fade(GOLD, 3 * self.lifetime)
  draw.text(self.text, 0, -20, { size = self.size, align = "center", color = tint })
end

function scene.backdrop()
  draw.gradient(-20, -20, 1320, GROUND + 20, "#1b1f47", "#b0587a")
  draw.glow(470, 520, 300, "#ffc98a60")
  draw.circle(470, 520, 64, "#ffdcae")
  local hills = { -20, 660, -20, 470, 190, 560, 340, 500, 560, 600, 820, 480, 1300, 590, 1300, 660 }
  draw.polygon(hills, "#59386c")
  draw.line(SLING.x, GROUND, SLING.x, SLING.y + 55, "#a8693f", 12)
  draw.arc(SLING.x, SLING.y + 25, 26, 0, math.pi, "#a8693f", 10)
  for side = -1, 1, 2 do
    draw.line(SLING + vec(26 * side, 25), SLING + vec(26 * side, -4), "#a8693f", 10)
    draw.line(SLING + vec(26 * side, 0), SLING + pull(), "#e8c9a0", 4 - pull():length() / 60)
  end
end

function scene.draw()
  for i = 1, stones do
    local pos = i == 1 and SLING + pull() or vec(220 - 38 * i, GROUND - Stone.radius)
    draw.circle(pos, Stone.radius, Stone.color)
  end
  local path = pull():length() > 15 and world.predict(Stone, 0.55, shot()) or {}
  for i = 3, #path, 3 do
    draw.circle(path[i], 3.5, color.fade("white", 1 - i / 39))
  end
end

function scene.hud()
  draw.text(score, 40, 24, { size = 44 })
  draw.text("BEST  " .. best, 42, 80, { size = 16, color = GREY })
  draw.text(("LEVEL  %d / %d"):format(level, #LEVELS), 1240, 36, { size = 18, color = GREY, align = "right" })
  if outcome then
    draw.rect(400, 150, 480, 130, "#120d24e0", { radius = 18 })
    draw.text(outcome, 640, 172, { size = 40, align = "center" })
    local again = world.count(Imp) > 0 and "try again" or level < #LEVELS and "go on" or "play again"
    local prompt = (input.touch_screen and "Tap to " or "Click to ") .. again
    draw.text(prompt, 640, 234, { size = 16, color = GREY, align = "center" })
  end
  local help = "Drag back and let go: shoot   ·   Esc: pause"
  if input.touch_screen then help = "Drag back from anywhere, and let go" end
  local size = input.touch_screen and 28 or 15
  draw.text(help, 640, 703 - size, { size = size, color = "#8b94b3", align = "center" })
  if ui.pause { "Restart" } == "Restart" then restart_level() end
end
