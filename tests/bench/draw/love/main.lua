-- luacheck: globals love
-- The workloads of draw_bench.c in LÖVE, by its fastest means: a SpriteBatch, refilled each frame.
local ffi = require("ffi")
ffi.cdef("void glFinish(void);")
local gl = ffi.load("libGL.so.1")

local WIDTH, HEIGHT, WARM_UP, FRAMES = 1280, 720, 3, 15

-- A square of `cells` by `cells` discs, and a quad for each.
local function make_sheet(cell, cells, soft)
  local side, middle = cell * cells, (cell - 1) / 2
  local pixels = love.image.newImageData(side, side)
  pixels:mapPixel(function(x, y)
    local inside = cell / 2 - math.sqrt((x % cell - middle) ^ 2 + (y % cell - middle) ^ 2)
    return 1, 1, 1, math.max(0, math.min(soft and inside / (cell / 2) or inside, 1))
  end)
  local quads = {}
  for i = 0, cells * cells - 1 do
    quads[i] = love.graphics.newQuad(i % cells * cell, math.floor(i / cells) * cell, cell, cell, side, side)
  end
  return love.graphics.newImage(pixels), quads
end

function love.load(arguments)
  local workload, count = arguments[1], tonumber(arguments[2])
  local cell, cells = 7, 1
  if workload == "sprites" or workload == "draw.image" then
    cell, cells = 16, 4
  end
  local sheet, quads = make_sheet(cell, cells, workload == "particles")
  local batch = love.graphics.newSpriteBatch(sheet, count, "stream")
  love.graphics.setCanvas(love.graphics.newCanvas(WIDTH, HEIGHT))
  love.graphics.setBlendMode(workload == "particles" and "add" or "alpha")

  local state = 1
  local function uniform()
    state = (state * 1664525 + 1013904223) % 2 ^ 32
    return math.floor(state / 256) / 2 ^ 24
  end
  local times, cpu_start = {}, 0
  for frame = 1 - WARM_UP, FRAMES do
    if frame == 1 then cpu_start = os.clock() end
    local start = love.timer.getTime()
    state = 1
    batch:clear()
    for i = 0, count - 1 do
      local x = uniform() * WIDTH
      batch:setColor(i % 10 / 10, 0.6, 0.8)
      batch:add(quads[i % (cells * cells)], x - cell / 2, uniform() * HEIGHT - cell / 2)
    end
    love.graphics.clear(0.05, 0.06, 0.1)
    love.graphics.draw(batch)
    gl.glFinish()
    if frame >= 1 then times[frame] = love.timer.getTime() - start end
  end
  table.sort(times)
  print(("%.2f %.2f"):format(times[math.ceil(FRAMES / 2)] * 1000, (os.clock() - cpu_start) * 1000 / FRAMES))
  love.graphics.setCanvas()
  love.event.quit()
end
