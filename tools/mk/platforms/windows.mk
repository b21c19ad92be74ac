# Windows, from mingw-w64, under Wine. FILE narrows the specs.

PLATFORM_CHECKS += check-windows
SAVE_EXCHANGES += exchange-windows

check-windows: exchange-windows $(BUILD)/salvo $(addprefix $(BUILD)/hosts/,c_game lua_game server)
	@bash tests/platforms/windows.sh $(PLATFORMS)/windows $(SOURCES_DIR)/lua $(or $(FILE),$(SPECS))

exchange-windows: windows-sdk
	@x86_64-w64-mingw32-gcc -O1 -Isrc tests/platforms/exchange.c -L$(PLATFORMS)/windows -lsalvo \
	  -o $(PLATFORMS)/windows/exchange.exe
	@$(call exchange_saves,windows,sh tools/wine.sh $(PLATFORMS)/windows/exchange.exe)
