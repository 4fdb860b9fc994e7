#!/bin/sh
# On Debian and Ubuntu: installs what Python's venv, Qt and OpenCV need, and any further packages that are named.
set -eu
set -- python3-venv libgl1 libegl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 \
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libpulse0 libva2 libva-drm2 "$@"

if dpkg -s "$@" >/dev/null 2>&1; then exit 0; fi
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
$sudo apt-get update
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
