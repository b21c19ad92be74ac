# The benchmark. Only it needs a C++ compiler, Bullet and Embree.

BENCH_OBJECTS := $(call objects_of,$(call sources_under,tests/bench)) \
  $(patsubst %.cpp,$(BUILD)/obj/%.o,$(wildcard tests/bench/*.cpp))
BULLET_CFLAGS = $(call need_package,bullet,Bullet,bench)$(call package_flags,--cflags,bullet)
BULLET_LIBS = $(call package_flags,--libs,bullet)
EMBREE_LIBS ?= -lembree$(shell $(CC) $(CPPFLAGS) -include embree4/rtcore.h -E -x c /dev/null >/dev/null 2>&1 && echo 4 || echo 3)
LINT_CFLAGS += $(BULLET_CFLAGS)

$(BUILD)/obj/tests/bench/%.o: tests/bench/%.cpp $(BUILD)/flags
	$(call step,CXX) $(CXX) $(ALL_CPPFLAGS) $(BULLET_CFLAGS) -std=c++17 -O2 $(WARNINGS) $(SANITIZE_FLAGS) $(CXXFLAGS) \
	  -MMD -MP -c $< -o $@

$(BUILD)/bench: $(BENCH_OBJECTS) $(BUILD)/libsalvo.a
	$(call step,LINK) $(CXX) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) $(BULLET_LIBS) $(EMBREE_LIBS) -ldl -o $@

# The first release, built from git as it built itself. A source archive and a quick run go without.
RELEASE := $(BUILD)/release
RELEASE_COMMIT = $(word 2,$(shell grep '^0.1.0 ' tests/release/releases.txt))
RELEASE_LIBRARY := $(if $(filter --quick,$(ARGS)),,$(if $(wildcard .git),$(RELEASE)/build/libsalvo.so))

$(RELEASE)/build/libsalvo.so:
	mkdir -p $(RELEASE) && git archive $(RELEASE_COMMIT) | tar -x -C $(RELEASE)
	$(MAKE) -C $(RELEASE) BUILD=build LTO=$(LTO) build/libsalvo.so build/bench

$(RELEASE)/bench_today: $(RELEASE)/build/libsalvo.so $(BUILD)/libsalvo.a
	$(call step,LINK) $(CXX) $(ALL_LDFLAGS) $(RELEASE)/build/obj/tests/bench/*.o $(BUILD)/libsalvo.a $(LIBRARY_LIBS) \
	  $(BULLET_LIBS) $(EMBREE_LIBS) -o $@

.PHONY: bench bench-release
bench: $(BUILD)/bench $(RELEASE_LIBRARY)
	$(BUILD)/bench $(addprefix --release ,$(RELEASE_LIBRARY)) $(ARGS)

bench-release: $(RELEASE)/bench_today
	@bash tests/bench/against_release.sh $(RELEASE)/build/bench $< $(ARGS)
