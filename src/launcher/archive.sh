#!/bin/sh
# Has rehearse.sh make the class-data archive: in the background, or first if WEIR_CDS is "wait".
# Usage: archive.sh JAVA VERSION JAR ARCHIVE
set -eu
rehearse=${0%/*}/rehearse.sh log=$4.log

if [ "${WEIR_CDS:-}" = wait ]; then
  sh "$rehearse" "$@" </dev/null >&2 && exit
  [ ! -f "$log" ] || cat "$log" >&2
  echo "weir: the class-data archive could not be made" >&2
  exit 3
fi

# The log of a failure says not to try again for a day.
[ -z "$(find "$log" -mtime -1 2>/dev/null)" ] || exit 0

# In a small container, a second JVM could get the user's command killed.
memory=$(cat /sys/fs/cgroup/memory.max 2>/dev/null) || memory=max
[ "$memory" = max ] || [ "$memory" -ge 2000000000 ] || exit 0

# The rehearsal closes every file that it inherits, so that no reader of a pipe or taker of a lock
# waits for it. Not every sh can close one beyond number 9, as that of --output >(gzip), but bash can.
shell=$(command -v bash) || shell='sh'
# shellcheck disable=SC2016
close_files='for file in /dev/fd/*; do [ "${file##*/}" -le 2 ] || eval "exec ${file##*/}>&-"; done'

# A background job of a script ignores Ctrl-C, and nohup lets it outlive the terminal.
nohup nice -n 19 "$shell" -c "$close_files"'; exec "$@"' - sh "$rehearse" "$@" </dev/null >/dev/null 2>&1 &
