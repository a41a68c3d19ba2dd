-- A galaxy of 10,000 stars, each pulled by all the others. Drop in a black hole and tear it apart.
scene.config { api = 2, title = "Galaxy", id = "galaxy", background = "#04050d" }
camera.controls = true
world.softening = tweak(14, 2, 40)
world.time_scale = tweak(1, 0, 3)

local STARS, SIZE, ARMS, TWIST = 10000, 380, 2, 3.2
local CORE_MASS, DISC_MASS = 5e5, 1.5e5

local Star = kind { mass = DISC_MASS / STARS, attracts = true, solid = false }
local Core =
  kind { radius = 9, mass = CORE_MASS, color = "#ffd9a0", glow = 1.5, attracts = true, solid = false }

local core

-- Stars are made from the middle outwards, so `share` is also the part of the disc that lies within.
local function add_star(share)
  local distance = 14 + SIZE * (0.65 * share + 0.35 * share ^ 4)
  local scatter = random.range(-1, 1) ^ 3 * (random.chance(0.3) and 3 or 0.8) + random.range(-0.2, 0.2)
  local angle = random.int(1, ARMS) * 2 * math.pi / ARMS + TWIST * math.log(distance + 40) + scatter
  local pull = world.G
    * (CORE_MASS + DISC_MASS * share)
    * distance
    / (distance ^ 2 + world.softening ^ 2) ^ 1.5
  local tint = random.chance(0.04) and "#ff8fc7" or color.mix("#ffc98a", "#86b8ff", share * 2)
  Star {
    pos = core.pos + vec.polar(angle, distance),
    vel = vec.polar(angle - math.pi / 2, math.sqrt(pull * distance)),
    radius = 0.85 + math.random() ^ 14,
    color = color.fade(tint, random.range(0.5, 1)),
  }
end

function scene.init()
  core = Core { pos = scene.center }
  for i = 1, STARS do
    add_star(i / STARS)
  end
end

function scene.update()
  if input.pressed("mouse1") then
    Core({ pos = input.mouse, mass = CORE_MASS / 3, radius = 5, color = "#b794ff" }):orbit(core)
    audio.play("whoosh", { pitch = 0.4 })
  end
  if input.pressed("r") then scene.restart() end
end

function scene.backdrop()
  draw.glow(core.pos, 400, "#3550c050")
  draw.glow(core.pos, 150, "#ffb46b60")
end

function scene.hud()
  local help = "Click: add a black hole   ·   Wheel, right-drag: zoom, pan   ·   R: restart"
  draw.text(help, 640, 688, { size = 15, color = "#8b94b3", align = "center" })
end
