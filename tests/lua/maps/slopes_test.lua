-- Characters and loose bodies on hills of sloping tiles, also under the timeline and the debugger.
local support = require "support"

local function shaped(id, points)
  return ('<tile id="%d"><objectgroup><object><polygon points="%s"/></object></objectgroup></tile>'):format(
    id,
    points
  )
end

-- Tile 1 is a block, 2 rises at 45 degrees, and 3 and 4 are the halves of a gentler rise.
local TILES = shaped(1, "0,10 10,0 10,10") .. shaped(2, "0,10 10,5 10,10") .. shaped(3, "0,5 10,0 10,10 0,10")
local FLIPPED, COLUMNS, ROWS = 0x80000000, 120, 40

-- Each stretch is its tiles, with the heights at their right edges.
local STRETCHES = {
  { { 0, 0 } },
  { { 2, 1 } },
  { { 2 | FLIPPED, -1 } },
  { { 3, 0.5 }, { 4, 1 } },
  { { 4 | FLIPPED, -0.5 }, { 3 | FLIPPED, -1 } },
}

-- A map of random hills, and the y of the ground at the edge of each column.
local function hills(seed)
  math.randomseed(seed)
  local tops, ground = {}, { 120 }
  while #tops < COLUMNS do
    local y, stretch = ground[#ground], STRETCHES[#tops < 4 and 1 or math.random(#STRETCHES)]
    local rise = stretch[#stretch][2]
    for _, step in ipairs(math.abs(y - 10 * rise - 120) < 70 and stretch or {}) do
      tops[#tops + 1] = { tile = step[1], row = y // 10 - (rise < 0 and 0 or 1) }
      ground[#ground + 1] = y - 10 * step[2]
    end
  end

  local cells = {}
  for cell = 0, COLUMNS * ROWS - 1 do
    local top, row = tops[cell % COLUMNS + 1], cell // COLUMNS
    cells[cell + 1] = row > top.row and 1 or row == top.row and top.tile or 0
  end
  local level = support.tmx(support.layer(table.concat(cells, ",")), "", TILES)
  return level:gsub('width="2" height="2"', ('width="%d" height="%d"'):format(COLUMNS, ROWS)), ground
end

local SCENE = [[
  scene.config { api = 2 }
  world.gravity = vec(0, 1000)
  Hero = kind { shape = %s, response = "slide", run = 0 }
  airborne = 0
  function scene.layout() map = world.map("level", { solid = "Ground" }) end
  function scene.init() hero = Hero { x = 20, y = 110 } end
  function Hero:update()
    self.vx = self.run
    if self.run ~= 0 and not self.ground then airborne = airborne + 1 end
  end]]

local function play(level, shape)
  local files =
    { ["main.lua"] = SCENE:format(shape or "geom.box(8, 14)"), level = level, ["sheet.png"] = support.SHEET }
  local game = launch { files = files }
  game:step(20)
  return game
end

local function ground_at(ground, x)
  local column = math.floor(x / 10)
  return ground[column + 1] + (ground[column + 2] - ground[column + 1]) * (x / 10 - column)
end

-- A box of 8 by 14 rests on the highest point under it.
local function resting_y(ground, x)
  local edge = math.max(x - 4, math.min((x + 5) // 10 * 10, x + 4))
  return math.min(ground_at(ground, x - 4), ground_at(ground, edge), ground_at(ground, x + 4)) - 7
end

local SEEDS = tonumber(os.getenv("ORRERY_SEEDS")) or 2

for _, shape in ipairs { "geom.box(8, 14)", "geom.circle(6)", "geom.box(30, 9, { radius = 3 })" } do
  test(shape .. " keeps to the hills and to its speed, there and back", function()
    for seed = 1, SEEDS do
      local level, ground = hills(seed)
      local game = play(level, shape)
      for leg, speed in ipairs { 200, -300, 1500, -600 } do
        local x, ticks = game:eval("hero.x"), 1100 * 60 // math.abs(speed)
        game:eval("hero.run = " .. speed)
        for tick = 1, ticks do
          game:step()
          local pos, label = game:eval("hero.pos"), ("seed %d, leg %d, tick %d"):format(seed, leg, tick)
          assert_near(pos.x, x + speed * tick / 60, 0.05, label)
          if shape == "geom.box(8, 14)" then assert_near(pos.y, resting_y(ground, pos.x), 0.01, label) end
        end
      end
      assert_equal(game:eval("airborne"), 0, "seed " .. seed)
    end
  end)
end

test("nothing that is thrown at the hills gets into them", function()
  for seed = 1, SEEDS do
    local level, ground = hills(seed)
    local game = play(level)
    game:eval([[world.bounds(0, -500, 1190, 800)
      for i = 1, 60 do
        world.circle { x = 18 * i, y = 20, vel = random.direction() * 2000, shape = random.pick {
          geom.circle(1), geom.circle(5), geom.box(3, 3), geom.box(14, 5) } }
      end]])
    game:step(120)
    for _, body in ipairs(game:eval("world.bodies()")) do
      assert(body.pos.y < ground_at(ground, body.pos.x), ("seed %d: %s"):format(seed, body.pos))
    end
  end
end)

test("a slope is solid inside", function()
  local game = support.show(support.tmx(support.layer("2,0,0,0"), "", TILES), 'solid = "Ground"')
  assert_equal(game:eval("world.find_space(0.5, function() return vec(7, 7) end)"), nil)
  assert_equal(game:eval("world.path(vec(7, 7), vec(7.5, 7))"), nil)
  game:eval("ball = world.circle { radius = 1, pos = vec(6, 6) }")
  game:step(60)
  assert(game:eval("ball.x + ball.y") <= 10 - math.sqrt(2) + 0.02)
end)

test("a concave outline is solid where it is, and open in its notch", function()
  local NOTCHED = shaped(0, "0,0 5,6 10,0 10,10 0,10")
  local game = support.show(support.tmx(support.layer("1,0,0,0"), "", NOTCHED), 'solid = "Ground"')
  for point, is_free in pairs { ["5, 2"] = true, ["2, 7"] = false, ["8, 7"] = false } do
    assert_equal(
      game:eval(("world.find_space(0.5, function() return vec(%s) end) ~= nil"):format(point)),
      is_free
    )
  end
  assert_near(game:eval("world.raycast(vec(4, -5), vec(4, 20)).point"), vec(4, 4.8), 1e-6)
end)

test("a character's jump is predicted to the bit, and the asking changes nothing", function()
  local game = play((hills(1)))
  game:eval("Hero.update = nil; hero.vel = vec(150, -300)")
  game:step(3)
  local hash, path = game:hash(), game:eval("(world.predict(hero, 2))")
  assert_equal(game:hash(), hash)
  for tick = 1, 120 do
    game:step()
    assert_equal(game:eval("hero.pos"), path[tick], "tick " .. tick)
  end
  assert(game:eval("hero.ground ~= nil and hero.x > 300"))

  -- One that is not yet spawned lands as a character does.
  path = game:eval("(world.predict(Hero, 1, { pos = vec(20, 50) }))")
  assert_near(path[60], vec(20, 113), 0.01)
end)

test("a pause in mid-jump changes nothing but the tick", function()
  local ends = {}
  for i, pause in ipairs { 0, 30 } do
    local game = play((hills(1)))
    game:eval("hero.run, hero.vy = 100, -300")
    game:step(10)
    game:eval("world.paused = true")
    game:step(pause)
    assert_near(game:eval("hero.air_time"), 10 / 60)
    game:eval("world.paused = false")
    game:step(60)
    ends[i] = { game:eval("hero.pos, hero.vel, hero.air_time") }
  end
  assert_equal(ends[2], ends[1])
end)

test("a run over hills that are saved anew under it rewinds and replays", function()
  for seed = 1, SEEDS do
    local game = play((hills(seed)))
    game:eval("hero.run = 200")
    game:step(100)
    local level, ground = hills(seed + 1)
    game:write("level", level)
    game:step(100)
    local pos, hash = game:eval("hero.pos"), game:hash()
    assert_near(pos.y, resting_y(ground, pos.x), 0.01, "seed " .. seed)

    game:rewind(150)
    game:play()
    assert_equal(game:hash(), hash)
  end
end)

test("the debugger finds the step in which a character landed", function()
  local game = play((hills(1)))
  local why = game:why("hero.air_time")
  assert_equal({ why.cause, why.after, why.tick }, { "physics", 0, math.ceil(60 * math.sqrt(2 * 3 / 1000)) })
end)
