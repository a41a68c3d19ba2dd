-- An hour of game time on each game, with random input, edits, map saves, errors, rewinds and questions. It
-- fails on a crash, a divergence, or memory that grows. It is too long for the test suite;
-- docs/development.md runs it.
--
-- SOAK_SCENES, SOAK_MINUTES and SOAK_SEED change what is played. Memory is judged from 30 minutes up.
local new_monkey = require "e2e.monkey"
local shell = require "e2e.shell"

local SCENES = os.getenv("SOAK_SCENES")
  or "billiards caves hill_climb horde merge platformer serpent slingshot workshop"
local MINUTES = tonumber(os.getenv("SOAK_MINUTES") or "60")
local SEED = tonumber(os.getenv("SOAK_SEED") or "1")
local MAPS = { caves = "caves/level.tmx", horde = "horde.lua" }
local MINUTE = 3600
-- Room for an hour of input, yet full long before half time, so that the process has no reason to grow.
local HISTORY_MB = 48

local function resident_megabytes() return shell.read("/proc/self/status"):match("VmRSS:%s*(%d+)") / 1024 end

local function make_trouble(monkey, map)
  local choice = monkey:int(1, 16)
  if choice <= 4 then
    monkey:edit()
  elseif choice <= 6 then
    monkey:review(choice == 5 and 30 or 300)
  elseif choice <= 8 then
    monkey:branch(choice == 7 and 30 or 300)
  elseif choice == 9 then
    monkey:break_a_reload()
  elseif choice == 10 then
    monkey:break_a_tick()
  elseif choice == 11 then
    monkey:ask()
  elseif choice == 12 then
    monkey:play_by_touch(monkey:int(1, 600))
  elseif choice <= 14 and map then
    monkey:save_map(map)
  end
end

local function raise(most, figures)
  for name, figure in pairs(figures) do
    most[name] = math.max(most[name] or 0, figure)
  end
end

local function soak(name)
  local game = launch(name, { seed = SEED, history = HISTORY_MB, time_limit = 600, threads = 1 })
  local monkey = new_monkey(game, name .. ".lua", SEED)
  local quarters = { {}, {}, {}, {} }
  for minute = 1, MINUTES do
    while game:status().tick < minute * MINUTE do
      monkey:play(monkey:int(1, 600))
      make_trouble(monkey, MAPS[name])
      local status = game:status()
      assert(status.history <= HISTORY_MB << 20, "history is over its budget")
      local figures = { heap = status.memory / 2 ^ 20, process = resident_megabytes() }
      raise(quarters[math.ceil(4 * minute / MINUTES)], figures)
    end
    if minute % 10 == 0 then
      monkey:review(MINUTE)
      print(("      minute %d, %d edits"):format(minute, monkey.edits))
      io.flush()
    end
  end
  for index, most in ipairs(quarters) do
    print(
      ("      quarter %d: heap %.2f MB, process %.0f MB"):format(index, most.heap or 0, most.process or 0)
    )
  end

  local folder <close> = shell.folder()
  game:record(folder:path("run.orrery"))
  local out =
    shell.run(shell.join { shell.orrery, "replay", folder:path("run.orrery"), "--headless", "--hash" })
  assert_equal(out:match("hash: (%x+)\n$"), game:hash(), "the replay")
  -- In a short run, history and the sanitizer's quarantine are still filling.
  if MINUTES < 30 then return end
  assert(quarters[4].heap < 1.5 * math.max(quarters[1].heap, quarters[2].heap), "the heap grows")
  assert(quarters[4].process < 1.1 * quarters[2].process, "the process grows")
end

for name in SCENES:gmatch("%S+") do
  test(name, function() soak(name) end)
end
