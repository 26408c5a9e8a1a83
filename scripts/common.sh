# shellcheck shell=bash
# Sourced by every script: stops on errors, enters the project's root, and installs packages.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# What the `weft` command needs.
# shellcheck disable=SC2034
tool_packages=(python3-jinja2 python3-matplotlib python3-tqdm python3-yaml valgrind)

# Installs those of the named Debian packages that are missing.
require_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  echo "Installing Debian packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
