"""Finds the outside programs, and installs the Python peers once."""

import os
import shutil
import subprocess
from pathlib import Path

from .options import BenchError, Options
from .results import say

PYTHON_PEERS = ["python=3.12", "scrapy>=2.13", "aiohttp", "uvloop", "lxml"]


def find(name: str, remedy: str) -> str:
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not found:
        raise BenchError(f"{name} is missing; {remedy}")
    return found


def jdk(name: str) -> str:
    home = os.environ.get("JAVA_HOME")
    return find(f"{home}/bin/{name}" if home else name, "install a JDK, 17 or later")


def php() -> list[str]:
    remedy = "on Debian: apt-get install php-cli php-curl php-xml"
    program = find("php", remedy)
    modules = subprocess.check_output([program, "-m"], text=True).split()
    if missing := {"curl", "dom", "xmlreader"} - set(modules):
        raise BenchError(f"PHP lacks {', '.join(sorted(missing))}; {remedy}")
    settings = [
        "memory_limit=-1",
        "opcache.enable_cli=1",
        "opcache.jit=tracing",
        "opcache.jit_buffer_size=16M",
    ]
    return [program, *(f"-d{setting}" for setting in settings)]


def python(options: Options) -> Path:
    prefix = options.cache / "peers"
    installed = prefix / "installed"
    if not installed.exists():
        micromamba = find("micromamba", "install it, or choose --tools weir,php")
        say(f"installing {' '.join(PYTHON_PEERS)} in {prefix}")
        verb = "install" if (prefix / "conda-meta").is_dir() else "create"
        channel = ["--override-channels", "-c", "conda-forge"]
        if subprocess.call([micromamba, verb, "-qy", "-p", prefix, *channel, *PYTHON_PEERS]):
            raise BenchError("micromamba could not install the Python peers")
        installed.touch()
    return prefix / "bin/python"
