# The static and shared libraries, and the Lua module.

LIBRARY_SOURCES := $(call sources_under,$(LIBRARY_FOLDERS))
LIBRARY_LIBS := $(LUA_LIBS) -lm
EMBEDDED_FILES := $(call files_under,$(LIBRARY_LUA_FOLDERS),*.lua)
# Compiled Lua halves the time that making an engine takes. LUAC= embeds the source, for another byte order.
LUAC ?= $(shell command -v luac5.4)
EMBEDDED_OBJECT := $(BUILD)/obj/embedded_files.o
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES)) $(EMBEDDED_OBJECT)
SONAME := libsalvo.so.$(ABI_VERSION)

all: $(BUILD)/libsalvo.a $(BUILD)/libsalvo.so $(BUILD)/salvo.so

$(BUILD)/embedded.list: FORCE
	$(call remember,$(LUAC) $(EMBEDDED_FILES))

$(BUILD)/embedded_files.c: tools/embed.sh $(EMBEDDED_FILES) $(BUILD)/embedded.list
	$(call step,EMBED) LUAC=$(call quote,$(LUAC)) sh tools/embed.sh $(EMBEDDED_FILES) > $@

$(EMBEDDED_OBJECT): $(BUILD)/embedded_files.c $(BUILD)/flags
	$(call step,CC) $(compile)

# Link-time optimisation has its own objects, so that tests, which use the plain ones, link quickly. It ends
# in ordinary machine code, so a host needs no particular compiler.
GCC_LTO_FLAGS := -flto=auto -flinker-output=nolto-rel
LTO_LINK_FLAGS := $(shell $(CC) $(GCC_LTO_FLAGS) -r -nostdlib -x c /dev/null -o /dev/null >/dev/null 2>&1 && echo $(GCC_LTO_FLAGS))
ifeq ($(LTO)$(if $(LTO_LINK_FLAGS),+),1+)
SHIPPED_OBJECTS := $(patsubst %.c,$(BUILD)/lto/%.o,$(LIBRARY_SOURCES)) $(EMBEDDED_OBJECT)
else
SHIPPED_OBJECTS := $(LIBRARY_OBJECTS)
endif

# A distribution's own flags may ask for it too. That must also end in machine code, because objcopy cannot hide
# a name in the compiler's intermediate code.
ifneq ($(filter $(BUILD)/lto/%,$(SHIPPED_OBJECTS))$(filter -flto%,$(CC) $(CPPFLAGS) $(CFLAGS)),)
MERGE_FLAGS := $(filter-out -pthread,$(ALL_CFLAGS)) $(LTO_LINK_FLAGS)
endif

# The simulation passes arcs and contacts by value through many small functions. At gcc's usual limits those stay
# calls, and copying what was only just stored costs a tenth of a tick.
INLINING := --param max-inline-insns-auto=80 --param max-inline-insns-single=200 --param early-inlining-insns=14 \
  --param inline-unit-growth=100
$(foreach layer,geometry sim api,$(BUILD)/lto/src/$(layer)/%.o): OWN_CFLAGS = $(INLINING)

$(BUILD)/lto/%.o: %.c $(BUILD)/flags tools/mk/library.mk
	$(call step,CC) $(compile) -flto -fno-plt

$(BUILD)/objects.list: FORCE
	$(call remember,$(SHIPPED_OBJECTS))

# The whole library as one object whose internal names are local, so that they cannot clash with a host's.
# Section groups are dissolved: the linker would drop one that the host has too, such as i686's
# __x86.get_pc_thunk.bx, and a name that is now local could not be found in the host's copy.
$(BUILD)/salvo.o: $(SHIPPED_OBJECTS) $(BUILD)/objects.list
	$(call step,MERGE) $(CC) $(MERGE_FLAGS) -r -nostdlib $(SHIPPED_OBJECTS) -o $@ && \
	  $(OBJCOPY) --localize-hidden --remove-section=.group $@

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
