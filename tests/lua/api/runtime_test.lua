-- The Lua runtime as a whole game has it.

local play = require("support").play

test(
  "numbers, packing and dates are those of x86-64 Linux",
  function() assert_equal(launch("../../fixtures/portable.lua"):eval("checked"), true) end
)

test("another process gets the same lengths of a list with holes, and the same messages", function()
  local game = play [[
    local bullets = { fired = 0, owner = "player" }
    message = select(2, pcall(math.atan))
    function scene.update()
      for _ = 1, 5 do table.insert(bullets, { life = random.int(1, 60) }) end
      for i, b in pairs(bullets) do
        if type(i) == "number" then
          b.life = b.life - 1
          if b.life == 0 then bullets[i] = nil end
        end
      end
    end]]
  game:step(600)
  if package.config:sub(1, 1) ~= "/" then skip("it needs a Unix shell") end
  local path = os.tmpname()
  os.remove(path)
  game:record(path)
  for _ = 1, 4 do
    assert(os.execute(('"%s" replay "%s" --headless >/dev/null 2>&1'):format(os.getenv("ORRERY"), path)))
  end
  os.remove(path)
end)

test("update and draw share one time limit", function()
  -- The scene has no clock, so the test finds how long a loop takes. On a busy machine both halves
  -- only take longer.
  local source = "local function spin() for _ = 1, %d do end end scene.update, scene.hud = spin, spin"
  local fastest = math.huge
  for _ = 1, 5 do
    local game, start = play(source:format(1e6)), os.clock()
    game:step()
    fastest = math.min(fastest, os.clock() - start)
  end

  -- On Windows os.clock is the wall clock, so load can inflate that. A tick that ends in time measures anew.
  local rounds, seconds = 1e6, fastest
  assert_error(function()
    for _ = 1, 3 do
      rounds = math.floor(rounds * 2 * 0.8 * 0.3 / seconds)
      local game, start = play(source:format(rounds), { time_limit = 0.3 }), os.clock()
      game:step()
      seconds = os.clock() - start
    end
  end, "still running")
end)

test("io stays inside the scene's folder", function()
  local game = play ""
  assert_equal(game:eval("io.type(io.open('main.lua'))"), "file")
  assert_equal(game:eval("(io.open('../main.lua'))"), nil)
  assert_equal(game:eval("(io.open('/main.lua'))"), nil)
end)
