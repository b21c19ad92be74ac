# shellcheck shell=sh
need emscripten has "${EMCC:-emcc}"
need nodejs has node
need npm has npm
case $1 in check-*) need chromium has "${CHROMIUM:-chromium}" ;; esac

check_node() {
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number)
        process.exit(major > 22 || major === 22 && minor >= 12 || major === 20 && minor >= 19 ? 0 : 1)' && return
    echo "setup: Vite needs Node 20.19, or 22.12 or later, and this is $(node --version)" >&2
    exit 1
}
afterwards check_node
