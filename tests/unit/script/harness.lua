-- Runs one file of scenarios; see scenarios_test.c.
local new_game, path = ...

local Game = {}
Game.__index = Game

local kit = setmetatable({}, { __index = _G })
local failures = 0

function kit.test(name, body)
  local passed, message = xpcall(body, debug.traceback)
  if not passed then
    failures = failures + 1
    io.stderr:write(
      ("FAILED: %s\n%s\n"):format(name, message:match("^(.-)\n%s*%[C%]: in function 'xpcall'") or message)
    )
  end
  collectgarbage()
end

function kit.equal(actual, expected)
  if actual ~= expected then error(("expected\n%s\nbut got\n%s"):format(expected, actual), 2) end
end

function kit.contains(text, part)
  if not tostring(text):find(part, 1, true) then
    error(("expected to find\n%s\nin\n%s"):format(part, text), 2)
  end
end

-- A game whose files are written but not yet run.
function kit.prepare(files, options)
  options = options or {}
  local game = setmetatable({ files = {} }, Game)
  game.host = new_game(options.megabytes, options.seconds, options.traces)
  for name, source in pairs(type(files) == "string" and { ["main.lua"] = files } or files) do
    game:write(name, source)
  end
  return game
end

function kit.launch(files, options)
  local game = kit.prepare(files, options)
  assert(game.host:start())
  return game
end

-- The report of a scene that fails as it starts, and its kind with the failing frame's locals.
function kit.failure(files, options)
  local host = kit.prepare(files, options).host
  local started, report = host:start()
  assert(not started, "the scene did not fail")
  return report, host:error()
end

function Game:write(name, source)
  self.files[name] = source
  self.host:write(name, source)
end

function Game:delete(name)
  self.files[name] = nil
  self.host:delete(name)
end

-- Replaces the first `old` in a file, without reloading.
function Game:change(name, old, new)
  local source = self.files[name]
  local first, last = source:find(old, 1, true)
  assert(first, "nothing to edit: " .. old)
  self:write(name, source:sub(1, first - 1) .. new .. source:sub(last + 1))
end

-- Edits a file, by default main.lua, reloads, and returns the notes.
function Game:edit(old, new, name)
  self:change(name or "main.lua", old, new)
  return assert(self.host:reload())
end

-- Neither the same files nor a comment at the top of each may change anything, or cause a note.
function Game:expect_stable()
  local probe = "tostring({})"
  local hash, serial = self.host:hash(), tonumber(self:run(probe):match("0x%x+"))
  kit.equal(assert(self.host:reload()), "")
  for name, source in pairs(self.files) do
    self:write(name, "-- a comment\n" .. source)
  end
  kit.equal(assert(self.host:reload()), "")
  kit.equal(self.host:hash(), hash)
  kit.equal(tonumber(self:run(probe):match("0x%x+")), serial + 1)
end

function Game:run(code) return assert(self.host:eval(code)) end

function Game:expect(code, expected)
  local actual = self:run(code)
  if actual ~= expected then error(("%s\nis %s\nnot %s"):format(code, actual, expected), 2) end
end

assert(loadfile(path, "t", kit))()
assert(failures == 0, failures .. " failed")
