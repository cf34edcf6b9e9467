#!/bin/sh
# Builds a checkout's target/weir.jar if it is missing or stale. Usage: build.sh CHECKOUT
set -eu
cd "$1"
. ./src/launcher/lock.sh

die() {
  printf 'weir: %s\n' "$1" >&2
  exit 3
}

# Folders are compared too, which catches a deleted or renamed source.
stale() {
  [ ! -f target/weir.jar ] || [ ! -d target/lib ] || [ -e target/build.started ] ||
    [ -n "$(find pom.xml src/main examples/authors.yaml schemas/openapi.json -newer target/weir.jar 2>/dev/null)" ]
}

stale || exit 0
command -v mvn >/dev/null || die "this checkout needs building, and Maven is not on PATH; install Maven 3.8 or later"
{ mkdir -p target 2>/dev/null && [ -w target ]; } || die "this checkout needs building, and $PWD/target is not writable"
until try_lock target/build.lock; do sleep 1; done
trap 'rm -f target/build.lock' EXIT
stale || exit 0 # Another command has built it meanwhile.

echo "weir: building..." >&2
: >target/build.started
rm -f target/weir.jar # A new file, so that a Weir still running keeps the old one.
if ! mvn -B -q -Dstyle.color=never -Dmaven.test.skip=true -DskipTarball package </dev/null >target/build.log 2>&1; then
  cat target/build.log >&2
  die "the build failed"
fi
touch -r target/build.started target/weir.jar # An edit made during the build counts as newer.
rm -f target/build.started
