"""Checks that a package's THIRD-PARTY.txt gives a known licence for every jar in its lib/."""

import re
import sys
import tarfile
from pathlib import PurePosixPath

# Licences under which Weir may bundle a jar, as POMs spell them. Read a new one before adding it.
KNOWN = re.compile(
    r"""(the\ )?(
        apache[-\ ,a-z]*2(\.0)?(\ license)?
        | mit(\ license)?
        | bsd[-\ ][23]-clause(\ license)?
        | eclipse\ distribution\ license\ -\ v\ 1\.0  # BSD with three clauses
        | go\ license
        | mozilla\ public\ license\ version\ 2\.0
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def read(package: str) -> tuple[list[str], dict[str, list[str]]]:
    """Returns the jars' file names, and the licences listed for each ARTIFACT-VERSION."""
    with tarfile.open(package) as tar:
        paths = [PurePosixPath(name) for name in tar.getnames()]
        listing = tar.extractfile(f"{paths[0].parts[0]}/THIRD-PARTY.txt").read().decode()
    listed = {}
    for line in listing.splitlines():
        if " | " in line:
            coordinates, licences, _ = line.split(" | ", 2)
            _, artifact, version = coordinates.split(":")
            listed[f"{artifact}-{version}"] = licences.split("; ")
    return [path.name for path in paths if path.match("*/lib/*.jar")], listed


def main() -> int:
    jars, listed = read(sys.argv[1])
    wrong = 0
    for jar in jars:
        # A classifier, such as linux-x86_64, may follow the version.
        names = [name for name in listed if jar.startswith((name + ".jar", name + "-"))]
        licences = listed[max(names, key=len)] if names else []
        # A POM that names several licences offers a choice.
        if not any(KNOWN.fullmatch(licence) for licence in licences):
            print(f"{jar}: {'no known licence in ' + str(licences) if names else 'not listed'}")
            wrong += 1
    print(f"{len(jars) - wrong} of {len(jars)} jars are listed with a known licence")
    return 1 if wrong or not jars else 0


if __name__ == "__main__":
    sys.exit(main())
