# The static and shared libraries, and the Lua module.

LIBRARY_SOURCES := $(call sources_under,src/base src/geometry src/sim src/script src/api)
LIBRARY_LIBS := $(LUA_LIBS) -lm
EMBEDDED_FILES := $(call files_under,lua/salvo,*.lua)
EMBEDDED_OBJECT := $(BUILD)/obj/embedded_files.o
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES)) $(EMBEDDED_OBJECT)
SONAME := libsalvo.so.$(ABI_VERSION)

all: $(BUILD)/libsalvo.a $(BUILD)/libsalvo.so $(BUILD)/salvo.so

$(BUILD)/embedded.list: FORCE
	$(call remember,$(EMBEDDED_FILES))

$(BUILD)/embedded_files.c: tools/embed.sh $(EMBEDDED_FILES) $(BUILD)/embedded.list
	$(call step,EMBED) sh tools/embed.sh $(EMBEDDED_FILES) > $@

$(EMBEDDED_OBJECT): $(BUILD)/embedded_files.c $(BUILD)/flags
	$(call step,CC) $(compile)

# Link-time optimisation has its own objects, so that tests, which use the plain ones, link quickly. It ends
# in ordinary machine code, so a host needs no particular compiler.
LTO_LINK_FLAGS := -flto=auto -flinker-output=nolto-rel
ifeq ($(LTO)$(shell $(CC) $(LTO_LINK_FLAGS) -r -nostdlib -x c /dev/null -o /dev/null >/dev/null 2>&1 && echo +),1+)
SHIPPED_OBJECTS := $(patsubst %.c,$(BUILD)/lto/%.o,$(LIBRARY_SOURCES)) $(EMBEDDED_OBJECT)
MERGE_FLAGS := $(ALL_CFLAGS) $(LTO_LINK_FLAGS)
else
SHIPPED_OBJECTS := $(LIBRARY_OBJECTS)
endif

$(BUILD)/lto/%.o: %.c $(BUILD)/flags
	$(call step,CC) $(compile) -flto

$(BUILD)/objects.list: FORCE
	$(call remember,$(SHIPPED_OBJECTS))

# The whole library as one object whose internal names are local, so that they cannot clash with a host's.
$(BUILD)/salvo.o: $(SHIPPED_OBJECTS) $(BUILD)/objects.list
	$(call step,MERGE) $(CC) $(MERGE_FLAGS) -r -nostdlib $(SHIPPED_OBJECTS) -o $@ && $(OBJCOPY) --localize-hidden $@

$(BUILD)/libsalvo.a: $(BUILD)/salvo.o
	$(call step,AR) rm -f $@ && $(AR) rcs $@ $<

$(BUILD)/libsalvo.so: $(BUILD)/salvo.o tools/mk/library.map
	$(call step,LINK) $(CC) -shared $(ALL_LDFLAGS) -Wl,-soname,$(SONAME) -Wl,--version-script=tools/mk/library.map \
	  $< $(LIBRARY_LIBS) -o $@ && ln -sf libsalvo.so $(BUILD)/$(SONAME)

# The module takes Lua from the program that loads it: a second copy in one process would corrupt the state.
$(BUILD)/salvo.so: $(BUILD)/salvo.o tools/mk/module.map
	$(call step,LINK) $(CC) -shared $(ALL_LDFLAGS) -Wl,--version-script=tools/mk/module.map $< -lm -o $@

# For tests and fuzzers: internal names stay visible, and a program takes only the objects that it needs.
# Objects in different folders may share a name, which `q` allows and `r` does not.
$(BUILD)/libsalvo-internal.a: $(LIBRARY_OBJECTS) $(BUILD)/objects.list
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(LIBRARY_OBJECTS)
