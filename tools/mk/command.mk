# The `salvo` command.

# The importer of glTF and other models, which the demo shares. Without it, both read only OBJ.
MODEL_PACKAGES := assimp jansson
MODELS ?= $(if $(call has_package,$(MODEL_PACKAGES)),1,0)
MODEL_OBJECTS := $(call objects_of,$(if $(filter 1,$(MODELS)),$(MODEL_READERS),src/cli/no_models.c))
MODEL_CFLAGS := $(if $(filter 1,$(MODELS)),$(call package_flags,--cflags,$(MODEL_PACKAGES)))
MODEL_LIBS := $(if $(filter 1,$(MODELS)),$(call package_flags,--libs,$(MODEL_PACKAGES)))
LINT_CFLAGS += $(MODEL_CFLAGS)

SYSTEM_OBJECTS := $(call objects_of,$(SYSTEM_SOURCES))
COMMAND_OBJECTS := $(call objects_of,$(filter-out $(MODEL_READERS) src/cli/no_models.c $(BULLETML_SOURCES), \
  $(call sources_under,$(COMMAND_FOLDERS)))) $(MODEL_OBJECTS) $(BULLETML_OBJECTS) $(SYSTEM_OBJECTS) $(BUILD)/obj/tool_files.o
TOOL_FILES := $(call files_under,$(COMMAND_LUA_FOLDERS),*.lua) \
  $(filter-out $(COMMAND_TEXTS_LEFT_OUT),$(wildcard $(COMMAND_TEXTS)))

all: $(BUILD)/salvo

$(MODEL_OBJECTS): OWN_CFLAGS = $(MODEL_CFLAGS)
$(MODEL_OBJECTS): $(BUILD)/models.list

$(BUILD)/models.list: FORCE
	$(call remember,$(MODEL_OBJECTS))

$(BUILD)/salvo: $(COMMAND_OBJECTS) $(BUILD)/libsalvo.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) $(MODEL_LIBS) $(BULLETML_LIBS) -o $@

$(BUILD)/tool_files.list: FORCE
	$(call remember,$(TOOL_FILES))

$(BUILD)/tool_files.c: tools/embed.sh $(TOOL_FILES) $(BUILD)/tool_files.list
	$(call step,EMBED) ARRAY_NAME=tool HEADER=cli/tool_files.h sh tools/embed.sh $(TOOL_FILES) > $@

$(BUILD)/obj/tool_files.o: $(BUILD)/tool_files.c $(BUILD)/flags
	$(call step,CC) $(compile)

# What is committed but written by the command. The specs fail if one of these is out of date.
.PHONY: generate
generate: $(BUILD)/salvo
	$(BUILD)/salvo doc --format markdown > $(BUILD)/reference.md && cp $(BUILD)/reference.md docs/
	$(BUILD)/salvo doc --format luals > $(BUILD)/definitions.lua && cp $(BUILD)/definitions.lua lua/types/
	@SALVO_REDRAW=1 DOC="docs/tutorial.md docs/command.md docs/balance.md docs/patterns.md" $(MAKE) spec FILE=tests/lua/docs_spec.lua
