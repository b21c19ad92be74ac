-- `salvo import`. Its scripts are loaded here and played.
local salvo = require "salvo"
local scripts = require "scripts"
local shell = require "shell"

local folder
setup(function() folder = shell.newFolder() end)
teardown(function() folder:remove() end)

local function import(arguments)
  local result = folder:salvo("import " .. arguments)
  assert(result.status == 0 and result.stderr == "", result.stderr)
  assert(salvo.loadString(result.stdout, "imported.lua"))
  return result.stdout
end

local function play(name, frames)
  local world = salvo.newWorld { onError = function(err) error(err.message) end }
  world:play(name, { aim = { 60, -200 } })
  for _ = 1, frames do world:step(1 / 60) end
  assert.same({}, world:errors())
  return world:projectiles()
end

local function document(top, rest)
  return ('<bulletml>\n<action label="top">\n%s</action>%s</bulletml>'):format(top, rest or "")
end

local function shotsOf(top, rest, frames)
  folder:write("shots.xml", document(top, rest))
  import "shots.xml"
  return play("shots", frames or 1)
end

local function fire(inside) return ("<fire>%s<bullet/></fire>"):format(inside) end

describe("an imported file", function()
  it("has metres, frames of 1/60 s and +y up, and a bullet of its name that never expires", function()
    local shots = shotsOf(fire '<direction type="absolute">0</direction><speed>2</speed>'
      .. "<wait>10.9</wait>" .. fire '<direction type="relative">-90</direction>', nil, 700)
    assert.equal(2, #shots)
    assert(shots[1].position:distance { 0, 1400 } < 1e-3 and shots[2].position:distance { 690, 0 } < 1e-3)
    assert.equal("shots", shots[1].definition.name)
  end)

  it("takes a scale, a prefab and a name", function()
    salvo.projectile "importedOrb" { startSpeed = 99 }
    folder:write("a.b.xml", document(fire ""))
    import "a.b.xml --scale 0.05 --prefab importedOrb --name other"
    local shot = play("other", 1)[1]
    assert.equal("importedOrb", shot.definition.name)
    assert.near(3, shot.velocity:length(), 1e-5)
    assert.matches('salvo.pattern "a.b" {', import "a.b.xml", 1, true)
  end)

  for expression, value in pairs {
    ["1+2*3"] = 7, ["(1+2)*$rank"] = 1.5, ["8/4/$rank"] = 4, ["9-$rank-1"] = 7.5, ["1--$rank"] = 1.5,
    ["--$rank"] = 0.5, [" .5\n*\t1e1 "] = 5, ["-(-3+$rank)"] = 2.5, ["$rand*0+2"] = 2, ["<![CDATA[4]]>"] = 4,
  } do
    it(("works out %q"):format(expression), function()
      assert.near(value * 60, shotsOf(fire("<speed>" .. expression .. "</speed>"))[1].velocity:length(), 1e-4)
    end)
  end

  it("works out a parameter once, for both a bullet's speed and its actions", function()
    local shots = shotsOf('<fire><direction type="absolute">90</direction><bulletRef label="b">'
      .. "<param>1+$rand</param></bulletRef></fire>",
      '<bullet label="b"><speed>$1</speed><action>' .. fire "<speed>$1</speed>" .. "</action></bullet>")
    assert(shots[1].velocity.x > 60)
    assert.near(shots[1].velocity.x, shots[2].velocity:length(), 1e-4)
  end)

  it("turns the short way, runs a repeat at least once and plays every top action", function()
    local shots = shotsOf('<changeDirection><direction type="relative">540*$rank</direction><term>2</term>'
      .. "</changeDirection><wait>1</wait><repeat><times>0</times><action>"
      .. fire '<direction type="relative">0</direction>' .. "</action></repeat>",
      '<action label="top2">' .. fire "" .. "</action>", 2)
    assert.equal(2, #shots)
    assert(shots[2].velocity:distance(salvo.vec3(1, -1, 0) * 60 / math.sqrt(2)) < 1e-4)
  end)

  it("keeps labels and the file's name as text", function()
    local label, name = '&quot;]]) error(1) --\\&#10;é', 'x" error(2) --\n\\ é'
    folder:write(name .. ".xml", document(('<actionRef label="%s"/>'):format(label),
      ('<action label="%s">%s</action>'):format(label, fire "")))
    import(shell.quote(name .. ".xml"))
    assert.equal(1, #play(name, 1))
  end)

  it("is the same with a byte order mark, CRLF, UTF-16, a namespace, or a DTD that is not there", function()
    local plain = document(fire "<speed>\n2\n</speed>")
    folder:write("same.xml", plain)
    local expected = import "same.xml"
    for _, text in ipairs {
      "\239\187\191" .. plain:gsub("\n", "\r\n"), "\255\254" .. plain:gsub(".", "%0\0"),
      '<!DOCTYPE bulletml SYSTEM "absent.dtd">' .. plain, (plain:gsub("<bulletml", '%0 xmlns="urn:x"')),
    } do
      folder:write("same.xml", text)
      assert.equal(expected, import "same.xml")
    end
  end)

  it("takes the last of two with one label, and says so", function()
    folder:write("twice.xml", document('<fireRef label="f"/>', '<fire label="f"><bullet/></fire>'
      .. '<fire label="f"><speed>3</speed><bullet/></fire>'))
    assert.matches("The <fire> at line 3 is left out", import "twice.xml", 1, true)
    assert.near(180, play("twice", 1)[1].velocity:length(), 1e-4)
  end)
end)

describe("a mistake in a file", function()
  for text, message in pairs {
    [document "<shoot/>"] = "BulletML has no element <shoot>",
    [document "<speed>1</speed>"] = "<speed> cannot be inside <action>",
    [document "<fire/>"] = "<fire> lacks its <bullet>",
    [document(fire "<bullet/>")] = "has a <bullet> already",
    [document(fire '<speed type="aim">1</speed>')] = "<speed> has no type 'aim'",
    [document '<wait frames="1">1</wait>'] = "<wait> has no attribute 'frames'",
    [document "12"] = "<action> cannot hold text",
    [document "<wait>os.exit()</wait>"] = "<wait> has 'os.exit()': expected a number",
    [document "<wait>1,5</wait>"] = "expected one of",
    [document "<wait>nan</wait>"] = "expected a number",
    [document "<wait>0x10</wait>"] = "expected a number",
    [document "<wait></wait>"] = "expected a number",
    [document "<wait>(1</wait>"] = "expected ')'",
    [document "<wait>$rnak</wait>"] = "the variables are",
    [document "<wait>$rank/(1-1)</wait>"] = "divides by zero",
    [document("<wait>" .. ("("):rep(999) .. "</wait>")] = "nested more than 32 deep",
    [document(("<action>"):rep(999))] = "nested more than 60 deep",
    [document '<actionRef label="gone"/>'] = "no <action> has the label 'gone'",
    [document('<actionRef label="a"/>', '<action label="a"><wait>$1</wait></action>')] = "'a' uses $1",
    [document "<wait>1</wiat>"] = "mismatched tag",
    ['<!DOCTYPE bulletml SYSTEM "absent.dtd">' .. document "<wait>1&more;</wait>"] = "no DTD is read",
    ['\n\n<!DOCTYPE bulletml [<!ENTITY e SYSTEM "absent.txt">]>' .. document ""] = "no DTD is read",
    ["\n\n<bulletml/>"] = "starts with 'top'",
  } do
    it("is told with its line: " .. message, function()
      folder:write("bad.xml", text)
      local result = folder:salvo "import bad.xml"
      assert.same({ 1, "", "bad.xml:3: " }, { result.status, result.stdout, result.stderr:sub(1, 11) })
      scripts.assertHas(result.stderr, message)
    end)
  end
end)

describe("real files", function()
  it("give libBulletML's counts, and its radius to 0.5%", function()
    local data = (os.getenv "SALVO_DATA" or "") .. "/bulletml/"
    local ok, figures = pcall(shell.read, data .. "expected.tsv")
    if not ok then return pending "SALVO_DATA has no bulletml/expected.tsv" end
    local compared = 0
    for name, row in figures:gmatch "\n(%S+)%.xml\t(%d[^\n]*)" do
      local expected = {}
      for number in row:gmatch "%S+" do table.insert(expected, tonumber(number)) end
      import(shell.quote(data .. name .. ".xml"))
      local world, fired, counts = salvo.newWorld { events = { "launch" } }, 0, {}
      world:play(name, { aim = { 60, -200 } })
      local center, live, squares = salvo.vec3(0, 0, 0), nil, 0
      for frame = 1, 600 do
        world:step(1 / 60)
        fired = fired + #world:events()
        counts[frame] = fired
        live = frame == 300 and world:projectiles() or live
        for _, shot in ipairs(frame == 300 and live or {}) do
          center, squares = center + shot.position / #live, squares + shot.position:length() ^ 2 / #live
        end
      end
      assert.same({ table.unpack(expected, 1, 4) }, { counts[60], counts[300], counts[600], #live }, name)
      assert(center:distance { expected[5], -expected[6] } < 1, name)
      local radius = math.sqrt(math.max(0, squares - center:length() ^ 2))
      assert.near(expected[7], radius, 0.005 * expected[7] + 1e-4, name)
      compared = compared + 1
    end
    assert(compared > 10)
  end)
end)
