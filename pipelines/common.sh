#!/usr/bin/env bash
# What the scripts in this folder share. They read it with `source`.
set -euo pipefail

fail() {
  echo "$(basename "$0"): $1" >&2
  exit 1
}

# Shows the comment at the top of the script.
usage() {
  sed -n '2,/^# shellcheck/s/^#\( \|$\)//p' "$0" | sed '$d' >&2
  exit 2
}

# Quotes a property's value for gst-launch-1.0, which parses its arguments once more.
quoted() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

# filesink overwrites without asking.
require_new() {
  [[ ! -e $1 ]] || fail "$1 exists already"
}
