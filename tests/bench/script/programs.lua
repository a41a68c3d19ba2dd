-- Small programs that run alike on Orrery, on stock Lua 5.4 and on LuaJIT. Prints the least CPU time
-- of each, in milliseconds. compare.sh runs it on all three.
local ROUNDS = 15

local function table_of(count, key_for)
  local t = {}
  for i = 1, count do
    t[key_for(i)] = i
  end
  return t
end

local function name(i) return "key" .. i end

local function sum_pairs(t, times)
  local sum = 0
  for _ = 1, times do
    for _, value in pairs(t) do
      sum = sum + value
    end
  end
  return sum
end

local objects, fields, names =
  table_of(2000, function() return {} end), table_of(6, name), table_of(10000, name)

local PROGRAMS = {
  {
    "loops",
    function()
      local movers = table_of(1000, function(i) return i end)
      for i = 1, #movers do
        movers[i] = { x = i, y = 0, vx = 1.5, vy = 0.5 }
      end
      for _ = 1, 100 do
        for _, m in ipairs(movers) do
          m.x, m.y = m.x + m.vx / 60, m.y + m.vy / 60
        end
        for i = 1, #movers do
          movers[i].vy = movers[i].vy + 0.25
        end
      end
    end,
  },
  {
    "sort",
    function()
      local list = {}
      for i = 1, 10000 do
        list[i] = i * 7919 % 10007
      end
      table.sort(list, function(a, b) return a < b end)
    end,
  },
  {
    "strings",
    function()
      local words = {}
      for i = 1, 5000 do
        words[#words + 1] = ("%s %d"):format(name(i % 100), i)
      end
      local text, letters = table.concat(words, ", "), 0
      for word in text:gsub("key", "word"):gmatch("%a+") do
        letters = letters + #word:upper()
      end
    end,
  },
  {
    "maths",
    function()
      local sum = 0
      for i = 1, 40000 do
        sum = sum + math.sin(i * 0.001) * math.sqrt(i) + math.floor(i / 3)
      end
    end,
  },
  { "pairs, 2,000 tables as keys", function() sum_pairs(objects, 100) end },
  { "pairs, 6 string keys", function() sum_pairs(fields, 30000) end },
  {
    "next(t) == nil, 10,000 keys",
    function()
      for _ = 1, 200000 do
        if next(names) == nil then return end
      end
    end,
  },
  {
    "draining 10,000 keys with next",
    function()
      local t = table_of(10000, name)
      for _ = 1, 10000 do
        t[next(t)] = nil
      end
    end,
  },
}

for _, program in ipairs(PROGRAMS) do
  local least = math.huge
  for _ = 1, ROUNDS do
    local start = os.clock()
    program[2]()
    least = math.min(least, os.clock() - start)
  end
  print(("%s\t%.3f"):format(program[1], least * 1000))
end
