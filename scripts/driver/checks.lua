-- The assertions that tests have beside Lua's own.
local checks = {}

---@param value any
---@return string
local function show(value) return type(value) == "string" and ("%q"):format(value) or tostring(value) end

---@param value any
---@return boolean
local function is_vec(value)
  return type(value) == "userdata" and getmetatable(value) == getmetatable(vec(0, 0))
end

---Says how two values first differ, or returns nil.
---@param actual any
---@param expected any
---@param tolerance number?
---@param path string
---@param seen table<table, table<table, true>> pairs of tables already being compared
---@return string?
local function difference(actual, expected, tolerance, path, seen)
  if actual == expected then
    return nil
  elseif type(actual) == "table" and type(expected) == "table" then
    seen[actual] = seen[actual] or {}
    if seen[actual][expected] then return nil end
    seen[actual][expected] = true
    for _, side in ipairs({ expected, actual }) do
      for key in pairs(side) do
        local step = type(key) == "string" and "." .. key or "[" .. show(key) .. "]"
        local found = difference(actual[key], expected[key], tolerance, path .. step, seen)
        if found then return found end
      end
    end
    return nil
  end
  local distance
  if type(actual) == "number" and type(expected) == "number" then
    distance = math.abs(actual + 0.0 - expected)
  elseif is_vec(actual) and is_vec(expected) then
    distance = actual:distance(expected)
  end
  if tolerance and distance and distance <= tolerance then return nil end
  local within = tolerance and distance and (" within %g"):format(tolerance) or ""
  local where = path ~= "" and " at " .. path or ""
  return ("expected %s%s%s, got %s"):format(show(expected), within, where, show(actual))
end

---@param problem string?
---@param label any
local function fail_if(problem, label)
  if problem then error(label and tostring(label) .. ": " .. problem or problem, 3) end
end

function checks.assert_equal(actual, expected, label)
  fail_if(difference(actual, expected, nil, "", {}), label)
end

function checks.assert_near(actual, expected, tolerance, label)
  fail_if(tolerance ~= nil and type(tolerance) ~= "number" and "a tolerance is a number" or nil)
  fail_if(difference(actual, expected, tolerance or 1e-9, "", {}), label)
end

function checks.assert_error(body, text)
  fail_if(type(body) ~= "function" and "assert_error takes a function to call" or nil)
  local succeeded, problem = pcall(body)
  fail_if(succeeded and "expected an error, and there was none" or nil)
  if text and not tostring(problem):find(text, 1, true) then
    fail_if(("expected an error with %s, got %s"):format(show(text), show(problem)))
  end
  return problem
end

return checks
