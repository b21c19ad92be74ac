# `make help` lists the targets and variables. Each job has its own file in tools/mk/.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

ifneq ($(filter setup clean,$(MAKECMDGOALS)),)

# These two must finish before anything looks for a library or a built file, even under -j. So the other
# goals go to a second make.
BUILD ?= build
LATER_GOALS := $(filter-out setup clean,$(MAKECMDGOALS))

.PHONY: $(MAKECMDGOALS) in-order
$(sort $(MAKECMDGOALS)): in-order
	@:
in-order:
	$(if $(filter clean,$(MAKECMDGOALS)),rm -rf $(BUILD))
	$(if $(filter setup,$(MAKECMDGOALS)),@sh tools/setup.sh $(filter lint fuzz bench hosts check-% %-web playground package package-% test-demo,$(LATER_GOALS)))
	$(if $(LATER_GOALS),@$(MAKE) $(LATER_GOALS))

else

.PHONY: all help FORCE
all:

include tools/mk/sources.mk
include tools/mk/config.mk
include tools/mk/library.mk
include tools/mk/bulletml.mk
include tools/mk/command.mk
include tools/mk/test.mk
include tools/mk/fuzz.mk
include tools/mk/bench.mk
-include tools/mk/demo.mk
include tools/mk/embed.mk
include tools/mk/install.mk
include tools/mk/release.mk
include tools/mk/platforms.mk
include tools/mk/lint.mk

help:
	@cat tools/mk/help.txt

-include $(call files_under,$(BUILD)/obj $(BUILD)/checked $(BUILD)/lto $(BUILD)/lint,*.d)

endif
