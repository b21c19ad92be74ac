-- Opened plainly under LuaJIT, the library must refuse to make an engine, and not crash.
local ffi = require "ffi"
ffi.cdef "int salvo_engine_create(const void *def, void **engine); const char *salvo_status_text(int status);"
local library = ffi.load(os.getenv "SALVO_LIBRARY")
print(ffi.string(library.salvo_status_text(library.salvo_engine_create(nil, ffi.new "void *[1]"))))
