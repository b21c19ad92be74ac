std = "lua54"
max_line_length = 110
exclude_files = { "build/", ".tools/", "bindings/node_modules/" }

-- A message handler has a fixed signature, whichever arguments it uses.
unused_args = false
self = false

files["tests/lua"] = { std = "+busted" }
files["**/*_spec.lua"] = { std = "+busted" }
-- Editor definitions declare things without using them.
files["lua/types"] = { unused = false, max_line_length = false }
