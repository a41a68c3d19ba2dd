-- The longest tick, in milliseconds of CPU time, with the step multiplier of play and with Lua's own.
-- 300,000 tables are alive, and each tick makes 5,000 more. Run it with lua5.4.
local alive = {}
for row = 1, 600 do
  alive[row] = {}
  for i = 1, 500 do
    alive[row][i] = { i }
  end
end

for _, multiplier in ipairs { 16, 100 } do
  collectgarbage("incremental", 172, multiplier)
  collectgarbage()
  local longest = 0
  for _ = 1, 200 do
    local start = os.clock()
    for i = 1, 5000 do
      local _ = { i }
    end
    longest = math.max(longest, os.clock() - start)
  end
  print(("multiplier %d: %.1f ms, with %d tables"):format(multiplier, longest * 1000, #alive * 500))
end
