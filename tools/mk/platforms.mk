# Other platforms and engines. Each has a file in tools/mk/platforms/, which adds its targets to PLATFORM_CHECKS,
# SAVE_EXCHANGES and PACKAGES. What a target needs installed is in tools/setup/.

PLATFORM_CHECKS :=
PACKAGES :=
SAVE_EXCHANGES := exchange-linux
PLATFORMS := $(BUILD)/platforms
PACKAGE_DIR := $(BUILD)/packages
SOURCES_DIR ?= $(PLATFORMS)/sources
# Options for CMake, for a build with Lua linked in privately. It needs the target platform-sources.
PRIVATE_SOURCES = $(call quote,-DSALVO_LUA_SOURCE_DIR=$(abspath $(SOURCES_DIR))/lua) \
  $(call quote,-DSALVO_CGLM_SOURCE_DIR=$(abspath $(SOURCES_DIR))/cglm)
PLATFORM_CFLAGS ?= -O2

# $(call cmake_build,name,options) builds the library and the command in $(PLATFORMS)/name.
cmake_build = cmake -S . -B $(PLATFORMS)/$1 -G Ninja --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS= \
  -DCMAKE_C_FLAGS_RELEASE=$(call quote,$(PLATFORM_CFLAGS)) -DSALVO_WERROR=$(WERROR) -DSALVO_IMPORTERS=OFF $2 > /dev/null && \
  cmake --build $(PLATFORMS)/$1 --parallel $(or $(patsubst -j%,%,$(filter -j%,$(MAKEFLAGS))),1)

.PHONY: platform-sources linux-sdk windows-sdk
platform-sources:
	@bash tools/fetch_sources.sh $(SOURCES_DIR)

linux-sdk: platform-sources
	@$(call cmake_build,linux,$(PRIVATE_SOURCES) -DSALVO_BUILD_MODULE=OFF -DCMAKE_INSTALL_LIBDIR=lib)

windows-sdk: platform-sources
	@$(call cmake_build,windows,$(PRIVATE_SOURCES) -DCMAKE_TOOLCHAIN_FILE=tools/cmake/mingw.cmake)

# $(call exchange_saves,name,program) runs a build of tests/platforms/exchange.c. scene.lua there has the rules.
exchange_saves = $2 tests/platforms/scene.lua tests/platforms/hashes.txt $(PLATFORMS)/$1.save \
  $$(find $(PLATFORMS) -maxdepth 1 -name '*.save' ! -name $1.save | sort) && echo "$1: the golden hashes, and each save"

$(PLATFORMS)/exchange: $(call objects_of,tests/platforms/exchange.c) $(BUILD)/libsalvo.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

# Saves from before a change may no longer fit.
$(PLATFORMS)/linux.save: $(PLATFORMS)/exchange tests/platforms/scene.lua tests/platforms/hashes.txt
	@rm -f $(PLATFORMS)/*.save && $(call exchange_saves,linux,$<)

include $(sort $(wildcard tools/mk/platforms/*.mk))

.PHONY: check-platforms package $(PLATFORM_CHECKS) $(SAVE_EXCHANGES) $(PACKAGES)
$(PLATFORM_CHECKS) $(SAVE_EXCHANGES): $(PLATFORMS)/linux.save
package: $(PACKAGES)

# Every save exists only after the last check, so each platform then opens them all.
check-platforms: $(PLATFORM_CHECKS)
	@$(MAKE) $(SAVE_EXCHANGES)

exchange-linux:
	@$(call exchange_saves,linux,$(PLATFORMS)/exchange)
