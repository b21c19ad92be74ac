# CMake's ways in, and the build without compiler extensions that stands in for MSVC.

PLATFORM_CHECKS += check-pedantic check-cmake

.PHONY: pedantic-build
pedantic-build: PLATFORM_CFLAGS = -O0
pedantic-build:
	@$(call cmake_build,pedantic,-DSALVO_PLAIN_C=ON -DSALVO_WERROR=ON)

# FILE names specs to run on it too.
check-pedantic: pedantic-build $(BUILD)/tests/busted
	@bash tests/platforms/pedantic.sh $(PLATFORMS)/pedantic $(BUILD)/tests/busted $(FILE)
	@$(CC) -Isrc tests/platforms/exchange.c $(PLATFORMS)/pedantic/libsalvo.a $(LIBRARY_LIBS) -pthread -o $(PLATFORMS)/pedantic/exchange
	@$(call exchange_saves,pedantic,$(PLATFORMS)/pedantic/exchange)

check-cmake: pedantic-build
	@bash tests/platforms/cmake.sh $(PLATFORMS)/pedantic
