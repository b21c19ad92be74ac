# shellcheck shell=sh
need gcc has gcc
