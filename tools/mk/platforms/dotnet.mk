# The C# library, tested on .NET, and its NuGet package.

PLATFORM_CHECKS += check-dotnet check-nuget
SAVE_EXCHANGES += exchange-dotnet
PACKAGES += package-dotnet

DOTNET_OUTPUT = $(abspath $(PLATFORMS))/dotnet
DOTNET_OPTIONS = --configuration Release --verbosity quiet --disable-build-servers -p:Version=$(VERSION) \
  $(call quote,-p:ArtifactsPath=$(DOTNET_OUTPUT)) $(if $(filter-out 0,$(WERROR)),-warnaserror)
DOTNET_TESTS = LD_LIBRARY_PATH=$(BUILD) dotnet $(call quote,$(DOTNET_OUTPUT)/bin/Tests/release/Tests.dll) $(PLATFORMS)
DOTNET_GOALS := check-dotnet check-nuget exchange-dotnet package-dotnet dotnet-tests lint-dotnet

$(DOTNET_GOALS): export PATH := $(PATH):$(abspath .tools/dotnet-sdk/lib/dotnet)
$(DOTNET_GOALS): export DOTNET_CLI_TELEMETRY_OPTOUT := 1
$(DOTNET_GOALS): export DOTNET_NOLOGO := 1
$(DOTNET_GOALS): export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT := 1

.PHONY: dotnet-tests generate-dotnet lint-dotnet
generate-dotnet:
	lua5.4 bindings/dotnet/generate.lua src/salvo.h > bindings/dotnet/Salvo/Native.g.cs

dotnet-tests: $(BUILD)/libsalvo.so
	@lua5.4 bindings/dotnet/generate.lua src/salvo.h | cmp -s - bindings/dotnet/Salvo/Native.g.cs || \
	  { echo "Native.g.cs is stale: run make generate-dotnet" >&2; exit 1; }
	@dotnet build bindings/dotnet/Tests $(DOTNET_OPTIONS)

check-dotnet: dotnet-tests
	@lua5.4 bindings/dotnet/generate.lua src/salvo.h layout | $(CC) -Isrc -x c - -o $(PLATFORMS)/dotnet/layout
	@$(PLATFORMS)/dotnet/layout > $(PLATFORMS)/dotnet/layout.txt
	@$(DOTNET_TESTS) $(PLATFORMS)/dotnet/layout.txt

exchange-dotnet: dotnet-tests
	@$(DOTNET_TESTS)

# The analyzers run in each build, which WERROR=1 makes strict.
lint-dotnet:
	@dotnet format whitespace bindings/dotnet --folder --verify-no-changes

package-dotnet: linux-sdk windows-sdk
	@dotnet pack bindings/dotnet/Salvo $(DOTNET_OPTIONS) --output $(PACKAGE_DIR) \
	  $(call quote,-p:NativeBuilds=$(abspath $(PLATFORMS))) $(call quote,-p:Sources=$(abspath $(SOURCES_DIR)))

check-nuget: package-dotnet
	@bash tests/platforms/nuget.sh $(PACKAGE_DIR)/Salvo.$(VERSION).nupkg
