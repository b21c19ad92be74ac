# What each release promised still holds. FILE narrows it to some specs, suites or `hosts`.

HOST_FLAGS = -O1 -pthread -D_XOPEN_SOURCE=700 $(LUA_CFLAGS) $(CPPFLAGS) $(SANITIZE_FLAGS)
HOST_LIBS = $(LDFLAGS) $(LIBRARY_LIBS)

.PHONY: check-release
check-release: $(SPEC_NEEDS) $(BUILD)/libsalvo.so
	@$(foreach name,CC CXX HOST_FLAGS HOST_LIBS CHECK_CFLAGS CHECK_LIBS BULLET_CFLAGS BULLET_LIBS, \
	  $(name)=$(call quote,$($(name)))) bash tests/release/check.sh $(BUILD) $(FILE)
