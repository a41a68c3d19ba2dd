-- Two million yields, each of which is a longjmp.
function scene.init()
  local resume = coroutine.wrap(function()
    while true do
      coroutine.yield()
    end
  end)
  for _ = 1, 2000000 do
    resume()
  end
end
