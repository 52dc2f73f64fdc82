"""nginx with TLS on this machine, in front of a table, with the manual's settings."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
MANUAL = Path(__file__).parents[2] / "docs" / "table.md"
NAME = "localhost"


@contextmanager
def proxying(folder, url):
    """Gives the proxy's address, at which the table is under a path of its own."""
    if not (NGINX and shutil.which("openssl")):
        pytest.skip("there is no nginx, or no openssl, on the PATH")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout table.key"
    command = f"openssl req -x509 {key} -out table.pem -subj /CN={NAME}"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (server,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}")
    server = server.replace("http://127.0.0.1:8000", url).replace("/etc/ssl", str(folder))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    drafts = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {drafts} {server} }}"
    )
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None
                time.sleep(0.02)
            yield f"https://{NAME}:{port}/table"
        finally:
            process.terminate()
