-- Scenes in which a plain method would cost far more than the job does.
--
--     orrery tests/bench/scenes/cliffs.lua --headless --ticks 100 --stats -- CASE [VARIANT]
local name, variant = scene.args[1], scene.args[2]
local CASES = {}

-- 5,000 bodies each make a query a tick. VARIANT is the filter: none, kind (300 in a corner), layer (5),
-- or ignore (all but those).
local function ask_of_a_crowd(query)
  local Dot, Rare = kind { radius = 4, layer = "dot" }, kind { radius = 4 }
  local filters = { kind = Rare, layer = { layer = "rare" }, ignore = { ignore = "dot" } }
  local dots, filter = {}, filters[variant]
  for i = 1, 5000 do
    dots[i] = Dot { x = i % 100 * 14, y = 120 + i // 100 * 14, vel = random.direction() * 20 }
  end
  for i = 1, 300 do
    Rare { x = i % 30 * 10, y = i // 30 * 10, vx = 1, layer = i % 60 == 0 and "rare" or nil }
  end
  return function()
    for _, dot in ipairs(dots) do
      query(dot, filter)
    end
  end
end

function CASES.nearest()
  return ask_of_a_crowd(function(dot, filter) world.nearest(dot.x + 9, dot.y, filter) end)
end

function CASES.at()
  return ask_of_a_crowd(function(dot, filter) world.at(dot.x, dot.y, filter) end)
end

-- With a filter the circle is wide, and finds about as many as the narrow one does without.
function CASES.within()
  return ask_of_a_crowd(function(dot, filter) world.within(dot.x, dot.y, filter and 200 or 25, filter) end)
end

function CASES.raycast()
  return ask_of_a_crowd(function(dot, filter) world.raycast(dot.x, dot.y, 150, 50, filter) end)
end

-- 2,000 bodies walk to one point among 60 boxes. VARIANT is push, bounce, or open to push with no boxes.
function CASES.walkers()
  local walkers, goal = {}, vec(640, 360)
  for i = 0, variant == "open" and -1 or 59 do
    world.box { 50 + i % 10 * 125, 45 + i // 10 * 120, 36, 36 }
  end
  for i = 1, 2000 do
    local pos = world.find_space(5, function() return random.in_rect(0, 0, 1280, 720) end)
    walkers[i] = world.circle { pos = pos, radius = 5, response = variant == "bounce" and "bounce" or "push" }
  end
  return function()
    for _, walker in ipairs(walkers) do
      walker.vel = (goal - walker.pos):normalized() * 80
    end
  end
end

-- 5,000 elastic bullets in the bounds. VARIANT is their speed.
function CASES.bullets()
  world.bounds()
  for i = 0, 4999 do
    local pos, vel = vec(8 + i % 100 * 12.7, 8 + i // 100 * 14.3), random.direction() * tonumber(variant)
    world.circle { pos = pos, vel = vel, radius = 2, bounce = 1, friction = 0 }
  end
end

-- 2,000 balls lie on one floor that was made VARIANT times.
function CASES.coincident()
  world.gravity = vec(0, 900)
  for _ = 1, tonumber(variant) do
    world.wall { 0, 600, 21000, 600 }
  end
  for i = 1, 2000 do
    world.circle { x = i * 10, y = 595, radius = 4 }
  end
end

-- 2,000 balls rain through a box with something large in it. VARIANT is none, planks (50, long and thin),
-- or compound (one ring of 200 pieces).
function CASES.large()
  world.gravity = vec(0, 900)
  world.bounds()
  for i = 1, variant == "planks" and 50 or 0 do
    world.circle { x = 640, y = 720 - i * 4.1, shape = geom.box(1000, 4), bounce = 0 }
  end
  if variant == "compound" then
    local parts = {}
    for i = 1, 200 do
      local angle = i * 2 * math.pi / 200
      parts[i] = { geom.box(6, 11), pos = vec.polar(angle, 340), angle = angle }
    end
    world.circle { x = 640, y = 375, shape = geom.compound(parts), bounce = 0 }
  end
  for i = 0, 1999 do
    world.circle { x = 420 + i % 50 * 9 + math.random(), y = 160 + i // 50 * 8.5, radius = 4, bounce = 0 }
  end
end

-- 1,200 balls lie on a floor, and a wheel is made over them. VARIANT is its radius; from 640 it has no room.
function CASES.crush()
  world.gravity = vec(0, 900)
  world.bounds(0, -1000, 1280, 1710)
  world.box { -100, 660, 1480, 100 }
  for i = 0, 1199 do
    local x, y = 10 + i % 120 * 10.5 + math.random() / 2, 655 - i // 120 * 10.5
    world.circle { x = x, y = y, radius = 5, bounce = 0.2, friction = 0.05 }
  end
  timer.after(0.5, function() world.circle { x = 640, y = 400, radius = tonumber(variant), bounce = 0.1 } end)
end

function scene.init() scene.update = CASES[name]() end
