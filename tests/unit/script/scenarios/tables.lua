-- Iteration against a plain model, and `#` of lists with holes.

test(
  "pairs and next follow a sorted model through random edits and collections",
  function()
    launch([[
    local universe = {}
    for i = -5, 40 do universe[#universe + 1] = i universe[#universe + 1] = i + 0.5 end
    for i = 100, 130 do universe[#universe + 1] = "a_shared_prefix_" .. i end
    for i = 1, 5 do universe[#universe + 1] = ("long"):rep(20) .. i end
    table.move({ false, true }, 1, 2, #universe + 1, universe)
    for i = 1, 40 do universe[#universe + 1] = {} end

    local function check(t, ...)
      local place = 0
      local function next_present()
        repeat place = place + 1 until place > #universe or t[universe[place] ] ~= nil
        return universe[place]
      end
      for key, value in ... do assert(key == next_present() and value == t[key]) end
      assert(next_present() == nil)
    end
    local function first(t)
      for _, key in ipairs(universe) do if t[key] ~= nil then return key end end
    end

    for round = 1, 60 do
      local t, low = {}, math.random(#universe)
      local high = math.min(#universe, low + (round % 3 == 0 and 10 or 200))
      for _ = 1, 80 do
        for _ = 1, math.random(0, 6) do
          local key, value = universe[math.random(low, high)], math.random(3) > 1 and round or nil
          if math.random(2) == 1 then t[key] = value else rawset(t, key, value) end
        end
        local action = math.random(7)
        if action == 1 then check(t, pairs(t)) end
        if action == 2 then check(t, next, t) end
        if action == 3 then collectgarbage("step") end
        if action == 4 and next(t) ~= nil then t[next(t)] = nil end
        if action == 5 and low <= 13 and high > 92 and #t < 30 then table.insert(t, round) end
        assert(next(t) == first(t))
      end
    end
  ]])
  end
)

test(
  "a traversal sees the keys that were there when it began",
  function()
    launch([[
    for size = 2, 30, 7 do
      local t = {}
      for i = 1, size do t[("k%02d"):format(i)] = i end
      for _ in pairs(t) do end
      t.k02 = nil
      local seen = 0
      for _ in pairs(t) do seen, t.k02, t.z = seen + 1, 2, 3 end
      assert(seen == size - 1)
      local step, state = pairs(t)
      for _ = 1, 2 do
        seen = 0
        for _, _, extra in step, state do seen = seen + 1 assert(extra == nil) end
        assert(seen == size + 1)
      end
    end
  ]])
  end
)

test(
  "sorted keys keep nothing alive, and a traversal outlasts their collection",
  function()
    launch([[
    local set, alive = {}, setmetatable({}, { __mode = "k" })
    for i = 1, 100 do
      local key = {}
      set[key], alive[key] = i, true
    end
    local seen = 0
    for key, i in next, set do
      for other, j in pairs(set) do if j == i + 1 or j == i + 2 then set[other] = nil end end
      collectgarbage()
      seen = seen + i
    end
    assert(seen == 34 * 101 // 2)
    collectgarbage()
    local count = 0
    for _ in pairs(alive) do count = count + 1 end
    assert(count == 34, count)
  ]])
  end
)

test(
  "ipairs obeys __index and stops at nil",
  function()
    launch([[
    local sum = 0
    for i, value in ipairs(setmetatable({ 1, nil, 3, false }, { __index = { [2] = 20 } })) do
      sum = sum + i * (value or 100)
    end
    assert(sum == 1 + 40 + 9 + 400)
  ]])
  end
)

test(
  "asking whether a large table is empty, and draining it, are not quadratic",
  function()
    launch(
      [[
    local t = {}
    for i = 1, 100000 do t[i % 2 == 0 and i or "k" .. i] = i end
    for _ = 1, 100000 do assert(next(t) == 2) end
    local count = 0
    while next(t) do t[next(t)], count = nil, count + 1 end
    assert(count == 100000)
  ]],
      { seconds = 20 }
    )
  end
)

test("# of a list with holes depends on neither addresses nor the collector", function()
  local SOURCE = [[
    local padding, lengths = {}, {}
    for i = 1, %d do padding[i] = {} end
    for _, make_key in ipairs { function(i) return "name" .. i end, function() return {} end } do
      local t, keys = {}, {}
      for i = 1, 12 do keys[i] = make_key(i) end
      for step = 1, 3000 do
        t[keys[math.random(12)] ] = math.random(2) == 1 or nil
        t[math.random(24)] = math.random(5) > 2 or nil
        if step %% %d == 0 then collectgarbage() end
        lengths[#lengths + 1] = #t
        assert((#t == 0 or t[#t]) and not t[#t + 1])
      end
    end
    print(table.concat(lengths, " "))]]
  local expected = launch(SOURCE:format(0, 1e9)).host:output()
  for _, period in ipairs { 7, 50 } do
    assert(launch(SOURCE:format(period, period)).host:output() == expected, period)
  end
end)
