#!/bin/sh
# Runs a Windows program under Wine, quietly, with WINEPREFIX or else build/platforms/wine as its drive.
# Usage: wine.sh PROGRAM [ARGUMENT...]
WINEPREFIX=${WINEPREFIX:-$(cd "$(dirname "$0")/.." && pwd)/build/platforms/wine}
# The overrides keep it from offering to download .NET and a browser, and from adding to the desktop's menus.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8 DISPLAY=
[ -d "$WINEPREFIX" ] || { mkdir -p "$WINEPREFIX" && wine wineboot --init > /dev/null 2>&1 < /dev/null; }
exec wine "$@"
