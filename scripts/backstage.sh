# What the scripts for Backstage share. The caller sets `root` to the repository.
# shellcheck shell=bash disable=SC2154

# The copy that it leaves says which lock file is installed.
install_packages() {
  cmp -s package-lock.json node_modules/.installed && return
  npm ci
  cp package-lock.json node_modules/.installed
}

# Finds the binary, installs Node and the packages, and goes to integrations/backstage.
prepare_backstage() {
  SUTLER_BIN=$(realpath -m "${SUTLER_BIN:-$root/target/debug/sutler}")
  export SUTLER_BIN
  if [[ ! -x $SUTLER_BIN ]]; then
    echo "There is no $SUTLER_BIN. Run cargo build, or set SUTLER_BIN." >&2
    exit 2
  fi

  # The sandbox would install its servers too, but within the time that it is given to start.
  local bin
  bin=$("$root/scripts/install-tools" helm kubernetes node postgresql)
  export PATH=$bin:$PATH
  cd "$root/integrations/backstage" || exit
  install_packages
}
