# The npm package in bindings/js, and the playground in bindings/playground. docs/web.md has the targets.

PLATFORM_CHECKS += check-web
SAVE_EXCHANGES += exchange-web
PACKAGES += package-web

EMCC ?= emcc
WEB := $(PLATFORMS)/web
WEB_DIST := bindings/js/dist
PLAYGROUND := $(BUILD)/playground
PORT ?= 4173
# $(call npx,command) runs one of the tools in bindings/package.json.
npx = cd bindings && EMCC=$(call quote,$(EMCC)) SALVO_BUILD=$(call quote,$(abspath $(BUILD))) npx --no -- $1

# ---- The WebAssembly module ----

# It is downloaded, so only what runs for each projectile gives up any size for speed.
WEB_HOT := src/geometry/math/% src/geometry/bvh/% src/geometry/sweep/% src/sim/space/% src/sim/step/% src/sim/store/% \
  src/sim/motion/% src/sim/query/% src/sim/drawing% tests/bench/% %/lvm.c
WEB_CFLAGS := -std=c11 -fvisibility=hidden -D_XOPEN_SOURCE=700 $(EXACT_MATH) -Isrc \
  -isystem $(SOURCES_DIR)/lua/src -isystem $(SOURCES_DIR)/cglm/include
# The sandbox has no use for the rest, such as io and os.
WEB_LUA := lapi lauxlib lbaselib lcode lctype ldebug ldo ldump lfunc lgc llex lmathlib lmem lobject lopcodes lparser \
  lstate lstring lstrlib ltable ltablib ltm lundump lutf8lib lvm lzio
WEB_SOURCES := $(filter-out %_avx2.c,$(call files_under,$(LIBRARY_FOLDERS),*.c))
WEB_OBJECTS := $(WEB_SOURCES:%.c=$(WEB)/%.o) $(WEB_LUA:%=$(WEB)/lua/%.o) $(WEB)/embedded_files.o

# emcc takes longer to start than its clang takes over most files, so it is only asked how to call that.
$(WEB)/compiler: FORCE
	$(call remember,$(firstword $(shell EM_COMPILER_WRAPPER=echo $(EMCC) -c src/api/engine.c -o /dev/null)) \
	  $(or $(shell $(EMCC) -msimd128 --cflags),$(error $(EMCC) does not run; `make setup check-web` installs it)) $(WEB_CFLAGS))

web_compile = $(WEB_LAUNCHER) $$(cat $(WEB)/compiler) $(if $(filter $(WEB_HOT),$<),-O2,-Oz) -MMD -MP -c $< -o $@
# Debian keeps the modules that Emscripten's own scripts need there.
web_link = NODE_PATH=/usr/share/nodejs $(EMCC) -Oz -msimd128 -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=1MB -sFILESYSTEM=0

$(WEB)/%.o: %.c $(WEB)/compiler | platform-sources
	$(call step,WASM) $(web_compile)

$(WEB_LUA:%=$(SOURCES_DIR)/lua/src/%.c): | platform-sources
$(WEB)/lua/%.o: $(SOURCES_DIR)/lua/src/%.c $(WEB)/compiler
	$(call step,WASM) $(web_compile)

$(WEB)/embedded_files.c: tools/strip_lua.sh tools/embed.sh $(EMBEDDED_FILES) $(BUILD)/embedded.list
	$(call step,EMBED) sh tools/strip_lua.sh $(WEB)/stripped $(EMBEDDED_FILES) && \
	  (cd $(WEB)/stripped && sh $(call quote,$(CURDIR))/tools/embed.sh $(EMBEDDED_FILES)) > $@

$(WEB)/embedded_files.o: $(WEB)/embedded_files.c $(WEB)/compiler | platform-sources
	$(call step,WASM) $(web_compile)

$(WEB)/exports.txt: FORCE
	$(call remember,$(shell sed -n 's/^  \(_salvo_[a-z0-9_]*\)[^a-z0-9_].*/\1/p' bindings/js/src/raw.ts | paste -sd,))

# The loader is handed its module and its memory, so one that is written for the web serves Node too.
$(WEB)/salvo.mjs: $(WEB_OBJECTS) $(WEB)/exports.txt
	$(call step,LINK) $(web_link) -sENVIRONMENT=web -sIMPORTED_MEMORY -sALLOW_TABLE_GROWTH -sDYNAMIC_EXECUTION=0 \
	  -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm -sEXPORTED_RUNTIME_METHODS=addFunction \
	  -sEXPORTED_FUNCTIONS=_malloc,_free,$$(cat $(WEB)/exports.txt) --no-entry $(WEB_OBJECTS) -o $@

-include $(call files_under,$(WEB),*.d)

# ---- The package ----

bindings/node_modules/.package-lock.json: bindings/package-lock.json
	cd bindings && npm ci --ignore-scripts --no-audit --no-fund

NODE_MODULES := bindings/node_modules/.package-lock.json

$(WEB_DIST)/index.js: $(wildcard bindings/js/src/*) $(WEB)/salvo.mjs $(NODE_MODULES)
	$(call step,TSC) rm -rf $(WEB_DIST) && ($(call npx,tsc -p js/tsconfig.build.json)) && \
	  cp $(WEB)/salvo.mjs $(WEB_DIST)/glue.js && cp $(WEB)/salvo.wasm $(WEB_DIST) && \
	  cp $(SOURCES_DIR)/lua/LICENSE $(WEB_DIST)/LICENSE.lua.txt && cp $(SOURCES_DIR)/cglm/LICENSE $(WEB_DIST)/LICENSE.cglm.txt

.PHONY: generate-web lint-web format-web bench-web
package-web: $(WEB_DIST)/index.js
	@mkdir -p $(PACKAGE_DIR) && cd bindings/js && npm pack --silent --pack-destination $(abspath $(PACKAGE_DIR))

generate-web: $(NODE_MODULES)
	@$(call npx,tsx js/tools/generate.ts)

lint-web: $(NODE_MODULES)
	@$(call npx,tsx js/tools/generate.ts --check)
	@$(call npx,biome ci --error-on-warnings)
	@$(call npx,tsc --noEmit)

format-web: $(NODE_MODULES)
	@$(call npx,biome check --write)

exchange-web: $(WEB_DIST)/index.js
	@$(call npx,tsx --test --test-reporter=spec js/tests/exchange.test.ts)

# FILE narrows it to some tests, such as FILE="api playground".
WEB_TESTS = $(foreach name,$(or $(FILE),*),$(wildcard bindings/*/tests/$(name).test.ts))
check-web: package-web $(PLAYGROUND)/index.html $(BUILD)/salvo $(if $(FILE),,lint-web)
	@$(call npx,tsx --test --test-concurrency=1 --test-reporter=spec \
	  $(or $(WEB_TESTS:bindings/%=%),$(error no test is called $(FILE))))

WALLED_SOURCES := tests/platforms/walled.c $(addprefix tests/bench/,bench.c flight.c scene.c scene_outdoor.c)

$(WEB)/walled.mjs: $(WALLED_SOURCES:%.c=$(WEB)/%.o) $(WEB_OBJECTS)
	$(call step,LINK) $(web_link) -sENVIRONMENT=web -sEXPORTED_FUNCTIONS=_walled_start,_walled_round --no-entry $^ -o $@

$(PLATFORMS)/walled: $(call objects_of,$(WALLED_SOURCES)) $(BUILD)/libsalvo-internal.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

bench-web: $(PLATFORMS)/walled $(WEB)/walled.mjs $(NODE_MODULES)
	@$(call npx,tsx js/tools/walled.ts $(abspath $(PLATFORMS)/walled $(WEB)/walled.mjs))

# ---- The playground ----

$(PLAYGROUND)/index.html: $(WEB_DIST)/index.js bindings/playground/index.html bindings/playground/vite.config.ts \
  $(call files_under,bindings/playground/src,*) $(call files_under,bindings/playground/lua scripts lua/tools,*.lua)
	$(call step,VITE) $(call npx,vite build playground --logLevel warn) && \
	  cp js/dist/LICENSE.* $(abspath $(PLAYGROUND))

.PHONY: playground
playground: $(PLAYGROUND)/index.html
	@$(call npx,vite preview playground --port $(PORT))
