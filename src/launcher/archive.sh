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

# Whoever reads a pipe of the user's must not wait for the rehearsal. A shell cannot close a file
# beyond number 9, such as the pipe of --output >(gzip), so the work is left to a later command.
for file in /dev/fd/??; do
  [ ! -p "$file" ] || exit 0
done

# A background job of a script ignores Ctrl-C, and nohup lets it outlive the terminal.
nohup nice -n 19 sh "$rehearse" "$@" </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- &
