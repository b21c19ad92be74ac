-- From the project's root: luarocks --lua-version 5.4 make tools/packaging/salvo-dev-1.rockspec
rockspec_format = "3.0"
package = "salvo"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "A projectile and weapon engine, scripted in Lua",
  detailed = "C moves and collides the projectiles. Lua tables say what they are and how they behave.",
}
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "make",
  build_target = "build/rock/salvo.so",
  build_variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS)",
    LTO = "1",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    LUA_LIBS = "",
  },
  install_pass = false,
  install = { lib = { salvo = "build/rock/salvo.so" } },
}
