# shellcheck shell=bash
# Installs what the checks need and the machine lacks. Source it from the project's root.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/dragoman-tools
CONDA_PACKAGES=(kubernetes-server=1.34 kubernetes-client kubernetes-helm actionlint cargo-deny)
# The folder is named after the list, so a checkout with another list does not take away programs that are in use.
CONDA_TOOLS=$TOOLS/conda-$(echo "${CONDA_PACKAGES[*]}" | cksum | cut -d ' ' -f 1)
PATH=$TOOLS/python/bin:$CONDA_TOOLS/bin:$PATH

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

need_conda() {
  [ -f "$CONDA_TOOLS/complete" ] && return
  command -v micromamba >/dev/null || {
    echo "micromamba is needed, to install ${CONDA_PACKAGES[*]} from conda-forge." >&2
    echo "Get it with this command, and then try again in a new shell:" >&2
    echo "  bash <(curl -fsSL https://micro.mamba.pm/install.sh)" >&2
    return 1
  }
  rm -rf "$CONDA_TOOLS"
  micromamba create -y -q -p "$CONDA_TOOLS" -c conda-forge "${CONDA_PACKAGES[@]}"
  touch "$CONDA_TOOLS/complete"
}

need_python() {
  cmp -s .ci/requirements.txt "$TOOLS/python/requirements.txt" && return
  python3 -m venv --clear "$TOOLS/python"
  "$TOOLS/python/bin/pip" install -q -r .ci/requirements.txt
  cp .ci/requirements.txt "$TOOLS/python/"
}
