# shellcheck shell=sh
from_conda zig=0.13 zig
