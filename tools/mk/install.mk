# Installing, and the source archive.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
LUA_MODULE_DIR ?= $(LIBDIR)/lua/5.4

INSTALL_SETTINGS = $(foreach name,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR LUA_MODULE_DIR BUILD VERSION \
  SONAME LIBRARY_LIBS,$(name)=$(call quote,$($(name))))
ARCHIVE := $(BUILD)/salvo-$(VERSION).tar.gz

.PHONY: install uninstall dist check-install check-symbols
install: all
	@$(INSTALL_SETTINGS) sh tools/install.sh install

uninstall:
	@$(INSTALL_SETTINGS) sh tools/install.sh uninstall

dist:
	$(if $(wildcard .git),,$(error `make dist` archives the last commit, so it needs a git clone))
	@git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
	@mkdir -p $(BUILD)
	git archive --prefix=salvo-$(VERSION)/ --output=$(ARCHIVE) HEAD

check-install: dist
	@bash tests/install/check.sh $(ARCHIVE)

check-symbols:
	+@MAKE=$(call quote,$(MAKE)) LUA_FLAGS=$(call quote,$(LUA_CFLAGS) $(LUA_LIBS)) bash tests/install/symbols.sh $(BUILD)
