-- The manual is current, its Lua runs, and its links lead somewhere.
local support = require "support"
local shell = support.shell

local pages = { "README.md" }
for name in shell.run("ls " .. shell.quote(shell.root .. "/docs")):gmatch("[^\n]+%.md") do
  pages[#pages + 1] = "docs/" .. name
end

local function read(path) return shell.read(shell.root .. "/" .. path) end

test("the reference and the cheat sheet match the annotations", function()
  for path, text in pairs(assert(loadfile(shell.root .. "/scripts/dev/manual.lua"))("module")) do
    assert(read(path) == text, path .. " is out of date: run lua5.4 scripts/dev/manual.lua")
  end
end)

-- Stand-ins for the files that a snippet names.
local function files_for(source)
  local STAND_INS = { png = "sheet.png", glsl = "plain.glsl" }
  local files = {}
  for path, extension in source:gmatch('"([%w_/]+%.(%a+))"') do
    files[path] = STAND_INS[extension] and read("tests/fixtures/" .. STAND_INS[extension])
  end
  return files
end

-- Plays it with a little of every kind of input, and reloads it unchanged.
local function play(source)
  local game = support.play(source, { files = files_for(source) })
  game:mouse(500, 300)
  for _, name in ipairs { "right", "space", "mouse1" } do
    game:press(name)
    game:step(20)
    game:release(name)
    game:step(10)
  end
  game:write()
  game:step(10)
  assert_equal(game:notes(), {})
end

-- A snippet of tests plays the scene before it on its page, or failing that a ball on the ground.
local JUMPER = [[
  world.gravity = vec(0, 900)
  local player
  function scene.init() world.bounds() player = world.circle { x = 100, y = 710 } end
  function scene.update() if input.pressed("space") then player.vy = -400 end end
]]

local function run_tests(source, scene)
  local folder <close> = shell.folder { ["main.lua"] = scene or JUMPER, ["snippet_test.lua"] = source }
  local status, out = folder:run { "test" }
  assert(status == 0, out)
end

for _, path in ipairs(pages) do
  local text, last_scene = read(path), nil
  for at, mark, source in text:gmatch("()\n```lua([^\n]*)\n(.-\n)```") do
    local line = select(2, text:sub(1, at):gsub("\n", "")) + 1
    local is_tests, scene = ("\n" .. source):find('\ntest%("'), last_scene
    if mark == "" and not is_tests then last_scene = source end
    test(("the Lua at %s:%d"):format(path, line), function()
      assert(mark == "" or mark == " fragment", "unknown mark:" .. mark)
      assert(load(source, "=snippet"))
      if mark == "" and is_tests then
        run_tests(source, scene)
      elseif mark == "" then
        play(source)
      end
    end)
  end
end

test("every link to a page, a heading or a picture leads to one", function()
  local broken = {}
  for _, path in ipairs(pages) do
    local prose = read(path):gsub("```.-```", ""):gsub("`.-`", "")
    for file, anchor in prose:gmatch("%]%(([^):#]*)#?([^):]*)%)") do
      local target = read(file == "" and path or (path:match("^.*/") or "") .. file)
      local found = target and anchor == ""
      for heading in ("\n" .. (target or "")):gmatch("\n#+ ([^\n]+)") do
        found = found or heading:lower():gsub("[^%w_ -]", ""):gsub(" ", "-") == anchor
      end
      if not found then broken[#broken + 1] = ("%s -> %s#%s"):format(path, file, anchor) end
    end
  end
  assert(#broken == 0, table.concat(broken, "\n"))
end)

-- LÖVE aligns the text in the box from x to x + limit.
test("the ports of LÖVE's printf put the text where LÖVE does", function()
  local X, LIMIT = 100, 600
  for align, expected in pairs { center = X + LIMIT / 2, right = X + LIMIT - 10 } do
    local port = read("docs/from-love.md"):match('`printf%([^`]*"' .. align .. '"%)` | `(.-)`')
    local game = support.play(([[
      scene.config { background = "black" }
      local text, x, y, limit = "███", %d, 100, %d
      function scene.hud() %s end
    ]]):format(X, LIMIT, port))
    game:step()
    assert(game:pixel(expected, 110) > 128, align)
  end
end)
