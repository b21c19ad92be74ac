# The `salvo` command.

COMMAND_OBJECTS := $(call objects_of,$(call sources_under,src/cli)) $(BUILD)/obj/tool_files.o
TOOL_FILES := $(call files_under,lua/tools lua/types,*.lua) $(call files_under,lua/template,*.lua) \
  $(wildcard lua/template/*.json lua/template/*.md)

all: $(BUILD)/salvo

$(BUILD)/salvo: $(COMMAND_OBJECTS) $(BUILD)/libsalvo.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/tool_files.list: FORCE
	$(call remember,$(TOOL_FILES))

$(BUILD)/tool_files.c: tools/embed.sh $(TOOL_FILES) $(BUILD)/tool_files.list
	$(call step,EMBED) HEADER=cli/tool_files.h sh tools/embed.sh $(TOOL_FILES) > $@

$(BUILD)/obj/tool_files.o: $(BUILD)/tool_files.c $(BUILD)/flags
	$(call step,CC) $(compile)

# What is committed but written by the command. The specs fail if one of these is out of date.
.PHONY: generate
generate: $(BUILD)/salvo
	$(BUILD)/salvo doc --format markdown > $(BUILD)/reference.md && cp $(BUILD)/reference.md docs/
	$(BUILD)/salvo doc --format luals > $(BUILD)/definitions.lua && cp $(BUILD)/definitions.lua lua/types/
	@SALVO_REDRAW=1 DOC="docs/tutorial.md docs/command.md" $(MAKE) spec FILE=tests/lua/docs_spec.lua
