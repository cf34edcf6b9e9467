"""The disk that a service with an embedded broker uses, by what the files are for."""

import os
from contextlib import suppress
from pathlib import Path

INTERNAL = "Internal topics MB"
STORES = "Stores MB"
KAFKA = "Kafka's logs MB"
USERS = "Users' topics MB"
OTHER = "Other files MB"
USERS_TOPICS = {"weir.urls", "weir.results", "weir.failures", "weir.done"}


def megabytes(data: Path) -> dict[str, float]:
    """Counts blocks in use, since Kafka's index files are sparse. Each file counts once."""
    used = dict.fromkeys([INTERNAL, STORES, KAFKA, USERS, OTHER], 0.0)
    for parent, _, names in os.walk(data):
        purpose = purpose_of(Path(parent).relative_to(data))
        for name in names:
            with suppress(FileNotFoundError):
                used[purpose] += 512 * os.stat(os.path.join(parent, name)).st_blocks / 2**20
    return used


def purpose_of(folder: Path) -> str:
    """The broker has a folder TOPIC-NUMBER for each partition, and its checkpoints beside them."""
    match folder.parts:
        case ("stores", *_):
            return STORES
        case ("broker", partition, *_) if not partition.startswith("__"):
            return USERS if partition.rpartition("-")[0] in USERS_TOPICS else INTERNAL
        case ("broker", *_):
            return KAFKA
        case _:
            return OTHER
