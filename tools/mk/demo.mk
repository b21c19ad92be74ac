# The demo. `make` builds it only if its libraries are there, as nothing else needs them.

DEMO_PACKAGES := sdl2 SDL2_ttf epoxy cglm fontconfig libpng
DEMO := $(if $(call has_package,$(DEMO_PACKAGES)),$(BUILD)/salvo-demo)
DEMO_OBJECTS := $(call objects_of,$(wildcard demo/*.c))
DEMO_CFLAGS = $(call need_package,$(DEMO_PACKAGES),all of $(DEMO_PACKAGES))$(call package_flags,--cflags,$(DEMO_PACKAGES))
# Only cglm's headers are used.
DEMO_LIBS = $(call package_flags,--libs,$(filter-out cglm,$(DEMO_PACKAGES)))
LINT_CFLAGS += $(DEMO_CFLAGS)
# Relative, so that an installed tree can be moved.
DATA_FROM_PROGRAM = $(shell realpath -ms --relative-to=$(call quote,$(BINDIR)) $(call quote,$(DATADIR)) 2>/dev/null || echo ../share)

all: $(DEMO)

$(DEMO_OBJECTS): OWN_CFLAGS = $(DEMO_CFLAGS) $(call quote,-DDATA_FROM_PROGRAM="$(DATA_FROM_PROGRAM)")
$(BUILD)/obj/demo/scripts.o: $(BUILD)/demo.place

$(BUILD)/demo.place: FORCE
	$(call remember,$(DATA_FROM_PROGRAM))

$(BUILD)/salvo-demo: $(DEMO_OBJECTS) $(MODEL_OBJECTS) $(BULLETML_OBJECTS) $(SYSTEM_OBJECTS) \
    $(call objects_of,src/cli/process.c) $(BUILD)/libsalvo.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) $(DEMO_LIBS) $(MODEL_LIBS) $(BULLETML_LIBS) -o $@

.PHONY: run test-demo pictures
# The demo's status is 3 when there is no display.
run: $(BUILD)/salvo $(DEMO)
	@$(if $(DEMO),$(DEMO) $(ARGS) && exit; [ $$? -eq 3 ] || exit 1,echo 'The demo needs SDL2; `make setup` installs it.'); \
	  echo "Running a scene without a window instead." && $(BUILD)/salvo run scripts/scenes/level.lua

test-demo: $(BUILD)/salvo-demo $(SPEC_NEEDS)
	$(RUN_TESTS) $(or $(FILE),$(wildcard tests/demo/*_spec.lua))

pictures: $(BUILD)/salvo-demo
	sh tools/pictures.sh $<
