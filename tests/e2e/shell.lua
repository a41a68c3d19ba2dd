-- Folders and processes for tests that run the real binary. Hold each in a <close> variable.
local shell = {}

local PATIENCE = 30
local LIFETIME = 240

function shell.quote(word) return "'" .. tostring(word):gsub("'", "'\\''") .. "'" end

function shell.join(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = shell.quote(word)
  end
  return table.concat(quoted, " ")
end

-- Returns what the command printed. It has to succeed.
function shell.run(command)
  local pipe = assert(io.popen(command .. " 2>&1"))
  local output = pipe:read("a")
  assert(pipe:close(), command .. " failed: " .. output)
  return output
end

function shell.sleep(seconds) shell.run("sleep " .. seconds) end

-- Returns the first true result of `check`. `describe` says what was awaited, if none comes.
function shell.wait_until(check, describe)
  local deadline = os.time() + PATIENCE
  repeat
    local result = table.pack(check())
    if result[1] then return table.unpack(result, 1, result.n) end
    shell.sleep(0.02)
  until os.time() > deadline
  error("gave up waiting for " .. (type(describe) == "function" and describe() or describe), 2)
end

-- nil if there is no such file.
function shell.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a")
end

local function absolute(path) return (shell.run("realpath " .. shell.quote(path)):gsub("\n$", "")) end

shell.orrery = absolute(os.getenv("ORRERY") or "build/orrery")
shell.root = absolute(debug.getinfo(1, "S").source:match("^@(.*)/") .. "/../..")

local Process = {}
Process.__index = Process

function Process:out() return shell.read(self.prefix .. ".out") or "" end

function Process:err() return shell.read(self.prefix .. ".err") or "" end

-- The exit status, or nil while it runs.
function Process:status() return tonumber(shell.read(self.prefix .. ".status") or "") end

function Process:report()
  return ("\nstdout: %s\nstderr: %s"):format(self:out():sub(-2000), self:err():sub(-2000))
end

local function expect(process, stream, pattern)
  return shell.wait_until(function()
    local has_ended = process:status()
    local text = process[stream](process)
    local found = table.pack(text:find(pattern, process.seen[stream] + 1))
    if not found[1] then
      assert(not has_ended, ("it ended without '%s'%s"):format(pattern, process:report()))
      return nil
    end
    process.seen[stream] = found[2]
    if found.n == 2 then return text:sub(found[1], found[2]) end
    return table.unpack(found, 3, found.n)
  end, function() return ("'%s'%s"):format(pattern, process:report()) end)
end

-- These wait for a Lua pattern, after whatever they last matched, and return its captures.
function Process:expect(pattern) return expect(self, "out", pattern) end

function Process:expect_err(pattern) return expect(self, "err", pattern) end

function Process:wait()
  return shell.wait_until(
    function() return self:status() end,
    function() return "it to end" .. self:report() end
  )
end

function Process:pid()
  return shell.wait_until(function() return tonumber(shell.read(self.prefix .. ".pid") or "") end, "its pid")
end

-- Returns the exit status.
function Process:stop(signal)
  if not self:status() then os.execute(("kill -%s %d 2>/dev/null"):format(signal or "TERM", self:pid())) end
  return self:wait()
end

function Process:__close() self:stop() end

local Folder = {}
Folder.__index = Folder

function Folder:path(name) return self.top .. "/" .. name end

function Folder:read(name) return shell.read(self:path(name)) end

-- Writes in place.
function Folder:write(name, contents)
  local path = self:path(name)
  if name:find("/") then shell.run("mkdir -p " .. shell.quote(path:match("^(.*)/"))) end
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(contents))
end

-- Writes a new file and renames it over the old, as most editors do.
function Folder:save(name, contents)
  self:write(name .. ".new", contents)
  assert(os.rename(self:path(name .. ".new"), self:path(name)))
end

-- Saves the file with the first `old` replaced.
function Folder:edit(name, old, new)
  local text = assert(self:read(name))
  local first, last = text:find(old, 1, true)
  assert(first, ("%s has no '%s'"):format(name, old))
  self:save(name, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

-- Starts a program here, or in `command.cwd`, with the variables of `command.env`. It has save data
-- of its own, no display and no sound, and does not outlive a test that is killed for long.
function Folder:spawn(command)
  self.count = self.count + 1
  local prefix = ("%s/%d"):format(self.private, self.count)
  local words = { "timeout", "-s", "KILL", LIFETIME, "env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY" }
  table.insert(words, "XDG_DATA_HOME=" .. self.data)
  table.insert(words, "ALSOFT_DRIVERS=null")
  for name, value in pairs(command.env or {}) do
    table.insert(words, name .. "=" .. value)
  end
  table.move({ "sh", "-c", 'echo $$ >"$0" && exec "$@"', prefix .. ".pid" }, 1, 4, #words + 1, words)
  local line = "cd %s && %s %s >%s.out 2>%s.err; echo $? >%s.status"
  local cwd = shell.quote(self:path(command.cwd or ""))
  local quoted = shell.quote(prefix)
  line = line:format(cwd, shell.join(words), shell.join(command), quoted, quoted, quoted)
  assert(os.execute(("(%s) </dev/null >/dev/null 2>&1 &"):format(line)))
  return setmetatable({ prefix = prefix, seen = { out = 0, err = 0 } }, Process)
end

-- The same for Orrery, or for `arguments.program`, with these arguments.
function Folder:start(arguments)
  return self:spawn {
    cwd = arguments.cwd,
    env = arguments.env,
    arguments.program or shell.orrery,
    table.unpack(arguments),
  }
end

-- Runs Orrery to its end, and returns its status, stdout and stderr.
function Folder:run(arguments)
  local process <close> = self:start(arguments)
  return process:wait(), process:out(), process:err()
end

function Folder:__close() shell.run("rm -rf " .. shell.quote(self.private)) end

-- A new folder with these files, by name.
function shell.folder(files)
  local private = shell.run("mktemp -d"):gsub("\n$", "")
  local folder = { private = private, top = private .. "/game", data = private .. "/data", count = 0 }
  shell.run("mkdir " .. shell.quote(folder.top))
  setmetatable(folder, Folder)
  for name, contents in pairs(files or {}) do
    folder:write(name, contents)
  end
  return folder
end

function shell.assert_has(text, wanted)
  if not text:find(wanted, 1, true) then error(("no '%s' in: %s"):format(wanted, text), 2) end
end

return shell
