-- Save data: in the game, and on the disk.
local support = require "support"
local play, shell = support.play, support.shell

local SAMPLE = [[{
  false, true, 3, 3.0, -0.0, math.mininteger, math.maxinteger, 0.1, 5e-324, math.huge, "a\0\255\r\n",
  at = vec(0.1, -1e300), tint = color.rgb(1, 0, 0.2, 0.4), [2.5] = { [true] = { {} } }, [-7] = "",
}]]

-- Tells 3 from 3.0 and 0.0 from -0.0.
local EXACT = [[
  function exact(value)
    if type(value) == "userdata" and value.x then return ("%q,%q"):format(value:unpack()) end
    if type(value) == "userdata" then return tostring(value) end
    if type(value) ~= "table" then return ("%q"):format(value) end
    local parts = {}
    for key, item in pairs(value) do parts[#parts + 1] = exact(key) .. "=" .. exact(item) end
    return "{" .. table.concat(parts, " ") .. "}"
  end
]]

test("a value comes back exactly, as a copy", function()
  local game = play(EXACT .. "sample = " .. SAMPLE)
  assert_equal(game:eval("storage.load('a')"), nil)
  game:eval("storage.save('a', sample) storage.load('a').at = nil")
  assert_equal(game:eval("exact(storage.load('a'))"), game:eval("exact(sample)"))
  assert(game:eval("storage.save('a', 0 / 0) return storage.load('a') ~= storage.load('a')"))
  assert_equal(game:eval("storage.save('a', false) return storage.load('a')"), false)
  assert_equal(game:eval("storage.save('a', nil) return storage.load('a')"), nil)
end)

test(
  "shared tables and cycles are kept",
  function()
    assert(play():eval [[
    local shared = {}
    local value = { a = shared, b = shared, [shared] = 1 }
    value.self = value
    storage.save("a", value)
    local copy = storage.load("a")
    return copy.a == copy.b and copy.self == copy and copy[copy.a] == 1
  ]])
  end
)

test("saves rewind with the game, and outlast a restart and a reload", function()
  local game = play [[
    local best = storage.load("best") or 0
    function scene.update() best = best + 1 storage.save("best", scene.tick) end
  ]]
  game:step(50)
  game:rewind(30)
  assert_equal(game:eval("storage.load('best')"), 20)
  game:eval("best = 1000")
  game:edit("main.lua", "local best", "-- A comment.\nlocal best")
  assert_equal(game:eval("best"), 1000)
  game:restart()
  assert_equal(game:eval("best"), 20)
end)

test("what cannot be saved is refused, and the old value stays", function()
  local setup = [[
    function nested(depth) return depth > 0 and { nested(depth - 1) } end
    function scene.init() ball = world.circle() storage.save("a", nested(100)) end
  ]]
  support.refuses(setup, {
    { "storage.save('a', { items = { 1, print } })", "value.items[2] must be a number, string" },
    { "storage.save('a', ball)", "not a body" },
    { "storage.save('a', nested(101))", "more than 100 tables deep" },
    { "storage.save('', 1)", "from 1 to 64 bytes" },
    { "storage.load(('x'):rep(65))", "from 1 to 64 bytes" },
    { "storage.save({})", "must be a string" },
  })
end)

-- A folder with a scene that runs its argument in `init`.
local function new_game()
  return shell.folder {
    ["main.lua"] = EXACT
      .. 'scene.config { id = "game" } function scene.init() assert(load(scene.args[1]))() end',
  }
end

local SAVES = "../data/orrery/game/"

-- Returns stdout and stderr.
local function run(folder, code, ...)
  local words = { "--headless", "--ticks", 1, ... }
  table.move({ "--", code }, 1, 2, #words + 1, words)
  local status, out, err = folder:run(words)
  assert_equal(status, 0, err)
  return out, err
end

local function list(folder) return shell.run("LC_ALL=C ls -A " .. shell.quote(folder:path(SAVES))) end

test("a save reaches the next run, and a file of format 1 still opens", function()
  local folder <close> = new_game()
  local expected = run(folder, ("storage.save('new', %s) print(exact(%s))"):format(SAMPLE, SAMPLE))
  folder:write(SAVES .. "old.save", shell.read(shell.root .. "/tests/fixtures/format1.save"))
  assert_equal(
    run(folder, "print(exact(storage.load 'new')) print(exact(storage.load 'old'))"),
    expected:rep(2)
  )
end)

test("saving clears away the temporary files of runs that were killed, and no others", function()
  local folder <close> = new_game()
  run(folder, "storage.save('a', 1)")
  -- No process has so high a number, and process 1 is always running.
  local names = { "a.save.99999999.tmp", "b.save.99999998.tmp", "a.save.1.tmp", "notes.99999999.tmp" }
  for _, name in ipairs(names) do
    folder:write(SAVES .. name, "half")
  end
  run(folder, "storage.save('a', 2)")
  assert_equal(list(folder), "a.save\na.save.1.tmp\nnotes.99999999.tmp\n")
end)

test("the file is laid out as docs/formats.md says", function()
  local folder <close> = new_game()
  run(folder, "storage.save('a', { 7, s = 'hi', v = vec(1, 2) })")
  local file = folder:read(SAVES .. "a.save")
  assert_equal(file:sub(1, 12), "ORRYSAVE\1\0\0\0")
  assert_equal(
    file:sub(21),
    string.pack("<BI4 Bi8Bi8 Bs4Bs4 Bs4Bdd", 8, 3, 3, 1, 3, 7, 5, "s", 5, "hi", 5, "v", 6, 1, 2)
  )
end)

test("a name stays a name, and nil deletes its file", function()
  local folder <close> = new_game()
  run(folder, "storage.save('../Up', 1) storage.save('gone', 1) storage.save('é', 1)")
  run(folder, "storage.save('gone', nil)")
  assert_equal(list(folder), "%2E%2E%2F%55p.save\n%C3%A9.save\n")
end)

test("the longest id and name can be saved, in any script", function()
  local long = ("語"):rep(21) .. "X"
  local folder <close> = new_game()
  folder:edit("main.lua", '"game"', ("%q"):format(long))
  assert_equal({ run(folder, ("storage.save(%q, 5)"):format(long)) }, { "", "" })
  assert_equal(run(folder, ("print(storage.load %q)"):format(long)), "5\n")
end)

test("a damaged save gives a message and nil, and is kept even when saved over", function()
  local folder <close> = new_game()
  run(folder, "storage.save('a', 'precious')")
  local good = folder:read(SAVES .. "a.save")
  for file, problem in pairs {
    [good:sub(1, -2)] = "is damaged",
    [good:gsub("precious", "previous")] = "is damaged",
    ["return os.exit(3)"] = "is damaged",
    [good:gsub("SAVE\1", "SAVE\2")] = "is from a newer Orrery",
  } do
    folder:write(SAVES .. "a.save", file)
    local out, err = run(folder, "print(storage.load 'a') storage.save('a', 1)")
    assert_equal(out, "nil\n")
    shell.assert_has(err, "game/a.save " .. problem)
    assert_equal(folder:read(SAVES .. err:match("kept as game/(%S+)")), file)
  end
end)

-- A limit on the size of files makes a write fail half way, as a full disk does; unless its signal is
-- ignored, it kills the process there.
test("a save that fails or is killed half way leaves the old data whole", function()
  local folder <close> = new_game()
  run(folder, "storage.save('a', 'old')")
  local function save_after(prelude)
    local script = "ulimit -c 0; ulimit -f 8; " .. prelude .. ' exec "$0" --headless --ticks 1 -- "$1"'
    return folder:run { program = "sh", "-c", script, shell.orrery, "storage.save('a', ('x'):rep(100000))" }
  end
  shell.assert_has(select(3, save_after("trap '' XFSZ;")), "was not saved")
  assert_equal(list(folder), "a.save\n")
  save_after("")
  assert_equal(run(folder, "print(storage.load 'a')"), "old\n")
end)

test("a replay sees the save data of its run, and writes none", function()
  local folder <close> = new_game()
  run(folder, "storage.save('n', 1)")
  assert_equal(run(folder, "print(storage.load 'n') storage.save('n', 2)", "--record", "run.orrery"), "1\n")
  run(folder, "storage.save('n', 10)")
  assert_equal({ folder:run { "replay", "run.orrery", "--headless" } }, { 0, "1\n", "" })
  assert_equal(run(folder, "print(storage.load 'n')"), "10\n")
end)
