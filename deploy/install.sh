#!/usr/bin/env bash
# Installs or upgrades tablemgr on Debian, from this checkout. See docs/operations.md.
set -euo pipefail
umask 022

usage="Usage: deploy/install.sh table NAME      a table's box, which browsers reach as NAME
       deploy/install.sh instance NAME   one of many tables with no devices on this host
       deploy/install.sh floor NAME      the floor service, with PostgreSQL
       deploy/install.sh kiosk URL       a full-screen browser on this machine's display

  --root DIR   Write the files under DIR. Install no Debian package, and start nothing.

It can be run again. It never touches a table's folder, and never restarts tablemgr."

here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$here")
python=${PYTHON:-/usr/bin/python3}
root=
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$1" >&2
  exit 2
}

# put SOURCE PATH [MODE]: in one step, and only if it differs.
put() {
  cmp -s "$1" "$root$2" && return
  install -D -m "${3:-644}" "$1" "$root$2.new"
  mv "$root$2.new" "$root$2"
  echo "Wrote $2"
}

# For the files that are the operator's to edit.
put_once() {
  [[ -e $root$2 ]] || put "$@"
}

link() {
  [[ $(readlink "$root$2") == "$1" ]] && return
  mkdir -p "$(dirname "$root$2")"
  ln -sfn "$1" "$root$2.new"
  mv -T "$root$2.new" "$root$2"
  echo "Linked $2 to $1"
}

installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

booted() {
  [[ -z $root && -d /run/systemd/system ]]
}

packages() {
  [[ -z $root ]] || return 0
  local name missing=()
  for name in "$@"; do
    installed "$name" || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
  # nginx's welcome page would be the only thing on port 80.
  [[ " ${missing[*]} " != *" nginx "* ]] || rm -f /etc/nginx/sites-enabled/default
}

# users NAME FILE...
users() {
  cat "${@:2}" >"$scratch/users"
  put "$scratch/users" "/etc/sysusers.d/$1.conf"
  ((EUID != 0)) || systemd-sysusers --root="${root:-/}" "$1.conf"
}

# Each release has a folder of its own, named for its source. A running table keeps the one that it
# started from, which matters because it starts child processes.
release() {
  local pins=$1 extra=$2 id folder
  mkdir "$scratch/source"
  tar -C "$checkout" --exclude=__pycache__ -c pyproject.toml README.md "$pins" \
    tablemgr drivers hw_sim rehearsals | tar -C "$scratch/source" -x
  id=$(
    cd "$scratch/source"
    { "$python" --version && find . -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum; } |
      sha256sum | cut -c -12
  )
  folder=$root/opt/tablemgr/releases/$id
  if [[ ! -e $folder/complete ]]; then
    echo "Building release $id"
    rm -rf "$folder"
    "$python" -m venv "$folder"
    "$folder/bin/pip" install -q -c "$scratch/source/$pins" "$scratch/source$extra"
    "$folder/bin/tablemgr" --version
    [[ -n $root ]] || sync -f "$folder"
    touch "$folder/complete"
  fi
  link "releases/$id" /opt/tablemgr/current
}

# A self-signed one, until the operator puts the house's own in its place.
certificate() {
  local kind=DNS stem=$1
  [[ -e $root$stem.crt ]] && return
  [[ ! -e $root$stem.key ]] ||
    fail "$stem.key has no ${stem##*/}.crt beside it. Add that, or remove the key."
  [[ ! $name =~ ^[0-9.]+$ ]] || kind=IP
  openssl ecparam -name prime256v1 -genkey -noout -out "$scratch/tls.key"
  openssl req -x509 -key "$scratch/tls.key" -days 825 -subj "/CN=${name:0:64}" \
    -addext "subjectAltName=$kind:$name" -addext basicConstraints=critical,CA:FALSE \
    -addext extendedKeyUsage=serverAuth -out "$scratch/tls.crt"
  put "$scratch/tls.key" "$stem.key" 600
  put "$scratch/tls.crt" "$stem.crt"
}

shared_files() {
  put "$here/tmpfiles.conf" /etc/tmpfiles.d/tablemgr.conf
  ((EUID != 0)) || systemd-tmpfiles --root="${root:-/}" --create tablemgr.conf
  put "$here/tablemgr.sh" /usr/local/bin/tablemgr 755
  put "$here/backup.sh" /opt/tablemgr/backup 755
  put_once "$here/scrapers.conf" /etc/tablemgr/scrapers.conf
}

# reload TIMER
reload() {
  booted || return 0
  systemctl daemon-reload
  systemctl start "$1"
  nginx -t -q
  systemctl reload-or-restart nginx
}

# What a table and the floor have in common.
service() {
  local unit
  shared_files
  for unit in "tablemgr-$role.service" tablemgr-backup.service; do
    put "$here/sandbox.conf" "/etc/systemd/system/$unit.d/10-sandbox.conf"
    put "$here/$role/$unit" "/etc/systemd/system/$unit"
  done
  put "$here/tablemgr-backup.timer" /etc/systemd/system/tablemgr-backup.timer
  systemctl --root="${root:-/}" --quiet enable "tablemgr-$role.service" tablemgr-backup.timer

  certificate /etc/tablemgr/tls
  put "$here/nginx.conf" /etc/nginx/snippets/tablemgr.conf
  put "$here/$role/nginx.conf" /etc/nginx/conf.d/tablemgr.conf
  reload tablemgr-backup.timer
}

service_packages() {
  local other=table wanted=(python3-venv nginx openssl "$@")
  [[ $role == floor ]] || other=floor
  [[ $name =~ ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$ ]] ||
    fail "NAME is a host's name in lower case, like t7.pit, or an IPv4 address: not '$name'."
  [[ ! -e $root/etc/systemd/system/tablemgr-$other.service &&
    ! -e $root/etc/systemd/system/tablemgr-$other@.service ]] ||
    fail "This machine runs a $other, so it cannot also run any $role."
  # Some dependencies come prebuilt for x86-64 only.
  [[ $(uname -m) == x86_64 ]] || wanted+=(build-essential python3-dev)
  packages "${wanted[@]}"
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "tablemgr needs Python 3.11 or later, as in Debian 12. Name one in PYTHON."
}

install_table() {
  service_packages udev
  release requirements.txt ""
  users tablemgr "$here/sysusers.conf" "$here/table/sysusers.conf"
  put_once "$here/table/68-tablemgr-names.rules" /etc/udev/rules.d/68-tablemgr-names.rules
  put "$here/table/69-tablemgr.rules" /etc/udev/rules.d/69-tablemgr.rules
  service
  if booted; then
    udevadm control --reload
    udevadm trigger --settle --subsystem-match=tty --subsystem-match=input
  fi
  if [[ -e $root/var/lib/tablemgr/table ]]; then
    echo "Done. A new release runs from the next: systemctl restart tablemgr-table"
  else
    echo "Done. Next: tablemgr init /var/lib/tablemgr/table --game GAME --table ID"
    echo "and, under [web] in its table.toml: hosts = [\"$name\"]"
  fi
}

# It keeps the port that it has. A new one gets the first that is free.
instance_port() {
  local file=/etc/tablemgr/tables/$name.env port=8001
  while grep -qsx "PORT=$port" "$root"/etc/tablemgr/tables/*.env; do ((++port)); done
  echo "PORT=$port" >"$scratch/port"
  put_once "$scratch/port" "$file" >&2
  sed -n 's/^PORT=//p' "$root$file"
}

install_instance() {
  local port unit own=/etc/tablemgr/tables/$name folder=/var/lib/tablemgr/tables/$name
  [[ ! $name =~ ^[0-9.]+$ ]] || fail "Instances share an address, so NAME is a name, like r1.pit."
  service_packages
  release requirements.txt ""
  users tablemgr "$here/sysusers.conf" "$here/table/sysusers.conf"
  shared_files
  for unit in tablemgr-table@.service tablemgr-backup@.service; do
    put "$here/sandbox.conf" "/etc/systemd/system/$unit.d/10-sandbox.conf"
    put "$here/instance/$unit" "/etc/systemd/system/$unit"
  done
  put "$here/tablemgr-backup.timer" /etc/systemd/system/tablemgr-backup@.timer
  port=$(instance_port)
  systemctl --root="${root:-/}" --quiet enable "tablemgr-table@$name.service" \
    "tablemgr-backup@$name.timer"
  certificate "$own"
  # A table's own site, under this name, port and certificate.
  sed -e "/include .*snippets/{r $here/nginx.conf" -e "s/include.*/server_name $name;/" -e "}" \
    "$here/table/nginx.conf" |
    sed -e "s/ default_server//; s/127.0.0.1:8000/127.0.0.1:$port/; s|/etc/tablemgr/tls|$own|" \
      -e "s/upstream tablemgr/&-$port/; s|http://tablemgr|&-$port|" >"$scratch/site"
  put "$scratch/site" "/etc/nginx/conf.d/tablemgr-table-$name.conf"
  reload "tablemgr-backup@$name.timer"
  if [[ -e $root$folder ]]; then
    echo "Done. A new release runs from the next: systemctl restart 'tablemgr-table@*'"
  else
    echo "Done. Next: tablemgr init $folder --game other --table ID"
    echo "and, under [web] in its table.toml: hosts = [\"$name\"]"
  fi
}

install_floor() {
  service_packages postgresql
  release requirements-dev.txt "[floor]"
  users tablemgr "$here/sysusers.conf"
  sed "s/@NAME@/$name/" "$here/floor/floor.env" >"$scratch/floor.env"
  put_once "$scratch/floor.env" /etc/tablemgr/floor.env
  put "$here/floor/postgresql.sql" /opt/tablemgr/postgresql.sql
  service
  if ! grep -q '^TABLEMGR_FLOOR_DATABASE="postgresql:///' "$root/etc/tablemgr/floor.env"; then
    echo "The database is elsewhere, so it is left as it is."
  elif booted; then
    systemctl start postgresql
    (cd / && runuser -u postgres -- psql -qX -f /opt/tablemgr/postgresql.sql)
  else
    echo "Once PostgreSQL runs: runuser -u postgres -- psql -f /opt/tablemgr/postgresql.sql"
  fi
  echo "Done. The first time: tablemgr floor init. Then: systemctl restart tablemgr-floor"
}

install_kiosk() {
  local ca=
  [[ $name =~ ^(https?://[a-z0-9.-]+(:[0-9]+)?)(/[a-z/-]*)?$ ]] ||
    fail "URL is like http://localhost:8000/ or https://t7.pit/display: not '$name'."
  local origin=${BASH_REMATCH[1]}
  # Without polkit, logind refuses cage the screen.
  packages cage chromium curl dbus libpam-systemd openssl polkitd xwayland
  # Names come in any script, and a letter with no font is an empty box.
  packages fonts-dejavu-core fonts-noto-core fonts-noto-cjk
  if [[ -e $root/etc/tablemgr/ca.crt ]]; then
    ca=$(openssl x509 -in "$root/etc/tablemgr/ca.crt" -outform DER | base64 -w 0) ||
      fail "/etc/tablemgr/ca.crt is not a certificate in PEM form."
  fi
  users tablemgr-kiosk "$here/kiosk/sysusers.conf"
  echo "KIOSK_URL=$name" >"$scratch/kiosk.env"
  put "$scratch/kiosk.env" /etc/tablemgr/kiosk.env
  sed "s|@ORIGIN@|$origin|; s|\"@CA@\"|${ca:+\"$ca\"}|" "$here/kiosk/policy.json" >"$scratch/policy"
  put "$scratch/policy" /etc/chromium/policies/managed/tablemgr.json
  put "$here/kiosk/user-slice.conf" /etc/systemd/system/user.slice.d/tablemgr-kiosk.conf
  put "$here/kiosk/pam" /etc/pam.d/tablemgr-kiosk
  put "$here/kiosk/tablemgr-kiosk.service" /etc/systemd/system/tablemgr-kiosk.service
  systemctl --root="${root:-/}" --quiet enable tablemgr-kiosk.service
  if booted; then systemctl daemon-reload; fi
  echo "Done. Next: systemctl restart tablemgr-kiosk"
}

words=()
while (($#)); do
  case $1 in
    -h | --help) echo "$usage" && exit ;;
    --root)
      [[ -d ${2:-} ]] || fail "--root takes a folder that exists."
      root=$(realpath "$2")
      root=${root%/}
      shift
      ;;
    *) words+=("$1") ;;
  esac
  shift
done
[[ ${#words[@]} == 2 && ${words[0]} =~ ^(table|instance|floor|kiosk)$ ]] || fail "$usage"
role=${words[0]} name=${words[1]}
[[ $EUID == 0 || -n $root ]] || fail "Run this as root, or try it out with --root DIR."
command -v systemctl >/dev/null || fail "This needs systemd."
mkdir -p "$root/etc"

case $role in
  table) install_table ;;
  instance) install_instance ;;
  floor) install_floor ;;
  kiosk) install_kiosk ;;
esac
