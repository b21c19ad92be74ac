# The toolchain, its flags, and how a C file becomes an object.

BUILD ?= build
CFLAGS ?= -g
SANITIZE ?=
WERROR ?= 0
# It makes each link slow, so by default only what is installed or timed pays for it.
LTO ?= $(if $(filter install bench,$(MAKECMDGOALS)),1,0)
ASSERTIONS ?= $(if $(SANITIZE)$(filter test test-% spec,$(MAKECMDGOALS)),1,0)
KERNELS ?= 1
PKG_CONFIG ?= pkg-config
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

VERSION := $(shell sed -n 's/.*define SALVO_VERSION "\(.*\)"/\1/p' src/salvo.h)

# $(call files_under,folders,pattern), at any depth.
files_under = $(sort $(foreach entry,$(wildcard $(addsuffix /*,$1)), \
  $(call files_under,$(entry),$2) $(filter $(subst *,%,$2),$(entry))))
quote = '$(subst ','\'',$1)'
comma := ,

# A recipe starts with $(call step,LABEL). V=1 shows whole commands instead of labels.
ifeq ($(V),1)
step = mkdir -p $(@D) &&
else
step = @printf '  %-5s %s\n' $1 $@ && mkdir -p $(@D) &&
endif

# $(call remember,text) is the recipe of a file that changes only when the text does. What depends on it is
# rebuilt when a flag changes or a source goes away.
remember = @mkdir -p $(@D) && printf '%s\n' $(call quote,$1) > $@.new && \
  if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

# $(call package_flags,--cflags or --libs,package). Others' headers are system headers, so they do not warn.
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) $1 $2 2>/dev/null))
has_package = $(shell $(PKG_CONFIG) --exists $1 2>/dev/null && echo yes)
# $(call need_package,package,name[,target]) in a recipe stops with advice if the package is missing.
need_package = $(if $(call has_package,$1),,$(error $(PKG_CONFIG) cannot find $2; `$(strip make setup $3)` installs it))

ifndef LUA_PACKAGE
LUA_PACKAGE := $(shell PKG_CONFIG=$(call quote,$(PKG_CONFIG)) sh tools/find_lua.sh)
endif
ifndef LUA_LIBS
LUA_CFLAGS := $(call package_flags,--cflags,$(LUA_PACKAGE))
LUA_LIBS := $(call package_flags,--libs,$(LUA_PACKAGE))
endif

WARNINGS := -Wall -Wextra -Wshadow -Wvla $(if $(filter-out 0,$(WERROR)),-Werror)
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

ALL_CPPFLAGS := -Isrc -D_XOPEN_SOURCE=700 $(LUA_CFLAGS) $(CPPFLAGS)
# EXACT_MATH comes last, so that CFLAGS cannot undo it.
ALL_CFLAGS := -std=c11 -O2 -pthread -fPIC -fvisibility=hidden $(WARNINGS) $(SANITIZE_FLAGS) $(CFLAGS) $(EXACT_MATH)
ALL_LDFLAGS := -pthread $(SANITIZE_FLAGS) $(LDFLAGS)

ifneq ($(filter x86_64-% amd64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
ALL_CPPFLAGS += -DSALVO_HAVE_AVX2
for_this_processor = $1
# gcc clears a struct of a hundred bytes with `rep stos`, which takes longer to start than memset does to finish.
TUNING := $(shell $(CC) -Werror -mstringop-strategy=libcall -E -x c /dev/null >/dev/null 2>&1 && echo -mstringop-strategy=libcall)
else
for_this_processor = $(filter-out %_avx2.c,$1)
endif

ifeq ($(KERNELS),0)
ALL_CPPFLAGS += -DSALVO_NO_KERNELS
LEFT_OUT := $(KERNEL_PREFIX)%
endif

# Without a sanitizer, the library's objects with assertions have a folder of their own, so that `make` and
# `make test` do not undo each other's work.
ifeq ($(ASSERTIONS)$(SANITIZE),1)
CHECKED_SOURCES := $(addsuffix /%.c,$(LIBRARY_FOLDERS))
else ifeq ($(ASSERTIONS),1)
ALL_CPPFLAGS += -DSALVO_ASSERTIONS
endif

sources_under = $(filter-out $(LEFT_OUT),$(call for_this_processor,$(call files_under,$1,*.c)))
objects_of = $(foreach source,$1,$(BUILD)/$(if $(filter $(CHECKED_SOURCES),$(source)),checked,obj)/$(source:.c=.o))

$(BUILD)/flags: FORCE
	$(if $(LUA_CFLAGS)$(LUA_LIBS),,$(error $(PKG_CONFIG) cannot find Lua 5.4; `make setup` installs it))
	$(call remember,$(CC) $(ALL_CPPFLAGS) $(TUNING) $(ALL_CFLAGS) $(ALL_LDFLAGS) $(LUA_LIBS))

processor_flags = $(if $(filter %_avx2.c,$<),$(AVX2_FLAGS))
# A target may set OWN_CFLAGS for the libraries that it alone uses.
compile = $(CC) $(ALL_CPPFLAGS) $(TUNING) $(ALL_CFLAGS) $(OWN_CFLAGS) $(processor_flags) -MMD -MP -c $< -o $@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call step,CC) $(compile)

$(BUILD)/checked/%.o: %.c $(BUILD)/flags
	$(call step,CC) $(compile) -DSALVO_ASSERTIONS
