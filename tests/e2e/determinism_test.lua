-- Every example is a function of its code, seed and input. To stay quick, the heavier ones get fewer ticks
-- and processes than the 600 and 10 that ORRERY_FULL=1 gives them all. ORRERY_SEED=N changes the play.
local new_monkey = require "monkey"
local shell = require "shell"

local IS_FULL = os.getenv("ORRERY_FULL") ~= nil
local FULL_TICKS, LEAST_TICKS = 600, 4

-- Goes on while `work` has used less than that much processor time.
local function ticks_within(seconds, work)
  local deadline = IS_FULL and math.huge or os.clock() + seconds
  local ticks = 0
  repeat
    work(LEAST_TICKS)
    ticks = ticks + LEAST_TICKS
  until ticks >= FULL_TICKS or os.clock() > deadline
  return ticks
end

-- Each process starts without save data. Every other one has the C library's maths of an older processor.
local function hash_in_process(folder, number, ...)
  local tunables = number % 2 == 0 and "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2" or ""
  local words = { "env", "XDG_DATA_HOME=" .. folder:path(number), "GLIBC_TUNABLES=" .. tunables }
  local options = { "--headless", "--hash", "--time-limit", 60, "--threads", number % 3 + 1 }
  local command = { shell.join(words), shell.join { shell.orrery, ... }, shell.join(options) }
  return shell.run(table.concat(command, " ")):match("hash: (%x+)\n$")
end

local function test_plain_run(name)
  local game = launch(name, { time_limit = 60 })
  local ticks = ticks_within(0.01, function(more) game:step(more) end)
  local hash = game:hash()
  game:rewind(ticks)
  game:step(ticks)
  assert_equal(game:hash(), hash, "from a snapshot")
  local folder <close> = shell.folder()
  for process = 1, (IS_FULL or game:status().bodies < 5000) and 10 or 1 do
    local label = ("after %d ticks in process %d"):format(ticks, process)
    assert_equal(hash_in_process(folder, process, name, "--ticks", ticks), hash, label)
  end
end

local function test_random_run(name, file, seed)
  seed = tonumber(os.getenv("ORRERY_SEED") or "") or seed
  local game = launch(name, { seed = seed, time_limit = 60 })
  local monkey = new_monkey(game, file, seed)
  local troubles = { monkey.edit, monkey.break_a_tick, monkey.break_a_reload }
  local round = 0
  ticks_within(0.04, function(more)
    round = round + 1
    monkey:play(more // 2)
    if troubles[round % 20] then troubles[round % 20](monkey) end
    if round % 15 == 2 then monkey:branch(5 * more) end
    monkey:play(more // 2)
  end)
  for _ = 1, 2 do
    monkey:review(math.maxinteger)
  end
  local folder <close> = shell.folder()
  game:record(folder:path("run.orrery"))
  assert_equal(hash_in_process(folder, 2, "replay", folder:path("run.orrery")), game:hash())
end

local count = 0
for name in shell.run("ls " .. shell.quote(shell.root .. "/scripts/scenes")):gmatch("([^\n]+)%.lua\n") do
  count = count + 1
  local seed = count
  test(name .. " has one hash in any process, and from a snapshot", function() test_plain_run(name) end)
  test(
    name .. " played at random has one hash when replayed and rewound",
    function() test_random_run(name, name .. ".lua", seed) end
  )
end
assert(count > 0, "no examples were found")

test("so has a scene that uses the rest of the API", function()
  test_plain_run(shell.root .. "/tests/e2e/medley")
  test_random_run("medley", "main.lua", 1)
end)

test("a rewind brings back the picture: trails, particles and camera", function()
  local folder <close> = shell.folder()
  local game = launch("medley")
  local function picture()
    game:screenshot(folder:path("frame.png"))
    return folder:read("frame.png")
  end
  game:step(45)
  local before = picture()
  game:step(50)
  assert(picture() ~= before)
  game:rewind(50)
  assert(picture() == before)
end)
