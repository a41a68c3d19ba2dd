-- orrery.exe under Wine, without a window: paths, the sandbox, saves, limits and export.
local other = require "systems.other"
local shell = require "e2e.shell"

local ONE_TICK = { "--headless", "--ticks", 1 }

local function play(folder, scene) return other.run(folder, { scene or ".", table.unpack(ONE_TICK) }) end

-- Empties the folder where the game of that id keeps its saves, and returns it.
local function save_folder(id)
  local user = shell.run("id -un"):gsub("\n$", "")
  local path = ("%s/drive_c/users/%s/AppData/Roaming/orrery/%s"):format(os.getenv("WINEPREFIX"), user, id)
  shell.run("rm -rf " .. shell.quote(path))
  return path
end

test("it starts with only two of the system's libraries, and has an icon", function()
  local imports = shell.run("x86_64-w64-mingw32-objdump -p " .. shell.quote(other.program)):lower()
  shell.assert_has(imports, "dll name: kernel32.dll")
  for name in imports:gmatch("dll name: (%S+)%.dll") do
    shell.assert_has("kernel32 msvcrt", name)
  end
  shell.assert_has(shell.run("wrestool -l " .. shell.quote(other.program)), "GLFW_ICON")
end)

test(
  "a project is made, played and tested at a path with a drive, backslashes, spaces and accents",
  function()
    local folder <close> = shell.folder()
    local path = other.windows_path(folder:path("mes jeux/été 日本"))
    other.run(folder, { "new", path })
    shell.assert_has(other.run(folder, { "test", path }), " 0 failed\n")

    folder:write("mes jeux/été 日本/sous/é.txt", "café")
    folder:write(
      "mes jeux/été 日本/main.lua",
      [[function scene.init() print(assets.text("sous\\é.txt")) end]]
    )
    shell.assert_has(other.run(folder, { "new", path }), "Kept")
    assert_equal(play(folder, path), "café\n")
    assert_equal(play(folder, "mes jeux\\été 日本\\main.lua"), "café\n")
  end
)

test("a terminal gets letters beyond ASCII whole, printed and in an error", function()
  local folder <close> = shell.folder { ["main.lua"] = 'print("été") error("naïve")' }
  local command = shell.join { other.emulator, other.program, table.unpack(ONE_TICK) }
  local _, screen = folder:run { program = "script", "--quiet", "--command", command, "/dev/null" }
  shell.assert_has(screen, "été")
  shell.assert_has(screen, "naïve")
end)

test("a scene reaches no drive, share, device or stream, and nothing above its folder", function()
  local folder <close> = shell.folder { ["secret.txt"] = "secret", ["game/own.txt"] = "own" }
  local secret = other.windows_path(folder:path("secret.txt"))
  local paths = { secret, secret:sub(3), "\\\\?\\" .. secret, "\\\\.\\" .. secret, "Z:../secret.txt" }
  table.move({ "..\\secret.txt", ".. /secret.txt", "Z:own.txt", "nul", "NUL.txt", "con" }, 1, 6, 6, paths)
  table.move({ "own.txt::$DATA", "own.txt:stream", "own.*", "own.<" }, 1, 4, #paths + 1, paths)
  local lines = { 'print(assets.text("own.txt"))' }
  for _, path in ipairs(paths) do
    lines[#lines + 1] = ("if pcall(assets.text, %q) then print(%q) end"):format(path, path)
  end
  folder:write("game/main.lua", ("function scene.init()\n%s\nend"):format(table.concat(lines, "\n")))
  assert_equal(play(folder, "game"), "own\n")
end)

test("a name in the wrong case, in any alphabet, works, with a warning", function()
  local folder <close> = shell.folder {
    ["main.lua"] = 'print(require "SUB.M" + require "sub.n" + assets.text("É.txt"))',
    ["é.txt"] = "4",
    ["sub/m.lua"] = "return 1",
    ["sub/n.lua"] = "return 2",
  }
  local out, err = play(folder)
  assert_equal(out, "7\n")
  shell.assert_has(err, "É.txt is called é.txt")
  shell.assert_has(err, "SUB/M.lua is called sub/m.lua")
  assert(not err:find("n.lua", 1, true), err)
end)

test("a save replaces the last, even under a device's name, and leaves nothing beside it", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      scene.config { id = "con" }
      function scene.init()
        local count = (storage.load("nul") or 0) + 1
        storage.save("nul", count)
        print(count)
      end]],
  }
  local saves = save_folder("con")
  for count = 1, 3 do
    assert_equal(play(folder), count .. "\n")
  end
  assert_equal(shell.run("ls -A " .. shell.quote(saves)), "nul.save\n")
end)

test("a run that is killed while it saves leaves a whole save, and the next clears up", function()
  local folder <close> = shell.folder {
    ["main.lua"] = [[
      scene.config { id = "killed" }
      local SIZE = 200000
      function scene.init()
        local old = storage.load("text")
        print(old and old == old:sub(1, 1):rep(SIZE))
      end
      function scene.update()
        storage.save("text", string.char(65 + scene.tick % 26):rep(SIZE))
        if scene.tick % 30 == 0 then print("saving") end
      end]],
  }
  local saves = save_folder("killed")
  local run <close> = folder:start(other.command { "--headless", "--realtime" })
  run:expect("saving")
  shell.wait_until(function() return shell.read(saves .. "/text.save") end, "a save")
  run:stop("KILL")

  -- No process has so large an id.
  shell.run("touch " .. shell.quote(saves .. "/text.save.99999996.tmp"))
  assert_equal(play(folder), "true\n")
  assert_equal(shell.run("ls -A " .. shell.quote(saves)), "text.save\n")
end)

test("an endless loop, deep recursion and runaway memory are errors", function()
  local CASES = {
    ["while true do end"] = "main.lua:1:",
    ["local function f() string.gsub('a', 'a', f) end f()"] = "stack overflow",
    ["local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end"] = "memory",
  }
  for code, message in pairs(CASES) do
    local folder <close> = shell.folder { ["main.lua"] = ("function scene.update() %s end"):format(code) }
    local status, _, err = folder:run(other.command { "--headless", "--ticks", 1, "--memory", 64 })
    assert_equal(status, 1)
    shell.assert_has(err, message)
  end
end)

test("a map with Zstandard is refused with the remedy, and plays once Linux has exported it", function()
  local maps = require "lua.maps.support"
  -- The cells 1, 2, 0, 4, packed by the zstd program.
  local layer = [[<layer name="Ground" width="2" height="2">
    <data encoding="base64" compression="zstd">KLUv/SQQgQAAAQAAAAIAAAAAAAAABAAAABBTAOk=</data></layer>]]
  local folder <close> = shell.folder {
    ["game/main.lua"] = "function scene.init() print(world.map('a.tmx'):get('Ground', 2, 2)) end",
    ["game/a.tmx"] = maps.tmx(layer),
    ["game/sheet.png"] = maps.SHEET,
  }
  local status, _, err = folder:run(other.command { "game", table.unpack(ONE_TICK) })
  assert_equal(status, 1)
  shell.assert_has(err, "choose zlib")

  assert_equal(folder:run { "export", "game", "--windows", "-o", "out" }, 0)
  assert_equal(other.run(folder, { program = folder:path("out/game.exe"), table.unpack(ONE_TICK) }), "4\n")
end)

test("an export for Windows, made on either system, has its sub-folders and no console", function()
  local folder <close> = shell.folder {
    ["src/main.lua"] = [[
      scene.config { title = "My Game" }
      function scene.init() print(assets.text("a/b/c.txt")) end]],
    ["src/a/b/c.txt"] = "deep",
  }
  assert_equal(folder:run { "export", "src", "--windows", "-o", "from linux" }, 0)
  other.run(folder, { "export", "src", "--windows", "-o", "out\\from windows" })
  other.run(folder, { "export", "src", "--windows", "-o", "game.zip" })
  shell.run(
    ("cd %s && mkdir zipped && cd zipped && cmake -E tar xf ../game.zip"):format(shell.quote(folder.top))
  )
  for _, place in ipairs { "from linux", "out/from windows", "zipped" } do
    local program = folder:path(place .. "/my-game.exe")
    assert_equal(other.run(folder, { program = program, table.unpack(ONE_TICK) }), "deep\n")
    shell.assert_has(shell.run("x86_64-w64-mingw32-objdump -p " .. shell.quote(program)), "(Windows GUI)")
    shell.assert_has(folder:read(place .. "/licenses/windows.txt"), "libsndfile")
  end
end)
