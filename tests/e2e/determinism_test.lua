-- Every example is a function of its code, seed and input. ORRERY_FULL=1 gives each 600 ticks and 10
-- processes, and ORRERY_SEED=N changes the play.
local new_monkey = require "monkey"
local shell = require "shell"

local IS_FULL = os.getenv("ORRERY_FULL") ~= nil
local TICKS_A_ROUND = 4

-- The ticks of a run without input, the processes that repeat it, and the rounds of random play.
-- Three rounds are the fewest that meet every sort of trouble.
local FULL = { ticks = 600, processes = 10, rounds = 150 }
local USUAL = { ticks = 90, processes = 10, rounds = 24 }
local SLOW = { ticks = 20, processes = 10, rounds = 6 }
local CROWDED = { ticks = 4, processes = 1, rounds = 3 }
local SIZES = { gallery = SLOW, solar_system = SLOW, serpent = SLOW, galaxy = CROWDED, swarm = CROWDED }

local function size_of(name) return IS_FULL and FULL or SIZES[name] or USUAL end

-- Each process starts without save data. Every other one has the C library's maths of an older CPU.
local function hash_in_process(folder, number, ...)
  local tunables = number % 2 == 0 and "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2" or ""
  local words = { "env", "XDG_DATA_HOME=" .. folder:path(number), "GLIBC_TUNABLES=" .. tunables }
  local options = { "--headless", "--hash", "--time-limit", 60, "--threads", number % 3 + 1 }
  local command = { shell.join(words), shell.join { shell.orrery, ... }, shell.join(options) }
  return shell.run(table.concat(command, " ")):match("hash: (%x+)\n$")
end

local function test_plain_run(name)
  local game = launch(name, { time_limit = 60 })
  local ticks = size_of(name).ticks
  game:step(ticks)
  local hash = game:hash()
  game:rewind(ticks)
  game:step(ticks)
  assert_equal(game:hash(), hash, "from a snapshot")
  local folder <close> = shell.folder()
  for process = 1, size_of(name).processes do
    local label = ("after %d ticks in process %d"):format(ticks, process)
    assert_equal(hash_in_process(folder, process, name, "--ticks", ticks), hash, label)
  end
end

local function test_random_run(name, file, seed)
  seed = tonumber(os.getenv("ORRERY_SEED") or "") or seed
  local game = launch(name, { seed = seed, time_limit = 60 })
  local monkey = new_monkey(game, file, seed)
  local troubles = { monkey.edit, monkey.break_a_tick, monkey.break_a_reload }
  for round = 1, size_of(name).rounds do
    monkey:play(TICKS_A_ROUND // 2)
    if troubles[round % 20] then troubles[round % 20](monkey) end
    if round % 15 == 2 then monkey:branch(5 * TICKS_A_ROUND) end
    monkey:play(TICKS_A_ROUND // 2)
  end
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
