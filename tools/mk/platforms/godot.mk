# The add-on for Godot 4. check-godot builds only its Linux library, and check-godot-archive tries the archive.

PLATFORM_CHECKS += check-godot check-godot-archive
SAVE_EXCHANGES += exchange-godot
PACKAGES += package-godot

GODOT ?= .tools/godot/bin/godot
GODOT_BUILD := $(PLATFORMS)/godot
GODOT_ADDON := $(GODOT_BUILD)/addons/salvo
GODOT_NATIVE := bindings/godot/native
GODOT_SOURCES := $(wildcard $(GODOT_NATIVE)/*.c) $(GODOT_BUILD)/raw.c
GODOT_INPUTS := $(GODOT_SOURCES) $(wildcard $(GODOT_NATIVE)/*.h) $(GODOT_BUILD)/gdextension_interface.h
GODOT_INCLUDES := -Isrc -I$(GODOT_NATIVE) -isystem $(GODOT_BUILD)
GODOT_CFLAGS = -std=c11 -shared $(PLATFORM_CFLAGS) $(WARNINGS) $(GODOT_INCLUDES) -s
GODOT_ARCHIVE := $(PACKAGE_DIR)/salvo-$(VERSION)-godot.zip
godot_check = GODOT=$(call quote,$(GODOT)) bash bindings/godot/tests/check.sh $(PLATFORMS)

$(GODOT_BUILD)/gdextension_interface.h:
	$(call step,GODOT) godot=$$(realpath "$$(command -v $(GODOT))") && cd $(@D) && \
	  "$$godot" --headless --dump-gdextension-interface > /dev/null

$(GODOT_BUILD)/raw.c: $(GODOT_NATIVE)/generate.lua src/salvo.h
	$(call step,GEN) lua5.4 $^ $(@D)

# The SDKs' own builds decide whether these have changed.
$(PLATFORMS)/linux/libsalvo.a: linux-sdk ;
$(PLATFORMS)/windows/libsalvo_static.a: windows-sdk ;

$(GODOT_ADDON)/bin/libsalvo_godot.so: $(PLATFORMS)/linux/libsalvo.a $(GODOT_INPUTS)
	$(call step,LINK) $(CC) $(GODOT_CFLAGS) -fPIC $(GODOT_SOURCES) $< -lm -pthread -o $@ \
	  -Wl,--no-undefined,--version-script=$(GODOT_NATIVE)/exports.map

# This archive cannot hide its internal names. Linking it whole makes a clash with the add-on's an error.
$(GODOT_ADDON)/bin/salvo_godot.dll: $(PLATFORMS)/windows/libsalvo_static.a $(GODOT_INPUTS)
	$(call step,LINK) x86_64-w64-mingw32-gcc $(GODOT_CFLAGS) $(GODOT_SOURCES) -static -o $@ \
	  -Wl,--whole-archive $< -Wl,--no-whole-archive

.PHONY: godot-addon bench-godot pictures-godot lint-godot
godot-addon: $(GODOT_ADDON)/bin/libsalvo_godot.so
	@find $(GODOT_ADDON) -maxdepth 1 -type f -delete
	@cp bindings/godot/addon/* bindings/godot/README.md $(GODOT_ADDON)
	@sed -i 's/@VERSION@/$(VERSION)/' $(GODOT_ADDON)/plugin.cfg
	@cp $(SOURCES_DIR)/lua/LICENSE $(GODOT_ADDON)/LICENSE-lua.txt
	@cp $(SOURCES_DIR)/cglm/LICENSE $(GODOT_ADDON)/LICENSE-cglm.txt

check-godot: godot-addon
	@$(godot_check) tests examples exchange

exchange-godot: godot-addon
	@$(godot_check) exchange

bench-godot: godot-addon
	@$(godot_check) bench

pictures-godot: godot-addon
	@$(godot_check) pictures

package-godot: godot-addon $(GODOT_ADDON)/bin/salvo_godot.dll
	@mkdir -p $(PACKAGE_DIR) && rm -rf $(GODOT_ARCHIVE) $(GODOT_BUILD)/package
	@mkdir $(GODOT_BUILD)/package && cp -R $(GODOT_BUILD)/addons $(GODOT_BUILD)/package
	@cp -R bindings/godot/examples $(GODOT_BUILD)/package/addons/salvo
	@cd $(GODOT_BUILD)/package && touch addons/salvo/examples/.gdignore && \
	  zip -qr $(call quote,$(abspath $(GODOT_ARCHIVE))) addons
	@echo "Wrote $(GODOT_ARCHIVE)"

check-godot-archive: package-godot
	@ARCHIVE=$(GODOT_ARCHIVE) $(godot_check) archive

lint-godot: $(GODOT_INPUTS)
	@clang-format --dry-run --Werror $(GODOT_NATIVE)/*.[ch]
	@clang-tidy --quiet $(GODOT_NATIVE)/*.c -- -std=c11 $(WARNINGS) $(GODOT_INCLUDES)
	@shellcheck bindings/godot/tests/check.sh
