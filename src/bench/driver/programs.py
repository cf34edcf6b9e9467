"""Finds the outside programs, and installs the peers once."""

import os
import shutil
import subprocess
from pathlib import Path

from .options import BenchError, Options
from .results import say

PHP_PEER = ["php=8.5"]
PYTHON_PEERS = ["python=3.12", "scrapy>=2.13", "aiohttp", "uvloop", "lxml"]


def find(name: str, remedy: str) -> str:
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not found:
        raise BenchError(f"{name} is missing; {remedy}")
    return found


def jdk(name: str) -> str:
    home = os.environ.get("JAVA_HOME")
    return find(f"{home}/bin/{name}" if home else name, "install a JDK, 17 or later")


def php(options: Options) -> list[str]:
    settings = [
        "memory_limit=-1",
        "opcache.enable_cli=1",
        "opcache.jit=tracing",
        "opcache.jit_buffer_size=16M",
    ]
    program = installed(options.cache / "php", PHP_PEER) / "bin/php"
    return [str(program), *(f"-d{setting}" for setting in settings)]


def python(options: Options) -> Path:
    return installed(options.cache / "peers", PYTHON_PEERS) / "bin/python"


def installed(prefix: Path, packages: list[str]) -> Path:
    done = prefix / "installed"
    if not done.exists():
        micromamba = find("micromamba", "install it, or choose --tools weir")
        say(f"installing {' '.join(packages)} in {prefix}")
        verb = "install" if (prefix / "conda-meta").is_dir() else "create"
        channel = ["--override-channels", "-c", "conda-forge"]
        if subprocess.call([micromamba, verb, "-qy", "-p", prefix, *channel, *packages]):
            raise BenchError(f"micromamba could not install {' '.join(packages)}")
        done.touch()
    return prefix
