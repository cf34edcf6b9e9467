#!/bin/sh
# Makes the class-data archive from a rehearsal on the demo site. The archive gets its name only
# when it is whole, and a failure leaves ARCHIVE.log. Usage: rehearse.sh JAVA VERSION JAR ARCHIVE
set -eu
launcher=${0%/*} java=$1 version=$2 jar=$3 archive=${4##*/}
installation=${archive%-*}
# shellcheck source=src/launcher/lock.sh
. "$launcher/lock.sh"

mkdir -p "${4%/*}"
CDPATH='' cd "${4%/*}"
[ -w . ]
until try_lock "$installation.lock"; do
  [ "${WEIR_CDS:-}" = wait ] || exit 0
  sleep 1
done
scratch=$PWD/$installation-$$ child=''
trap '[ -z "$child" ] || kill -9 "$child" || :; wait; rm -rf "$scratch" "$installation.lock"' EXIT
[ ! -s "$archive" ] || exit 0

rm -rf "$installation"-* # The archives of earlier builds, and what a kill -9 has left.
mkdir "$scratch"

# Runs Java in the scratch folder, away from the user's settings, for a quarter of an hour at most.
in_scratch() {
  (
    cd "$scratch"
    # shellcheck disable=SC2046
    unset JDK_JAVA_OPTIONS JAVA_TOOL_OPTIONS _JAVA_OPTIONS $(env | sed -n 's/^\(WEIR_[A-Za-z0-9_]*\)=.*/\1/p')
    TMPDIR=$scratch exec "$java" "@$launcher/common.args" -XX:+UseSerialGC -Djava.io.tmpdir="$scratch" "$@"
  ) &
  child=$! waited=0
  while kill -0 "$child" 2>/dev/null; do
    [ $((waited += 1)) -le 900 ] || kill -9 "$child"
    sleep 1
  done
  child=''
  wait $!
}

# From Java 25 on, the archive also says how the code is used, which takes many pages to learn.
rehearse() {
  if [ "$version" -ge 25 ]; then
    in_scratch -XX:AOTMode=record -XX:AOTConfiguration=usage -jar "$jar" demo --rehearse 2000 &&
      in_scratch "@$launcher/aot.args" -XX:AOTMode=create -XX:AOTConfiguration=usage -XX:AOTCache=new.jsa -jar "$jar"
  else
    in_scratch -XX:TieredStopAtLevel=1 -XX:ArchiveClassesAtExit=new.jsa -jar "$jar" demo --rehearse 4
  fi
}

if rehearse >"$scratch/log" 2>&1 && [ -s "$scratch/new.jsa" ]; then
  sync "$scratch/new.jsa"
  mv -f "$scratch/new.jsa" "$archive"
else
  mv -f "$scratch/log" "$archive.log"
  exit 1
fi
