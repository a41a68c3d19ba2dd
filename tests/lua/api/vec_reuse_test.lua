-- The engine uses a dead vec's memory again at once. One that is held in any way must never change.
local play = require("support").play

local PRELUDE = [[
  -- Enough vecs to go round the engine's ring several times.
  function churn()
    for i = 1, 1000 do local _ = vec(i, -i) * 2 end
  end
  function fresh() return vec(1, 2) + vec(2, 2) end
  function sleeper(body)
    local thread = coroutine.create(body)
    coroutine.resume(thread)
    return thread
  end
]]

-- Each holds a fresh vec in just one way while others are made, and returns it.
local HOLDERS = {
  ["a local"] = "local v = fresh() churn() return v",
  ["an operand"] = "return fresh() + (churn() or vec.zero)",
  ["extra arguments"] = "return (function(...) churn() return ... end)(fresh())",
  ["a new field"] = "local t = {} t.v = fresh() churn() return t.v",
  ["an old field"] = "local t = { v = 1 } t.v = fresh() churn() return t.v",
  ["a constructor"] = "local t = { fresh() } churn() return t[1]",
  ["table.insert"] = "local t = {} table.insert(t, fresh()) churn() return t[1]",
  ["rawset"] = "local t = rawset({}, 1.5, fresh()) churn() return t[1.5]",
  ["a key"] = "local t = { [fresh()] = true } churn() return (next(t))",
  ["a global"] = "held = fresh() churn() return held",
  ["a closed upvalue"] = "local f do local v = fresh() f = function() return v end end churn() return f()",
  ["an assigned upvalue"] = [[
    local function cell() local v return function(new) v = new or v return v end end
    local f = cell() f(fresh()) churn() return f()]],
  ["a body's field"] = "local b = world.circle { goal = 1 } b.goal = fresh() churn() return b.goal",
  ["an error"] = "local _, v = pcall(error, fresh()) churn() return v",
  ["a suspended coroutine"] = [[
    local thread = sleeper(function() local v = fresh() coroutine.yield() return v end)
    churn() return (select(2, coroutine.resume(thread)))]],
  ["the thread that resumed"] = "local v = fresh() sleeper(churn) return v",
  ["a coroutine that it was passed to"] = [[
    local thread = sleeper(function() local v = coroutine.yield() coroutine.yield() return v end)
    coroutine.resume(thread, fresh()) churn() return (select(2, coroutine.resume(thread)))]],
  ["a coroutine that read an open upvalue"] = [[
    local shared = fresh()
    local thread = sleeper(function() local v = shared coroutine.yield() return v end)
    shared = nil churn() return (select(2, coroutine.resume(thread)))]],
  ["a deep stack"] = [[
    local function dive(n) local v = fresh() if n > 0 then dive(n - 1) else churn() end return v end
    return dive(3000)]],
}

test("a vec keeps its value wherever it is held", function()
  local game = play(PRELUDE)
  for name, code in pairs(HOLDERS) do
    assert_equal(game:eval("churn() " .. code), vec(3, 4), name)
  end
end)

test("a vec that is used again is numbered as a new one", function()
  local game = play(PRELUDE)
  local gap = game:eval([[
    churn()
    local first = vec(0, 0)
    churn()
    return tonumber(("%p"):format(vec(0, 0))) - tonumber(("%p"):format(first))]])
  assert_equal(gap, 2 * 1000 + 1)
end)

test("the steps of an expression make next to no garbage", function()
  local game = play("function scene.init() ball = world.circle { vx = 1 } end")
  local bytes = game:eval([[
    collectgarbage("stop")
    local before = collectgarbage("count")
    for _ = 1, 10000 do ball.vel = (ball.pos + ball.vel):normalized() * 2 end
    return (collectgarbage("count") - before) * 1024]])
  assert(bytes < 50000 * 2, "50,000 vecs took " .. bytes .. " bytes")
end)

test("random programs agree with the same in numbers, while the collector runs", function()
  local game = play [[
    local vecs, xs = {}, {}
    local function step(a, x, depth)
      local n, place, choice = random.int(-9, 9), random.int(1, 50), random.int(1, 400)
      local b = a + vec(n, -n)
      if choice < 40 then vecs[place], xs[place] = b, x + n end
      if choice == 40 then collectgarbage("step") end
      if choice == 41 and coroutine.isyieldable() then coroutine.yield() end
      if depth > 0 then step(b, x + n, depth - 1) end
      assert(b.x == x + n and b.y == -x - n and a.x == x)
      assert(not vecs[place] or vecs[place].x == xs[place])
    end
    local function work() for _ = 1, 100 do step(vec(0, 0), 0, random.int(0, 40)) end end

    function scene.update()
      local threads = { coroutine.create(work), coroutine.create(work) }
      while #threads > 0 do
        assert(coroutine.resume(threads[1]))
        step(vec(0, 0), 0, 150)
        local thread = table.remove(threads, 1)
        if coroutine.status(thread) ~= "dead" then table.insert(threads, thread) end
      end
    end
  ]]
  game:step(10)
end)
