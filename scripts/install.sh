#!/bin/sh
# Installs those of the named programs that are missing, through the system's package manager.
set -eu

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

has() {
    command -v "$1" >/dev/null 2>&1
}

# Takes the packages' names for apt, dnf, pacman and Homebrew.
# shellcheck disable=SC2086 # one argument may hold several packages
install() {
    if has apt-get; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $1
    elif has dnf; then
        as_root dnf install -y $2
    elif has pacman; then
        as_root pacman -S --needed --noconfirm $3
    elif has brew; then
        brew install $4
    else
        echo "No known package manager is here. Install $1, and run this again." >&2
        exit 1
    fi
}

has_postgres() {
    for initdb in /usr/lib/postgresql/*/bin/initdb /usr/pgsql-*/bin/initdb /opt/homebrew/opt/postgresql*/bin/initdb \
        /usr/local/opt/postgresql*/bin/initdb "${LAYTERM_POSTGRES_BIN:-}/initdb"; do
        [ ! -x "$initdb" ] || return 0
    done
    has initdb
}

for program in "$@"; do
    case $program in
    rust)
        has cc || install build-essential gcc base-devel gcc
        if ! has cargo; then
            has curl || install "curl ca-certificates" curl curl curl
            curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
        fi
        ;;
    postgres) has_postgres || install postgresql postgresql-server postgresql postgresql@17 ;;
    python) python3 -c 'import ensurepip' 2>/dev/null || install python3-venv python3 python python ;;
    node) has npm || install "nodejs npm" "nodejs npm" "nodejs npm" node ;;
    chromium) has "${CHROMIUM:-chromium}" || install chromium chromium chromium chromium ;;
    firefox) has "${FIREFOX:-firefox}" || has firefox-esr || install firefox-esr firefox firefox firefox ;;
    java) has javac || install default-jdk-headless java-latest-openjdk-devel jdk-openjdk openjdk ;;
    lucene) ls /usr/share/java/lucene-core-8* >/dev/null 2>&1 || install liblucene8-java lucene lucene lucene ;;
    pgbouncer) has pgbouncer || [ -x /usr/sbin/pgbouncer ] || install pgbouncer pgbouncer pgbouncer pgbouncer ;;
    curl | jq | wrk) has "$program" || install "$program" "$program" "$program" "$program" ;;
    shellcheck) has shellcheck || install shellcheck ShellCheck shellcheck shellcheck ;;
    *)
        echo "install.sh does not know $program" >&2
        exit 1
        ;;
    esac
done
