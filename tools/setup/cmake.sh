# shellcheck shell=sh
need git has git
