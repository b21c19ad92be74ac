-- An effect is only a name and a look. The engine sends it to the host, which draws it.
local salvo = require "salvo"

salvo.effect "blast" { view = { color = { 1, 0.55, 0.15 }, radius = 4, sparks = 60 } }
salvo.effect "smallBlast" { view = { color = { 1, 0.7, 0.25 }, radius = 2, sparks = 24 } }
salvo.effect "flak" { view = { color = { 1, 0.85, 0.6 }, radius = 5, sparks = 40 } }
salvo.effect "spark" { view = { color = { 1, 0.9, 0.6 }, radius = 0.2, sparks = 6 } }
salvo.effect "zap" { view = { color = { 0.55, 0.75, 1 }, radius = 0.8, sparks = 16 } }
