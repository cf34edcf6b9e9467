# shellcheck shell=sh
# A lock between processes, for the scripts beside this one. Not every system has flock.

# Takes the lock at this path, or fails. The caller deletes it in a trap on EXIT.
# A lock is a link that names its owner's process id, so one left by kill -9 can be taken over.
try_lock() {
  if owner=$(readlink "$1") && ! kill -0 "$owner" 2>/dev/null; then
    [ "$(readlink "$1")" != "$owner" ] || rm -f "$1"
  fi
  ln -s "$$" "$1" 2>/dev/null
}

# Without these, a signal would skip the trap on EXIT.
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
