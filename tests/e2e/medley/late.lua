return { word = math.random(1000) }
