-- 100,000 live tables: instances of a class, made in play. A tenth hold a closure each.
local Thing = {}
Thing.__index = Thing

local things

function Thing.new(i)
  local thing = setmetatable({ x = i, y = -i, name = "thing" }, Thing)
  if i % 10 == 0 then thing.done = function() return thing.x > i end end
  return thing
end

function scene.layout() world.bounds() end

function scene.init()
  things = {}
  for i = 1, 100000 do
    things[i] = Thing.new(i)
  end
end

function scene.update() things[1].x = things[1].x + 1 end
