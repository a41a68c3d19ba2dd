-- Properties of reloading that hold for every example.
local here = debug.getinfo(1, "S").source:match("^@(.-)[^/]*$")
local examples = dofile(here .. "../scenes/examples.lua")

local KEYS = { "space", "left", "right", "up", "mouse1" }

-- Gives both games the same random input.
local function play(games, ticks)
  local key, x, y = KEYS[math.random(#KEYS)], math.random(1280), math.random(720)
  for _, game in ipairs(games) do
    game:mouse(x, y)
    game:press(key)
    game:step(ticks)
    game:release(key)
    game:step()
  end
end

local function with_comment(source)
  local lines = {}
  for line in source:gmatch("[^\n]*\n") do
    lines[#lines + 1] = line
  end
  -- Before a line that starts a function, which is never inside a long string.
  local places = { 1 }
  for number, line in ipairs(lines) do
    if line:find("^function ") or line:find("^local function ") then places[#places + 1] = number end
  end
  table.insert(lines, places[math.random(#places)], "-- a comment\n")
  return table.concat(lines)
end

for number, name in ipairs(examples.names()) do
  test(name .. " is not changed by a reload of the same code, or by one that fails", function()
    math.randomseed(number)
    -- A smaller crowd keeps the test quick.
    local file, source = name .. ".lua", examples.source(name):gsub("%f[%d]10000%f[%D]", "300")
    local options = { seed = number, threads = 1, files = { [file] = source } }
    local plain, reloaded = examples.launch(name, options), examples.launch(name, options)
    local saves = { source, source .. "\nend", with_comment(source), source .. "\nerror('no')", source }
    for _, text in ipairs(saves) do
      play({ plain, reloaded }, math.random(12))
      local loaded = pcall(reloaded.write, reloaded, file, text)
      assert_equal(loaded, text:sub(-1) == "\n")
      if loaded then assert_equal(reloaded:notes(), {}) end
      assert_equal(reloaded:hash(), plain:hash())
    end
    play({ plain, reloaded }, 10)
    assert_equal(reloaded:hash(), plain:hash())
    assert_equal(reloaded:eval("tostring({})"), plain:eval("tostring({})"))
  end)
end

test("1,000 reloads do not grow memory", function()
  local source = [[
    local m, Ball, list = require "m", kind { stats = { n = N } }, { N, { N } }
    function scene.layout() world.wall { vec(0, N), vec(100, N) } end
    function scene.init()
      ball = Ball { hit = function() return N end }
      timer.every(1, function() return m.f(), list, N end)
      timer.task(function() timer.wait(1e6) end)
      require "lazy"
    end
  ]]
  local game = launch {
    threads = 1,
    files = {
      ["main.lua"] = source:gsub("N", "0"),
      ["m.lua"] = "return { f = function() end }",
      ["lazy.lua"] = "return { {} }",
    },
  }
  local function kilobytes_after(first, last)
    for n = first, last do
      game:write("main.lua", (source:gsub("N", n)))
      game:step()
    end
    return game:eval("collectgarbage() collectgarbage() return collectgarbage('count')")
  end
  local early = kilobytes_after(1, 50)
  local early_heap = game:status().memory
  -- A leak of one small table a reload would be over 50 kB.
  assert_near(kilobytes_after(51, 1050), early, 16)
  assert_near(game:status().memory, early_heap, 16 << 10)
end)
