# Formatting, static analysis and compiler warnings. A C file that has not changed is not checked again.

LINT_FOLDERS := src tests demo
LINT_SOURCES := $(call sources_under,$(LINT_FOLDERS)) $(call files_under,$(LINT_FOLDERS),*.cpp)
FORMATTED := $(foreach pattern,*.c *.h *.cpp,$(call files_under,$(LINT_FOLDERS),$(pattern)))
LANGUAGE_SERVER ?= $(or $(wildcard .tools/bin/lua-language-server),lua-language-server)
# Other makefiles add the flags of the libraries that their sources use.
LINT_CFLAGS += $(CHECK_CFLAGS)

lint_flags = $(ALL_CPPFLAGS) -DSALVO_ASSERTIONS $(LINT_CFLAGS) $(if $(filter %.cpp,$<),-std=c++17,-std=c11) -O2 $(WARNINGS) -Werror \
  $(processor_flags)

$(BUILD)/lint/%.checked: % .clang-tidy $(BUILD)/flags
	$(call step,LINT) gcc $(lint_flags) -MMD -MP -MT $@ -MF $@.d -S $< -o /dev/null && \
	  clang $(lint_flags) -fsyntax-only $< && \
	  clang-tidy --quiet $< -- $(lint_flags) -fno-caret-diagnostics && touch $@

.PHONY: lint lint-layers lint-portable lint-format lint-c lint-lua lint-luacheck lint-types lint-shell format
lint: lint-format lint-layers lint-portable lint-lua lint-shell lint-c

lint-format:
	@clang-format --dry-run --Werror $(FORMATTED)

# FILE narrows it to some files or folders.
lint-c: $(patsubst %,$(BUILD)/lint/%.checked,$(filter $(addsuffix %,$(or $(FILE),$(LINT_FOLDERS))),$(LINT_SOURCES)))

lint-layers: $(LIBRARY_OBJECTS) $(COMMAND_OBJECTS)
	@sh tools/check_layers.sh $(BUILD)/obj

lint-portable:
	@sh tools/check_portable.sh $(LUA_CFLAGS)

lint-lua: lint-luacheck lint-types

# Not the whole tree: luacheck follows links before it excludes, and Wine's folder in the build has one to /.
lint-luacheck:
	luacheck --quiet --no-color bindings demo lua scripts tests tools

lint-types:
	$(LANGUAGE_SERVER) --check=. --checklevel=Warning --logpath=$(abspath $(BUILD))/lint/log \
	  --metapath=$(abspath $(BUILD))/lint/meta

lint-shell:
	shellcheck .ci/run $(call files_under,tools tests,*.sh)

format:
	@clang-format -i $(FORMATTED)
