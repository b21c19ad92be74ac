-- glTF, FBX, STL and PLY files, which only the command and the demo can read.
local models = require "tests.lua.models"
local salvo = require "salvo"
local shell = require "shell"

-- Its arguments are a file and rays of six numbers. It prints the figures, and then a line for each ray.
local PROBE = [[
local salvo = require "salvo"
local mesh, world = salvo.loadMesh(arg[1]), salvo.newWorld()
world:addCollider { shape = mesh }
local low, high = mesh.center - mesh.size / 2, mesh.center + mesh.size / 2
print(">", mesh.triangleCount, low.x, low.y, low.z, high.x, high.y, high.z)
for first = 2, #arg, 6 do
  local function vector(at) return salvo.vec3(arg[at] + 0, arg[at + 1] + 0, arg[at + 2] + 0) end
  local origin = vector(first)
  local hit = world:raycast(origin, vector(first + 3) * 1000)
  print(">", hit and hit.point:distance(origin) or -1, hit and hit.material or "-")
end
]]

local STL = [[
solid ramp
facet normal 0 0 1
  outer loop
    vertex 0 0 2
    vertex 3 0 2
    vertex 0 4 2
  endloop
endfacet
endsolid ramp
]]

local PLY = [[
ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
element face 1
property list uchar int vertex_indices
end_header
0 0 2
3 0 2
3 4 2
0 4 2
4 0 1 2 3
]]

local BINARY_PLY = PLY:match ".*end_header\n":gsub("ascii", "binary_big_endian")
  .. string.pack(">ffffffffffffBi4i4i4i4", 0, 0, 2, 3, 0, 2, 3, 4, 2, 0, 4, 2, 4, 0, 1, 2, 3)

-- In centimetres, and moved 100 of them along x.
local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
GlobalSettings: {
  Properties70: {
    P: "UnitScaleFactor", "double", "Number", "",1
  }
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,0,200,300,0,200,300,400,200,0,400,200
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::wall", "Mesh" {
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
    }
  }
  Material: 3, "Material::brick", "" {
    ShadingModel: "phong"
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
}
]]

local function split(line, separator)
  local words = {}
  for word in line:gmatch("[^" .. separator .. "]+") do words[#words + 1] = tonumber(word) or word end
  return words
end

describe("a host with no importer", function()
  it("says what is needed", function()
    local _, message = pcall(salvo.loadMesh, "level.GLB")
    assert.matches("level.GLB: this program reads only OBJ.*libassimp%-dev.*import_mesh", message)
  end)
end)

describe("the command's importer", function()
  if not shell.run("ldd " .. shell.salvo).stdout:find "libassimp" then
    return pending "the command was built without assimp"
  end
  local folder

  setup(function()
    folder = shell.newFolder()
    folder:write("probe.lua", PROBE)
  end)
  teardown(function() folder:remove() end)

  local function probe(path, rays)
    local result = folder:salvo(("run probe.lua -- %s %s"):format(shell.quote(path), rays or ""))
    local rows = {}
    for line in result.stdout:gmatch ">\t([^\n]+)" do rows[#rows + 1] = split(line, "\t") end
    return rows, result
  end

  local function assertReads(path, rays, expected, tolerance)
    local rows, result = probe(path, rays)
    assert.equal(0, result.status, result.stderr)
    assert.equal(#expected, #rows)
    for row, values in ipairs(expected) do
      for column, value in ipairs(values) do
        if type(value) == "string" then
          assert.equal(value, rows[row][column], path)
        else
          assert.near(value, rows[row][column], tolerance or 1e-6, path)
        end
      end
    end
  end

  local function assertRefuses(path, bytes, text)
    if bytes then folder:write(path, bytes) end
    local _, result = probe(path)
    assert.equal(1, result.status, result.stderr)
    assert.matches("probe.lua:2: ", result.stderr, 1, true)
    assert.matches(path, result.stderr, 1, true)
    assert.matches(text, result.stderr, 1, true)
  end

  it("places each use of a mesh by its nodes, with its material, from the default scene", function()
    -- The child is mirrored and stretched to x from -2 to 0, and y from 0 to 3. Its parent turns it a quarter
    -- about z, to x from -3 to 0 and y from -2 to 0, and then moves it.
    local half = math.sqrt(0.5)
    folder:write("level.glb", models.glb(models.squareBytes(0), {
      scene = 1,
      scenes = { { nodes = { 3 } }, { nodes = { 0, 2 } } },
      nodes = {
        { children = { 1 }, rotation = { 0, 0, half, half }, translation = { 10, 0, -4 } },
        { mesh = 0, scale = { -2, 3, 1 } },
        { mesh = 1, matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, -1, 1 } },
        { mesh = 0, translation = { 99, 0, 0 } },
      },
    }))
    assertReads("level.glb", "8 -1.5 0 0 0 -1  0.3 5.6 0 0 0 -1  8 0.5 0 0 0 -1",
      { { 4, 0, -2, -4, 10, 6, -1 }, { 4, "béton armé" }, { 1, "-" }, { -1, "-" } }, 1e-5)
  end)

  it("finds a buffer by its escaped name, in any folder, and in JSON as editors save it", function()
    folder:write("100%25 é/parts/a b é 5%.bin", models.squareBytes(7))
    local text = models.gltf "parts/a%20b%20%C3%A9 5%.bin"
    folder:write("100%25 é/Level.GLTF", "\239\187\191" .. text:gsub("\n", "\r\n"))
    assertReads("100%25 é/Level.GLTF", "", { { 2, 0, 0, 7, 1, 1, 7 } })
  end)

  it("reads STL and PLY, which have no materials, and FBX in metres", function()
    folder:write("a.stl", STL)
    folder:write("b.stl", ("\0"):rep(80)
      .. string.pack("<I4ffffffffffffI2", 1, 0, 0, 1, 0, 0, 2, 3, 0, 2, 0, 4, 2, 0))
    folder:write("a.ply", PLY)
    folder:write("b.ply", BINARY_PLY)
    folder:write("a.fbx", FBX)
    local ray = "1.5 1 0 0 0 1"
    assertReads("a.stl", ray, { { 1, 0, 0, 2, 3, 4, 2 }, { 2, "-" } })
    assertReads("b.stl", ray, { { 1, 0, 0, 2, 3, 4, 2 }, { 2, "-" } })
    assertReads("a.ply", ray, { { 2, 0, 0, 2, 3, 4, 2 }, { 2, "-" } })
    assertReads("b.ply", ray, { { 2, 0, 0, 2, 3, 4, 2 }, { 2, "-" } })
    assertReads("a.fbx", ray, { { 2, 1, 0, 2, 4, 4, 2 }, { 2, "brick" } })
  end)

  it("needs no texture, and no extension that is only for looks", function()
    local names = { "KHR_texture_transform", "KHR_materials_unlit" }
    folder:write("looks.glb", models.glb(models.squareBytes(0), {
      extensionsUsed = names, extensionsRequired = names,
      materials = { { pbrMetallicRoughness = { baseColorTexture = { index = 0 } } } },
      textures = { { source = 0 } }, images = { { uri = "gone.png" } },
    }))
    assertReads("looks.glb", "0.7 0.2 1 0 0 -1", { { 2 }, { 1, "-" } })
  end)

  it("names the extension, buffer or line that is at fault", function()
    local square = models.squareBytes(0)
    assertRefuses("packed.glb", models.glb(square, { extensionsRequired = { "KHR_mesh_quantization" } }),
      "needs the extension KHR_mesh_quantization")
    assertRefuses("trees.glb", models.glb(square, { extensionsUsed = { "EXT_mesh_gpu_instancing" } }),
      "uses the extension EXT_mesh_gpu_instancing")
    assertRefuses("sub/lost.gltf", models.gltf "no%20such.bin", "cannot read 'sub/no such.bin'")
    folder:write("short.bin", square:sub(1, 50))
    assertRefuses("short.gltf", models.gltf "short.bin", "'short.bin' has 50 bytes, but should have 60")
    assertRefuses("comma.gltf", '{\n"asset": {},\n}', "on line 3")
    assertRefuses("old.gltf", '{ "asset": { "version": "1.0" } }', "not glTF 2")
  end)

  it("loads nothing of a damaged file", function()
    local whole = models.glb(models.squareBytes(0))
    assertRefuses("cut.glb", whole:sub(1, -5), "cut short")
    assertRefuses("hole.glb", models.glb(models.squareBytes(0, 4)), "a vertex that does not exist")
    assertRefuses("far.glb", models.glb(models.squareBytes(math.huge)), "must be finite")
    assertRefuses("bare.glb", models.glb(models.squareBytes(0), { nodes = { { name = "a" } } }), "no faces")
    assertRefuses("empty.stl", "", "it is empty")
    assertRefuses("cut.stl", STL:gsub("endsolid.*", ""), "cut short")
    assertRefuses("cut.ply", PLY:gsub("0 4 2.*", ""), "cut short")
    assertRefuses("head.ply", PLY:sub(1, 60), "cut short")
    assertRefuses("comma.ply", PLY:gsub("3 4 2", "3,5 4 2"), "'3,5' is not a number")
    assertRefuses("half.ply", BINARY_PLY:sub(1, -2), "cut short")
    assertRefuses("absent.fbx", nil, "cannot read")
  end)

  it("gives the published figures of public files", function()
    local data = os.getenv "SALVO_DATA"
    local table <close> = data and data ~= "" and io.open(data .. "/gltf/expected.tsv") or nil
    if not table then return pending "SALVO_DATA has no gltf/expected.tsv" end
    local place, count = shell.run(("realpath %s/gltf"):format(shell.quote(data))).stdout:gsub("\n", "/"), 0
    assert.matches("^file\ttriangles\t", table:read "l")
    for line in table:lines() do
      local row = split(line, "\t")
      local expected, rays = { { row[2], row[3], row[4], row[5], row[6], row[7], row[8] } }, ""
      for column = 10, 14, 2 do
        local ray, distance = row[column]:match "(.*) (.*)"
        rays, expected[#expected + 1] = rays .. " " .. ray, { tonumber(distance), row[column + 1] }
      end
      local diagonal = salvo.vec3(row[6] - row[3], row[7] - row[4], row[8] - row[5]):length()
      if row[1] == "tower-small.glb" then
        assertRefuses(place .. row[1], nil, "needs the extension ")
      else
        assertReads(place .. row[1], rays, expected, 2e-6 * diagonal)
      end
      count = count + 1
    end
    assert.equal(11, count)
  end)
end)
