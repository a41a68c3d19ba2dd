-- Save data: in the game, and on the disk.
local support = require "support"
local play, quote, shell = support.play, support.quote, support.shell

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

test("shared tables and cycles are kept", function()
  assert(play():eval [[
    local shared = {}
    local value = { a = shared, b = shared, [shared] = 1 }
    value.self = value
    storage.save("a", value)
    local copy = storage.load("a")
    return copy.a == copy.b and copy.self == copy and copy[copy.a] == 1
  ]])
end)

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

-- A folder with a scene that runs its argument in `init`, and a data home of its own.
local function new_home()
  local folder = shell("mktemp -d"):gsub("\n", "")
  support.write(folder .. "/main.lua", EXACT .. [[
    scene.config { id = "game" }
    function scene.init() assert(load(scene.args[1]))() end
  ]])
  local home = { saves = folder .. "/data/orrery/game/" }
  function home.command(code, options)
    return ("env XDG_DATA_HOME=%s/data %s %s --headless %s -- %s"):format(
      quote(folder), support.orrery, quote(folder), options or "--ticks 1", quote(code))
  end
  function home.run(code) return shell(home.command(code)) end
  function home.list() return (shell("LC_ALL=C ls -A " .. quote(home.saves))) end
  return setmetatable(home, { __close = function() shell("rm -rf " .. quote(folder)) end })
end

local FIXTURE = support.root .. "/tests/fixtures/format1.save"

test("a save reaches the next run, and a file of format 1 still opens", function()
  local home <close> = new_home()
  local expected = home.run(("storage.save('new', %s) print(exact(%s))"):format(SAMPLE, SAMPLE))
  support.write(home.saves .. "old.save", support.read(FIXTURE))
  assert_equal(home.run("print(exact(storage.load 'new'))"), expected)
  assert_equal(home.run("print(exact(storage.load 'old'))"), expected)
end)

test("the file is laid out as docs/formats.md says", function()
  local home <close> = new_home()
  home.run("storage.save('a', { 7, s = 'hi', v = vec(1, 2) })")
  local file = support.read(home.saves .. "a.save")
  assert_equal(file:sub(1, 12), "ORRYSAVE\1\0\0\0")
  assert_equal(file:sub(21), string.pack("<BI4 Bi8Bi8 Bs4Bs4 Bs4Bdd", 8, 3, 3, 1, 3, 7, 5, "s", 5, "hi", 5, "v", 6, 1, 2))
end)

test("a name stays a name, and nil deletes its file", function()
  local home <close> = new_home()
  home.run("storage.save('../Up', 1) storage.save('gone', 1) storage.save('é', 1)")
  home.run("storage.save('gone', nil)")
  assert_equal(home.list(), "%2E%2E%2F%55p.save\n%C3%A9.save\n")
end)

test("a damaged save gives a message and nil, and is kept even when saved over", function()
  local home <close> = new_home()
  home.run("storage.save('a', 'precious')")
  local good = support.read(home.saves .. "a.save")
  for file, problem in pairs {
    [good:sub(1, -2)] = "is damaged",
    [good:gsub("precious", "previous")] = "is damaged",
    ["return os.exit(3)"] = "is damaged",
    [good:gsub("SAVE\1", "SAVE\2")] = "is from a newer Orrery",
  } do
    support.write(home.saves .. "a.save", file)
    local output, status = home.run("print(storage.load 'a') storage.save('a', 1)")
    assert(status == 0 and output:find("nil\n") and output:find("game/a.save " .. problem, 1, true), output)
    assert_equal(support.read(home.saves .. output:match("kept as game/(%S+)")), file)
  end
end)

-- A limit on the size of files makes a write fail half way, as a full disk does; unless its signal is
-- ignored, it kills the process there.
test("a save that fails or is killed half way leaves the old data whole", function()
  local home <close> = new_home()
  home.run("storage.save('a', 'old')")
  local save = home.command("storage.save('a', ('x'):rep(100000))")
  local output = shell("ulimit -f 8; trap '' XFSZ; " .. save)
  assert(output:find("was not saved", 1, true), output)
  assert_equal(home.list(), "a.save\n")
  shell("ulimit -c 0; ulimit -f 8; " .. save)
  assert_equal(home.run("print(storage.load 'a')"), "old\n")
end)

test("a replay sees the save data of its run, and writes none", function()
  local home <close> = new_home()
  home.run("storage.save('n', 1)")
  local recording = quote(home.saves .. "../run.orrery")
  local code = "print(storage.load 'n') storage.save('n', storage.load 'n' + 1)"
  assert_equal(shell(home.command(code, "--ticks 1 --record " .. recording)), "1\n")
  home.run("storage.save('n', 10)")
  local replay = home.command(""):match("^env %S+") .. " %s replay %s --headless"
  assert_equal(shell(replay:format(support.orrery, recording)), "1\n")
  assert_equal(home.run("print(storage.load 'n')"), "10\n")
end)
