-- Writes small models whose figures are known, for the specs of the importer.
local json = require "dkjson"

local models = {}

-- A square from (0, 0) to (1, 1) at this z, as four vertices and six indices.
function models.squareBytes(z, lastIndex)
  return string.pack("<ffffffffffffI2I2I2I2I2I2", 0, 0, z, 1, 0, z, 1, 1, z, 0, 1, z,
    0, 1, 2, 0, 2, lastIndex or 3)
end

-- The JSON for those bytes. `changes` replaces entries at its top level.
function models.gltf(uri, changes)
  local function square(material)
    return { primitives = { { attributes = { POSITION = 0 }, indices = 1, material = material } } }
  end
  local document = {
    asset = { version = "2.0" },
    scene = 0,
    scenes = { { nodes = { 0 } } },
    nodes = { { mesh = 0 } },
    meshes = { square(0), square(nil) },
    materials = { { name = "béton armé" } },
    accessors = {
      { bufferView = 0, componentType = 5126, count = 4, type = "VEC3" },
      { bufferView = 1, componentType = 5123, count = 6, type = "SCALAR" },
    },
    bufferViews = { { buffer = 0, byteLength = 48 }, { buffer = 0, byteOffset = 48, byteLength = 12 } },
    buffers = { { uri = uri, byteLength = 60 } },
  }
  for key, value in pairs(changes or {}) do document[key] = value end
  return json.encode(document, { indent = true })
end

function models.glb(bytes, changes)
  local text = models.gltf(nil, changes)
  text = text .. (" "):rep(-#text % 4)
  local chunks = string.pack("<I4", #text) .. "JSON" .. text .. string.pack("<I4", #bytes) .. "BIN\0" .. bytes
  return "glTF" .. string.pack("<I4I4", 2, 12 + #chunks) .. chunks
end

return models
