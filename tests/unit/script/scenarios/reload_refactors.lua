-- Random programs are played and refactored at random, and must follow the model of the five rules.
-- ROUNDS sets the number of seeds, and FIRST_SEED the first. A failure is shrunk, and then told in full.
local Program = dofile(debug.getinfo(1, "S").source:match("^@(.*)scenarios") .. "program_model.lua")
local pick, show = Program.pick, Program.show

local Trial = {}
Trial.__index = Trial

local function table_of(module)
  return module.file == "main" and "M" or ("package.loaded.%s"):format(module.file)
end

function Trial:tell(text) self.story[#self.story + 1] = text end

function Trial:run(code)
  self:tell("> " .. code)
  return self.game:run(code)
end

-- Sets a variable, or anything within it, in the game and in the model.
function Trial:play_with_value(module)
  local variable = pick(module.variables)
  if not variable then return end
  local number = -self.program:fresh()
  local value = math.random(4) == 1 and { x = number } or number
  if type(variable.live) ~= "table" or math.random(6) == 1 then
    variable.live = value
    return self:run(("%s.set_%s(%s)"):format(table_of(module), variable.name, show(value)))
  end

  local path, live, is_item = ("%s.get_%s()"):format(table_of(module), variable.name), variable.live, false
  local key = pick(Program.sorted_keys(live)) or "z"
  while type(live[key]) == "table" and math.random(3) > 1 do
    path, live, is_item = ("%s[%q]"):format(path, key), live[key], type(key) == "number"
    key = pick(Program.sorted_keys(live)) or "z"
  end

  -- Which item of an edited list keeps a field that play added is a guess, so none is added to one.
  if math.random(4) == 1 and not is_item then key = type(key) == "number" and #live + 1 or "z" end
  live[key] = value
  self:run(("%s[%q] = %s"):format(path, key, show(value)))
end

-- The game takes hold of a function, of a closure that it makes, and of a coroutine that calls it.
function Trial:hold_function(module)
  local definition = pick(module.functions)
  if not definition then return end
  table.insert(
    self.held,
    { definition = definition, breaks = definition.breaks, body = definition.tag, calls = 0 }
  )
  local code =
    "local f, loop = T.NAME, coroutine.wrap(T.loop_NAME) loop(f) held[N] = { f, T.make_NAME(), loop }"
  self:run((code:gsub("%u+", { T = table_of(module), NAME = definition.name, N = #self.held })))
end

function Trial:play()
  local module = pick(self.program.modules)
  if math.random(4) == 1 then return self:hold_function(module) end
  for _ = 1, 3 do
    self:play_with_value(module)
  end
end

function Trial:write_files()
  for path in pairs(self.game.files) do
    if not self.program.files[path:sub(1, -5)] then
      self.game:delete(path)
      self:tell("-- " .. path .. " is deleted")
    end
  end
  for _, name in ipairs(Program.sorted_keys(self.program.files)) do
    local source = self.program.files[name]
    if source ~= self.game.files[name .. ".lua"] then self:tell(("-- %s.lua\n%s"):format(name, source)) end
    self.game:write(name .. ".lua", source)
  end
end

-- Rule 2.
function Trial:check_values()
  for _, module in ipairs(self.program.modules) do
    for _, variable in ipairs(module.variables) do
      self.game:run(("print(show(%s.get_%s()))"):format(table_of(module), variable.name))
      equal(
        variable.name .. " = " .. self.game.host:output(),
        variable.name .. " = " .. show(variable.live) .. "\n"
      )
    end
  end
end

-- Rules 3 and 4. A function that is gone, or was edited as it moved, may keep its old code, with a warning.
function Trial:check_functions(notes)
  for i, held in ipairs(self.held) do
    local results = self.game:run(
      ("local h = held[%d] local tag, calls = h[2]() return h[1](), tag, calls, h[3]()"):format(i)
    )
    local direct, made, calls, body, called = load("return " .. results)()
    held.calls = held.calls + 1
    equal(calls, held.calls)
    equal(body, held.body)
    equal(called, direct)

    local definition = held.definition
    for _, tag in ipairs { direct, made } do
      assert(definition.tags[tag], definition.name .. " has another function's code")
      if definition.breaks == held.breaks and not definition.is_gone then equal(tag, definition.tag) end
      if tag ~= definition.tag or definition.is_gone then contains(notes, "old code") end
    end
  end
end

-- Whether any variable of the path's name has that number there.
function Trial:has_number(path, number)
  local name, keys = path:match("(v%d+)(.*)")
  for _, module in ipairs(self.program.modules) do
    for _, variable in ipairs(module.variables) do
      local _, value = pcall(load("return (...)" .. keys), variable.live)
      if variable.name == name and value == tonumber(number) then return true end
    end
  end
  return false
end

function Trial:check_notes(notes, changed, lost)
  for note in ("\n" .. notes):gmatch("\n:0: ([^\n]*)") do
    local name = note:match("v%d+") or note:match("^%w+")
    local is_of_a_file = note:find("^the table of") or note:find("^and %d+ more")
    local path, number = note:match("^(%S*v%d+%S*) .* [-t][>o] (%d+)$")
    local is_true = (changed[name] or is_of_a_file) and (not path or self:has_number(path, number))
    assert(is_true, "a note reports a change that was not made: " .. note)
  end

  for _, names in ipairs(notes:find("more live values") and {} or lost) do
    local is_named = false
    for _, name in ipairs(names) do
      is_named = is_named or notes:find("[ .]" .. name:gsub("%p", "%%%0") .. " ")
    end
    assert(is_named, "no note names the loss of " .. names[1])
  end
end

-- Rule 5.
function Trial:fail_to_reload()
  local path = pick(self.program.modules).file .. ".lua"
  local source, hash = self.game.files[path], self.game.host:hash()
  self.game:write(path, source:gsub("\nreturn %w+$", "\n") .. pick { "error('no')", "end" })
  assert(not self.game.host:reload())
  equal(self.game.host:hash(), hash)
  self.game:write(path, source)
end

function Trial:save()
  local changed, lost = self.program:save()
  self:write_files()
  if math.random(5) == 1 then self:fail_to_reload() end

  local notes = assert(self.game.host:reload())
  self:tell("-- notes\n" .. notes)
  self:check_values()
  self:check_functions(notes)
  self:check_notes(notes, changed, lost)
  self.game:expect("inits", "1") -- rule 1
end

-- Each step has a seed of its own, so it does much the same when others are left out.
local function random_steps(seed)
  math.randomseed(seed)
  local steps = {}
  for _ = 1, 4 do
    for _, batch in ipairs { { "play", math.random(0, 5) }, { "refactor", math.random(3) }, { "save", 1 } } do
      for _ = 1, batch[2] do
        steps[#steps + 1] = { action = batch[1], seed = math.random(1 << 30) }
      end
    end
  end
  return steps
end

function Trial:refactor() self:tell("-- " .. self.program:refactor()) end

-- Returns nothing, or the story of how it failed.
local function find_failure(seed, steps)
  math.randomseed(seed)
  local trial = setmetatable({ program = Program.random(), game = prepare {}, story = {}, held = {} }, Trial)
  local passed, message = pcall(function()
    trial:write_files()
    assert(trial.game.host:start())
    trial.game:run(Program.SHOW .. "_G.show, held = show, {}")
    for _, step in ipairs(steps) do
      math.randomseed(step.seed)
      trial[step.action](trial)
    end
  end)
  collectgarbage()
  return not passed and ("%s\n%s"):format(table.concat(trial.story, "\n"), message) or nil
end

-- Leaves out each step that the failure can do without, other than the saves.
local function shrink(seed, steps)
  for i = #steps, 1, -1 do
    local step = table.remove(steps, i)
    local is_needed = step.action == "save" and i <= #steps or not find_failure(seed, steps)
    if is_needed then table.insert(steps, i, step) end
  end
  return find_failure(seed, steps)
end

test("a refactored game has the state, the code and the notes that the rules give it", function()
  local first = tonumber(os.getenv("FIRST_SEED")) or 1
  for seed = first, first + (tonumber(os.getenv("ROUNDS")) or 60) - 1 do
    local steps = random_steps(seed)
    if find_failure(seed, steps) then error(("%s\nwith seed %d"):format(shrink(seed, steps), seed), 0) end
  end
end)
