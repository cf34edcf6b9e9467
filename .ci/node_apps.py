"""Installs and starts the Node.js programs of src/test/frameworks."""

import contextlib
import os
import pathlib
import shutil
import socket
import subprocess
import time

QUIET = {**os.environ, "NEXT_TELEMETRY_DISABLED": "1", "NUXT_TELEMETRY_DISABLED": "1"}


def install():
    """Returns a copy of the folder, whose packages stay between runs."""
    folder = pathlib.Path(os.environ["CI_TOOLS"]) / "frameworks"
    for app in ("next", "nuxt"):
        shutil.rmtree(folder / app, ignore_errors=True)
    shutil.copytree("src/test/frameworks", folder, dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund"], cwd=folder, check=True)
    return folder


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, port, cwd):
    environment = {**QUIET, "HOST": "127.0.0.1", "PORT": str(port)}
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            while True:
                assert server.poll() is None, f"{command} has ended"
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
