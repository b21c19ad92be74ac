# libFuzzer programs from tests/fuzz/fuzz_NAME.c. Each may have seeds in tests/fuzz/seeds/NAME/ and a
# dictionary tests/fuzz/NAME.dict. What they find is kept in the build folder for the next run.

FUZZ_SECONDS ?= 600
FUZZ_NAMES := $(sort $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_GOALS := $(addprefix fuzz-,$(FUZZ_NAMES))
FUZZ_SUPPORT := $(call objects_of,$(filter-out tests/fuzz/fuzz_%.c,$(wildcard tests/fuzz/*.c)))

.PHONY: fuzz $(FUZZ_GOALS)

ifeq ($(findstring fuzzer,$(SANITIZE)),)

fuzz $(FUZZ_GOALS):
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=fuzzer-no-link,address,undefined $@

else

# Tracing comparisons helps to guess the words of an OBJ file. Here it would only take a quarter of the time.
$(BUILD)/obj/src/script/%.o $(BUILD)/obj/src/sim/%.o: OWN_CFLAGS = -fno-sanitize-coverage=trace-cmp
# The library stops reusing Lua's freed blocks when it sees this, which gcc defines and clang 14 does not.
$(BUILD)/obj/src/script/sandbox/%.o: OWN_CFLAGS = -fno-sanitize-coverage=trace-cmp,indirect-calls -D__SANITIZE_ADDRESS__=1
# The fuzzer's own workings are nothing to explore.
$(BUILD)/obj/tests/fuzz/arena.o $(BUILD)/obj/tests/fuzz/fuzz_api.o: OWN_CFLAGS = -fno-sanitize=fuzzer-no-link
$(BUILD)/obj/tests/fuzz/api_engine.o: OWN_CFLAGS = -fno-sanitize-coverage=trace-cmp

$(addprefix $(BUILD)/fuzz_,$(FUZZ_NAMES)): $(BUILD)/%: $(BUILD)/obj/tests/fuzz/%.o $(FUZZ_SUPPORT) \
    $(BUILD)/libsalvo-internal.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) -fsanitize=fuzzer $^ $(LIBRARY_LIBS) -o $@

fuzz: $(FUZZ_GOALS)
	$(if $(FUZZ_GOALS),,$(error tests/fuzz has no fuzz_*.c))

# Weighing inputs by their rare features would take an eighth of the time.
fuzz-api: FUZZ_OPTIONS := -entropic=0
# An input is a list of changes to a record, so short ones find little.
fuzz-record: FUZZ_OPTIONS := -max_len=64 -len_control=0
# Its samples are longer than the default, and few saves can be read after several changes.
fuzz-save: FUZZ_OPTIONS := -entropic=0 -max_len=32768 -mutate_depth=1

# The second run tries each input that was kept once more, with the checks that fuzzing makes only on some.
$(FUZZ_GOALS): fuzz-%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	@echo "Fuzzing $* for $(FUZZ_SECONDS) s"
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 $(FUZZ_OPTIONS) -artifact_prefix=$(BUILD)/$*- \
	  $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) $(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) \
	  > $(BUILD)/$*.log 2>&1 || { tail -n 100 $(BUILD)/$*.log; exit 1; }
	@grep -E '^(#[0-9]+.DONE|Done) ' $(BUILD)/$*.log
	@$< -runs=0 -timeout=60 $(FUZZ_OPTIONS) -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* \
	  >> $(BUILD)/$*.log 2>&1 || { tail -n 100 $(BUILD)/$*.log; exit 1; }

endif
