-- luacheck: globals love
-- crowd.lua in LÖVE: love.physics, and a SpriteBatch refilled each frame.
local ffi = require("ffi")
ffi.cdef("void glFinish(void);")
local gl = ffi.load("libGL.so.1")

local SPEED, TURN, DT, WARM_UP, FRAMES = 120, 2, 1 / 60, 20, 60

local function make_bodies(world, count, spacing)
  local edges = love.physics.newChainShape(true, 0, 0, 1280, 0, 1280, 720, 0, 720)
  love.physics.newFixture(love.physics.newBody(world), edges)
  local bodies, columns = {}, math.ceil(1280 / spacing)
  for i = 0, count - 1 do
    local x = (i % columns + 0.5) * 1280 / columns
    local y = (math.floor(i / columns) + 0.5) * 720 / math.ceil(count / columns)
    local body = love.physics.newBody(world, x, y, "dynamic")
    local fixture = love.physics.newFixture(body, love.physics.newCircleShape(0.31 * spacing))
    fixture:setRestitution(1)
    fixture:setFriction(0)
    body:setLinearVelocity((2 * math.random() - 1) * SPEED, (2 * math.random() - 1) * SPEED)
    bodies[i + 1] = body
  end
  return bodies
end

local function steer(body)
  local x, y = body:getPosition()
  local dx, dy = x - 640, y - 360
  local scale = SPEED / math.sqrt(dx * dx + dy * dy + 1)
  local vx, vy = body:getLinearVelocity()
  body:setLinearVelocity(vx + (-dy * scale - vx) * TURN * DT, vy + (dx * scale - vy) * TURN * DT)
end

function love.load(arguments)
  local style, count = arguments[1], tonumber(arguments[2])
  love.physics.setMeter(10)
  local world = love.physics.newWorld(0, 0, false)
  local bodies = make_bodies(world, count, math.sqrt(1280 * 720 / count))
  local disc = love.image.newImageData(7, 7)
  disc:mapPixel(
    function(x, y) return 1, 1, 1, math.min(math.max(3.5 - math.sqrt((x - 3) ^ 2 + (y - 3) ^ 2), 0), 1) end
  )
  local batch = love.graphics.newSpriteBatch(love.graphics.newImage(disc), count, "stream")
  love.graphics.setCanvas(love.graphics.newCanvas(1280, 720))

  local start, ticking = 0, 0
  for frame = -WARM_UP, FRAMES - 1 do
    local before = love.timer.getTime()
    if frame == 0 then start = before end
    for i = 1, style == "plain" and 0 or count do
      steer(bodies[i])
    end
    world:update(DT)
    if frame >= 0 then ticking = ticking + love.timer.getTime() - before end
    batch:clear()
    for i = 1, count do
      local x, y = bodies[i]:getPosition()
      batch:add(x - 3.5, y - 3.5)
    end
    love.graphics.clear(0.05, 0.06, 0.1)
    love.graphics.draw(batch)
    gl.glFinish()
  end
  print(("%.3f %.3f"):format((love.timer.getTime() - start) * 1000 / FRAMES, ticking * 1000 / FRAMES))
  love.graphics.setCanvas()
  love.event.quit()
end
