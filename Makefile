# `make help` lists the targets and variables. Each job has its own file in mk/.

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
	$(if $(filter setup,$(MAKECMDGOALS)),@sh tools/setup.sh $(filter lint fuzz bench hosts check-% test-demo,$(LATER_GOALS)))
	$(if $(LATER_GOALS),@$(MAKE) $(LATER_GOALS))

else

.PHONY: all help FORCE
all:

include mk/config.mk
include mk/library.mk
include mk/command.mk
include mk/test.mk
include mk/fuzz.mk
include mk/bench.mk
-include mk/demo.mk
include mk/embed.mk
include mk/install.mk
include mk/lint.mk

help:
	@cat mk/help.txt

-include $(call files_under,$(BUILD)/obj $(BUILD)/lto $(BUILD)/lint,*.d)

endif
