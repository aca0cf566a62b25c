# shellcheck shell=bash
# Installs what the checks need and the machine lacks. Source it from the project's root.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/dragoman-tools
PATH=$TOOLS/python/bin:$TOOLS/conda/bin:$PATH

# need_debian COMMAND PACKAGE
need_debian() {
  command -v "$1" >/dev/null && return
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  # The tests start their own servers, so the package must not start one.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 RUNLEVEL=1 \
    apt-get install -y -qq --no-install-recommends "$2" >/dev/null
}

# need_conda PACKAGE...
need_conda() {
  [ "$(cat "$TOOLS/conda/packages" 2>/dev/null)" = "$*" ] && return
  command -v micromamba >/dev/null || {
    echo "micromamba is needed, to install $* from conda-forge" >&2
    return 1
  }
  rm -rf "$TOOLS/conda"
  micromamba create -y -q -p "$TOOLS/conda" -c conda-forge "$@"
  echo "$*" >"$TOOLS/conda/packages"
}

need_python() {
  cmp -s .ci/requirements.txt "$TOOLS/python/requirements.txt" && return
  python3 -m venv --clear "$TOOLS/python"
  "$TOOLS/python/bin/pip" install -q -r .ci/requirements.txt
  cp .ci/requirements.txt "$TOOLS/python/"
}
