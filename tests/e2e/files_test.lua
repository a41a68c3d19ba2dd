-- Hot reload with real files on disk.
local shell = require "shell"

local function scene(word)
  return ([[
local helper = require "lib.helper"
local count = 0
function scene.init() print("init") end
function scene.update() count = count + 1 end
function scene.reloaded() print("now %s", helper.word(), count == scene.tick) end
]]):format(word)
end

local HELPER = 'local M = {}\nfunction M.word() return "one" end\nreturn M\n'

local function project(prefix)
  prefix = prefix or ""
  return shell.folder { [prefix .. "main.lua"] = scene("A"), [prefix .. "lib/helper.lua"] = HELPER }
end

local function play(folder, arguments)
  local process = folder:start {
    cwd = arguments and arguments.cwd,
    "--headless",
    "--realtime",
    table.unpack(arguments or {}),
  }
  process:expect("init\n")
  return process
end

local function reloads(process)
  local words = {}
  for word in process:out():gmatch("now (%w+)") do
    words[#words + 1] = word
  end
  return table.concat(words, " ")
end

test("a scene runs and reloads however its path is written", function()
  local place = "Mes jeux/été"
  local folder <close> = project(place .. "/")
  shell.run(("ln -s %s %s"):format(shell.quote(place .. "/main.lua"), shell.quote(folder:path("link.lua"))))
  local ways = {
    { cwd = place },
    { cwd = place, "main.lua" },
    { cwd = place, "./main.lua" },
    { cwd = place, "main" },
    { cwd = place, "." },
    { cwd = place .. "/lib", "../main.lua" },
    { place },
    { place .. "/" },
    { place .. "/main.lua" },
    { "link.lua" },
    { cwd = "..", folder:path(place) },
  }
  for index, way in ipairs(ways) do
    local process <close> = play(folder, way)
    folder:save(place .. "/main.lua", scene("W" .. index))
    process:expect("now W" .. index .. "\tone\ttrue")
  end
end)

test("five saves by rename are five reloads", function()
  local folder <close> = project()
  local process <close> = play(folder)
  for word in ("B C D E F"):gmatch("%a") do
    folder:save("main.lua", scene(word))
    process:expect("now " .. word)
  end
  assert_equal(process:stop(), 0)
  assert_equal(reloads(process), "B C D E F")
end)

test("a file that is emptied and then written is one reload", function()
  local folder <close> = project()
  local process <close> = play(folder)
  folder:write("main.lua", "")
  shell.sleep(0.05)
  folder:write("main.lua", scene("B"))
  process:expect("now B\tone\ttrue")
  process:stop()
  assert_equal(reloads(process), "B")
end)

test("the last of two quick saves wins, even if size and time stay the same", function()
  local folder <close> = project()
  local process <close> = play(folder)
  local keep_time = ("touch -r %s %s"):format(
    shell.quote(folder:path("lib/helper.lua")),
    shell.quote(folder:path("main.lua"))
  )
  shell.run(keep_time)
  folder:write("main.lua", scene("B"))
  shell.sleep(0.007)
  folder:write("main.lua", scene("C"))
  shell.run(keep_time)
  process:expect("now C\tone\ttrue")
end)

test("two files saved together load together", function()
  local folder <close> = project()
  local process <close> = play(folder)
  local main = scene("B"):gsub("local count", "local _ = helper.fresh()\nlocal count")
  -- Stopped, so that a slow machine cannot come between the two.
  shell.run("kill -STOP " .. process:pid())
  folder:save("main.lua", main)
  folder:edit("lib/helper.lua", "return M", "function M.fresh() end\nreturn M")
  shell.run("kill -CONT " .. process:pid())
  process:expect("now B\tone\ttrue")
  process:stop()
  assert_equal(reloads(process), "B")
  assert(not process:err():find("attempt"), process:err())
end)

test("a broken or missing module leaves the old code playing, and is still watched", function()
  local folder <close> = project()
  local process <close> = play(folder)
  folder:edit("lib/helper.lua", '"one"', '"two" +')
  process:expect_err("lib/helper.lua:2:")
  folder:edit("lib/helper.lua", '"two" +', '"two", require "later"')
  folder:edit("lib/helper.lua", "local M", 'require "later"\nlocal M')
  process:expect_err("lib/helper.lua:1:[^\n]*later")
  folder:save("later.lua", "return 1")
  process:expect("now A\ttwo\ttrue")
  assert_equal(process:stop(), 0)
end)

test("a scene cannot read outside its folder", function()
  local folder <close> = shell.folder {
    ["secret.lua"] = 'return "SECRET"',
    ["inner/main.lua"] = [[
      local paths = { "../secret.lua", scene.args[1], "link.lua", "up/secret.lua", "x/../../secret.lua" }
      for _, path in ipairs(paths) do
        print(pcall(assets.text, path))
        print(pcall(require, (path:gsub("%.lua$", ""))))
      end]],
  }
  shell.run(
    ("cd %s && ln -s ../secret.lua link.lua && ln -s .. up"):format(shell.quote(folder:path("inner")))
  )
  local status, out = folder:run { "inner", "--headless", "--ticks", 1, "--", folder:path("secret.lua") }
  assert_equal(status, 0)
  assert_equal(select(2, out:gsub("false\t", "")), 10)
  assert(not out:find("SECRET"), out)
end)
