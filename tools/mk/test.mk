# Check programs from tests/c, and busted specs from tests/lua.

TEST_SOURCES := $(call for_this_processor,$(wildcard tests/c/test_*.c))
TEST_NAMES := $(sort $(patsubst tests/c/test_%.c,%,$(TEST_SOURCES)))
TEST_PROGRAMS := $(addprefix $(BUILD)/tests/test_,$(TEST_NAMES))
TEST_SUPPORT := $(call objects_of,$(filter-out tests/c/test_%.c tests/c/main.c,$(call sources_under,tests/c)) \
  tests/fuzz/save_trial.c)
SPECS := $(call files_under,tests/lua,*_spec.lua)
SPEC_NEEDS := $(BUILD)/tests/busted $(BUILD)/salvo.so $(BUILD)/salvo
CHECK_CFLAGS = $(call need_package,check,the Check library)$(call package_flags,--cflags,check)
CHECK_LIBS = $(call package_flags,--libs,check)
RUN_TESTS = @BUILD=$(BUILD) sh tools/run_tests.sh

$(BUILD)/obj/tests/c/%.o: OWN_CFLAGS = $(CHECK_CFLAGS)

$(BUILD)/tests/support.list: FORCE
	$(call remember,$(TEST_SUPPORT))

$(BUILD)/tests/libsupport.a: $(TEST_SUPPORT) $(BUILD)/tests/support.list
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(TEST_SUPPORT)

$(TEST_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/c/%.o $(BUILD)/obj/tests/c/main.o \
    $(BUILD)/tests/libsupport.a $(BUILD)/libsalvo-internal.a
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) $(CHECK_LIBS) -o $@

$(BUILD)/tests/busted: $(BUILD)/obj/tests/busted.o
	$(call step,LINK) $(CC) $(ALL_LDFLAGS) -rdynamic $< $(LIBRARY_LIBS) -o $@

.PHONY: test spec $(addprefix test-,$(TEST_NAMES))
test: $(TEST_PROGRAMS) $(SPEC_NEEDS)
	$(RUN_TESTS) $(TEST_PROGRAMS) $(SPECS)

$(addprefix test-,$(TEST_NAMES)): test-%: $(BUILD)/tests/test_%
	$(RUN_TESTS) $<

spec: $(SPEC_NEEDS)
	$(RUN_TESTS) $(or $(FILE),$(SPECS))
