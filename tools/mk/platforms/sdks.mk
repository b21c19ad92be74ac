# The archives for C and C++ games on Linux and Windows.

PLATFORM_CHECKS += check-packages
PACKAGES += package-sdks

package-sdks: linux-sdk windows-sdk
	@bash tools/package_sdk.sh linux $(VERSION) $(PLATFORMS) $(SOURCES_DIR) $(PACKAGE_DIR)
	@bash tools/package_sdk.sh windows $(VERSION) $(PLATFORMS) $(SOURCES_DIR) $(PACKAGE_DIR)

check-packages: package-sdks
	@bash tests/platforms/packages.sh $(PACKAGE_DIR) $(VERSION)
