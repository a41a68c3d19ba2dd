-- A syntax error says what to write instead.

local function hint(source) return failure(source):match("^[^\n]-; ([^\n]*)") end

test("other languages' syntax is translated", function()
  for source, expected in pairs {
    ["if a != b then end"] = "~=",
    ["if a !== b then end"] = "~=",
    ["if a === b then end"] = "as ==",
    ["if !a then end"] = "as not",
    ["if a && b then end"] = "as and",
    ["if a || b then end"] = "as or",
    ["if a = 1 then end"] = "compare with ==",
    ["self.hp -= 1"] = "x = x - y",
    ["x ..= 'a'"] = "x = x .. y",
    ["x++"] = "x = x + 1",
    ["x = a ? 1 : 2"] = "a and b or c",
    ["x = 1\nf()\ndo\n  // note\nend"] = "starts with --",
    ["x = [1, 2]"] = "{ 1, 2 }",
    ["x = {\n  a = 1\n  b = 2,\n}"] = "comma",
    ["for i = 1, 2 do\n  if i then\n    continue\n  end\nend"] = "goto",
  } do
    contains(hint(source) or source, expected)
  end
end)

test("characters that come with pasted text are named", function()
  contains(hint("local\u{a0}x = 1"), "no-break space")
  contains(hint("x = \u{201c}a\u{201d}"), "curly quote")
  contains(hint("x = 1 \u{2013} 2"), "dash")
  contains(hint("x = \27[1m"), "invisible character")
  contains(hint("local café = 1"), "only ASCII")
  contains(hint("```lua\nx = 1\n```"), "backticks")
end)

test("strings, comments and other lines give no hint", function()
  equal(hint("x = = 'é != b' -- a += 1"), nil)
  equal(hint("x = = 7 // 2\ny += 1"), nil)
  equal(hint("x = { 1, 2\nlocal y"), nil)
end)

test("a missing end is traced by the indentation", function()
  local source =
    "function f()\n  for i = 1,\n      2 do\n  end\n  if a then\n    b()\nend\n\nfunction g()\nend\n"
  equal(hint(source), "by the indentation, the 'if' at line 5 has no 'end'")
  equal(hint((source:gsub("\n", "\r\n"))), hint(source))
  equal(hint("if a then\nelse if b then\nend"), "should 'else if' at line 2 be 'elseif'?")
  equal(hint("function f()\n  a()\n"), nil)
end)

test("a file may stop anywhere", function()
  local source = "f(function() x = { [[a]], 'b\\'', 1e+5, a != é } --[=[ c ]=] end"
  for length = 2, #source do
    contains(failure(source:sub(1, length)), "main.lua:1: ")
  end
end)
