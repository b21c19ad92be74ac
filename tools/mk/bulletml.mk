# The importer of BulletML, which the command and the demo share. Without expat, both say what to install.

BULLETML ?= $(if $(call has_package,expat),1,0)
BULLETML_READERS := $(wildcard $(BULLETML_PREFIX)*.c)
BULLETML_SOURCES := $(BULLETML_READERS) src/cli/no_bulletml.c
BULLETML_OBJECTS := $(call objects_of,$(if $(filter 1,$(BULLETML)),$(BULLETML_READERS),src/cli/no_bulletml.c))
BULLETML_CFLAGS := $(if $(filter 1,$(BULLETML)),$(call package_flags,--cflags,expat))
BULLETML_LIBS := $(if $(filter 1,$(BULLETML)),$(call package_flags,--libs,expat))
LINT_CFLAGS += $(BULLETML_CFLAGS)
# Where Debian's games are unpacked.
GAMES ?= $(BUILD)/games

$(BULLETML_OBJECTS): OWN_CFLAGS = $(BULLETML_CFLAGS)
$(BULLETML_OBJECTS): $(BUILD)/bulletml.list

$(BUILD)/bulletml.list: FORCE
	$(call remember,$(BULLETML_OBJECTS))

.PHONY: check-bulletml
check-bulletml: $(BUILD)/salvo
	@sh tests/bulletml/check.sh $(BUILD)/salvo $(GAMES)
