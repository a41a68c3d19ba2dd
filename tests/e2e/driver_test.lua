-- What `orrery test` reports, and its exit status.
local shell = require "shell"

local PASSING = "test('fine', function() end)"

local function run(files, ...)
  local folder <close> = shell.folder(files)
  return folder:run { "test", ... }
end

test("it finds the test files below a folder, in order, and counts their tests", function()
  local status, out = run {
    ["b_test.lua"] = PASSING .. "test('later', function() skip('not today') end)",
    ["a/deep/c_test.lua"] = "test(require('helper'), function() end)",
    ["a/helper.lua"] = "return 'helped'",
    [".hidden/d_test.lua"] = "error()",
    ["test.lua"] = "error()",
  }
  local expected = "a/deep/c_test.lua\nok    helped\nb_test.lua\nok    fine\nskip  later\n        not today\n"
  assert_equal({ status, out }, { 0, expected .. "1 skipped\n2 passed, 0 failed\n" })
end)

test("a failure shows the scene's traceback, the test's line and what was printed", function()
  local status, out = run {
    ["main.lua"] = "local function deep() error('ouch') end\nfunction scene.update() print('hi') deep() end",
    ["a_test.lua"] = "test('breaks', function()\n  launch():step(5)\nend)\n" .. PASSING,
  }
  assert_equal(status, 1)
  assert_equal(
    out:gsub("\n +", "\n"),
    [[
a_test.lua
FAIL  breaks
main.lua:1: ouch
main.lua:1: in function 'deep'
main.lua:2: in function 'scene.update'
at a_test.lua:2: launch():step(5)
printed: hi
ok    fine
1 passed, 1 failed
]],
    "the report"
  )
end)

test("whatever goes wrong in one file is a failure, and the next file runs", function()
  for source, message in pairs {
    ["test('x', function()"] = "a_test.lua:1: 'end' expected",
    ["\27Lua"] = "binary chunk",
    ["test('x')"] = "a_test.lua:1: test takes a name and a function",
    ["test('x', function() test('y', print) end)"] = "cannot be defined inside another",
    ["test('x', function() os.exit(0) end)"] = "a_test.lua:1: a test cannot exit",
    ["test('x', function() error({}) end)"] = "the error is a table value",
    ["test('x', function() local function f() return 1 + f() end f() end)"] = "stack overflow",
  } do
    local status, out = run { ["a_test.lua"] = source, ["b_test.lua"] = PASSING }
    assert_equal(status, 1, source)
    shell.assert_has(out, message)
    assert(out:match("\n1 passed, 1 failed\n$") and #out < 400, out)
  end
end)

test("a test file may have a byte order mark and CRLF", function()
  local _, out = run { ["a_test.lua"] = "\u{FEFF}test('x', function()\r\n  assert(false)\r\nend)\r\n" }
  shell.assert_has(out, "at a_test.lua:2: assert(false)\n")
end)

test("--filter chooses tests, and finding none is a failure", function()
  local files = { ["a_test.lua"] = PASSING .. "test('broken', error)" }
  assert_equal(run(files, "--filter", "fin"), 0)
  local results = { { run(files, "--filter", "absent") }, { run {} }, { run { ["a_test.lua"] = "" } } }
  for _, result in ipairs(results) do
    assert_equal(result[1], 1)
    shell.assert_has(result[2], "no tests found")
  end
end)

test("a path that does not exist is wrong usage, and nothing runs", function()
  local status, out, err = run({ ["a_test.lua"] = PASSING }, "a_test.lua", "b_test.lua")
  assert_equal({ status, out }, { 2, "" })
  shell.assert_has(err, "cannot read b_test.lua")
end)

test("a scene is found beside its test, and its files and save data stay as they were", function()
  local scene = "N = 1 function scene.update() storage.save('n', N) end"
  local folder <close> = shell.folder {
    ["my game/main.lua"] = scene,
    ["my game/tests/a_test.lua"] = [[test('x', function()
      local game = launch('..')
      game:edit('main.lua', 'N = 1', 'N = 2')
      game:step()
      assert_equal(game:eval('storage.load("n")'), 2)
    end)]],
  }
  local status, out = folder:run { "test", "my game/tests/a_test.lua" }
  assert(status == 0, out)
  assert_equal(folder:read("my game/main.lua"), scene)
  assert(not os.rename(folder.data, folder.data), "save data was written")
end)
