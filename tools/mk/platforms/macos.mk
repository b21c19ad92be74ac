# macOS on Apple's processors, with zig as the cross compiler. Nothing here can run the result.

PLATFORM_CHECKS += check-macos

check-macos: PLATFORM_CFLAGS = -O0 -g0
check-macos: export PATH := $(PATH):$(abspath .tools/zig/bin)
check-macos: platform-sources
	@$(call cmake_build,macos,$(PRIVATE_SOURCES) -DCMAKE_TOOLCHAIN_FILE=tools/cmake/zig-macos.cmake)
	@for file in libsalvo.dylib salvo.so salvo; do \
	  [ "$$(od -An -tx1 -N8 $(PLATFORMS)/macos/$$file)" = " cf fa ed fe 0c 00 00 01" ] || \
	    { echo "$$file is not Mach-O for arm64" >&2; exit 1; }; done
	@echo "macOS: the library, the module and the command compile and link"
