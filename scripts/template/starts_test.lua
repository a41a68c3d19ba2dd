-- `orrery test` runs these.
test("the game plays for ten seconds", function()
  local game = launch("main.lua")
  game:step(600)
  assert_equal(game:status().tick, 600)
end)
