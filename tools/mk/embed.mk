# The example hosts in demo/embed, and the checks that other games rely on.

HOSTS := $(addprefix $(BUILD)/hosts/,c_game lua_game server bullet_game online_server online_client)
ENET_CFLAGS = $(call need_package,libenet,ENet,hosts)$(call package_flags,--cflags,libenet)
ENET_LIBS = $(call package_flags,--libs,libenet)
LINT_CFLAGS += $(ENET_CFLAGS)

$(BUILD)/hosts/%: $(BUILD)/obj/demo/embed/%.o $(BUILD)/libsalvo.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/hosts/bullet_game: demo/embed/bullet_game.cpp $(BUILD)/libsalvo.a
	$(call step,CXX) $(CXX) -Isrc $(BULLET_CFLAGS) -std=c++17 -O2 $(WARNINGS) $(CXXFLAGS) $(ALL_LDFLAGS) $^ \
	  $(LIBRARY_LIBS) $(BULLET_LIBS) -o $@

$(BUILD)/obj/demo/embed/online/%.o: OWN_CFLAGS = $(ENET_CFLAGS)
$(BUILD)/hosts/online_server: $(call objects_of,demo/embed/online/server.c) $(BUILD)/libsalvo.a
$(BUILD)/hosts/online_client: $(call objects_of,demo/embed/online/client.c demo/embed/online/lag.c) $(BUILD)/libsalvo.a
$(BUILD)/hosts/online_server $(BUILD)/hosts/online_client:
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) $(ENET_LIBS) -o $@

.SECONDARY: $(call objects_of,$(wildcard demo/embed/*.c))
.PHONY: hosts check-hosts check-threads check-determinism hashes
hosts: $(HOSTS)

check-hosts: $(HOSTS) $(BUILD)/libsalvo.so
	@bash tests/hosts/check.sh $(BUILD)
	@bash tests/hosts/online.sh $(BUILD)

# ThreadSanitizer cannot start where addresses are as random as newer kernels make them.
check-threads:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS="-g -O1" $(BUILD)/tsan/hosts/server $(BUILD)/tsan/salvo
	cd demo/embed && setarch -R $(call quote,$(abspath $(BUILD)/tsan/hosts/server))
	setarch -R $(BUILD)/tsan/salvo run tests/determinism/scenes.lua --threads 3 -- crowd

check-determinism: $(BUILD)/salvo
	+@MAKE=$(call quote,$(MAKE)) bash tests/determinism/check.sh $(BUILD)

hashes: $(BUILD)/salvo
	$(BUILD)/salvo run tests/determinism/scenes.lua | grep ' hash ' > $(BUILD)/hashes.txt
	mv $(BUILD)/hashes.txt tests/determinism/hashes.txt
