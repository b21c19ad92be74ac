# shellcheck shell=sh
need unzip has unzip
# shellcheck source=tools/setup/dotnet.sh
. ./tools/setup/dotnet.sh
