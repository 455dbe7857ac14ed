#!/bin/sh
# Installs the named Debian packages, asking before it uses sudo. GRAM_SUDO=yes answers in advance.
set -eu
packages=$*

give_up() {
    echo "gram: $1" >&2
    exit 2
}

may_use_sudo() {
    command -v sudo >/dev/null || return 1
    [ "${GRAM_SUDO:-}" != yes ] || return 0
    [ -t 2 ] || return 1
    printf 'gram: run "sudo apt-get install %s"? [y/N] ' "$packages" >&2
    read -r answer </dev/tty || return 1
    case $answer in
    [yY] | [yY][eE][sS]) return 0 ;;
    *) return 1 ;;
    esac
}

command -v apt-get >/dev/null || give_up "install what Debian calls: $packages"
sudo=
if [ "$(id -u)" != 0 ]; then
    may_use_sudo || give_up "packages are missing; run: sudo apt-get install $packages"
    sudo=sudo
fi

apt_get() {
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" </dev/null >/dev/null
}

echo "gram: installing $packages" >&2
apt_get update || true # one broken source need not stop the install
apt_get install --yes --no-install-recommends "$@" || give_up "apt-get failed; install these packages: $packages"
