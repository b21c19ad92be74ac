#!/bin/sh
# Takes the pictures of the demo that the manual shows. It needs xvfb-run and pngquant.
# Usage: pictures.sh DEMO
set -eu
export SDL_AUDIODRIVER=dummy

for picture in range:635 shooter:640 towers:951 duel:200 storm:600 netplay:130 \
    boss:260 survivors:1200; do
    file=docs/images/${picture%:*}.png
    xvfb-run -a "$1" --scene "${picture%:*}" --frames "${picture#*:}" --size 960x540 --screenshot "$file"
    pngquant --force --strip --speed 1 --output "$file" "$file"
done
