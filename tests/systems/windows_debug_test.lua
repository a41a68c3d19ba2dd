-- `orrery debug` under Wine, on the pipes and with the paths that an editor on Windows gives it.
local other = require "systems.other"
local shell = require "e2e.shell"

local SCENE = [[
local score = 0
function scene.update()
  score = score + 1
  print("é " .. score)
end
]]

-- Returns the adapter's process, a function that sends it a request, and the file of its input.
local function start_adapter(folder)
  local relay = folder:path("relay.exe")
  local source = shell.root .. "/tests/systems/relay_windows.c"
  shell.run(shell.join { "x86_64-w64-mingw32-gcc-posix", "-o", relay, source })
  shell.run("mkfifo " .. shell.quote(folder:path("requests")))

  local command = ('"%s" debug'):format(other.windows_path(other.program))
  local adapter = folder:spawn { "sh", "-c", 'exec wine "$0" "$1" <requests', relay, command }
  local requests = assert(io.open(folder:path("requests"), "wb"))
  local function send(name, arguments)
    local body = ('{"seq":1,"type":"request","command":"%s","arguments":{%s}}'):format(name, arguments or "")
    assert(requests:write(("Content-Length: %d\r\n\r\n%s"):format(#body, body)):flush())
  end
  return adapter, send, requests
end

test(
  "a game runs while the editor is silent, stops at a breakpoint, steps back, and ends with its input",
  function()
    local folder <close> = shell.folder { ["mon été/main.lua"] = SCENE }
    local process, send, requests = start_adapter(folder)
    local adapter <close> = process

    -- VS Code writes a drive's letter in lower case.
    local path = ("%q"):format(other.windows_path(folder:path("mon été/main.lua")):gsub("^Z", "z"))
    send("initialize")
    send("launch", '"headless":true,"realtime":true,"program":' .. path)
    send("configurationDone")
    adapter:expect("é 5\\n")

    send("setBreakpoints", ('"source":{"path":%s},"breakpoints":[{"line":4}]'):format(path))
    adapter:expect('"reason":"breakpoint"')
    send("evaluate", '"expression":"score","frameId":1')
    local score = tonumber(adapter:expect('"result":"(%d+)"'))
    send("stepBack")
    adapter:expect('"reason":"step"')
    send("evaluate", '"expression":"score","frameId":1')
    assert_equal(tonumber(adapter:expect('"result":"(%d+)"')), score - 1)
    send("stackTrace")
    assert_equal(adapter:expect('"line":3,.-"path":"(.-)"'), "Z:" .. folder:path("mon été/main.lua"))

    requests:close()
    assert_equal(adapter:wait(), 0)
  end
)
