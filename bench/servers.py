"""Throwaway database servers on the loopback address, with default settings but for the options given."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

# Neither server will run as root.
USER = "nobody" if os.geteuid() == 0 else None


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def program(name: str) -> str:
    """Debian keeps servers off the PATH."""
    places = [*sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True), "/usr/sbin"]
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *places]))
    if found is None:
        raise SystemExit(f"Cannot find {name}. Install it, or put it on the PATH.")
    return found


def home(folder: Path) -> Path:
    folder.mkdir()
    if USER:
        folder.parent.chmod(0o755)
        shutil.chown(folder, USER)
    return folder


class Server:
    """A server's process, which lasts as long as the stack."""

    def __init__(self, stack: ExitStack, folder: Path, setup: list[str], server: list[str], ping: list[str]) -> None:
        self.folder, self.command, self.ping = folder, server, ping
        self.log = stack.enter_context((folder.parent / f"{folder.name}.log").open("w"))
        subprocess.run(setup, check=True, stdout=self.log, stderr=self.log, user=USER, cwd=folder)
        stack.callback(lambda: self.stop(signal.SIGTERM))
        self.start()
        SERVERS[folder] = self

    def start(self) -> None:
        self.process = subprocess.Popen(self.command, stdout=self.log, stderr=self.log, user=USER, cwd=self.folder)
        while subprocess.run(self.ping, capture_output=True, check=False).returncode != 0:
            if self.process.poll() is not None:
                raise SystemExit(Path(self.log.name).read_text())
            time.sleep(0.1)

    def revive(self) -> None:
        """Starts the server again if it has died, and shows its last words."""
        if subprocess.run(self.ping, capture_output=True, check=False).returncode != 0:
            self.process.wait(60)
            errors = [line for line in Path(self.log.name).read_text().splitlines() if "ERROR" in line]
            print(f"{self.folder.name} died:", *errors[-5:], sep="\n", file=sys.stderr)
            self.start()

    def stop(self, how: signal.Signals) -> None:
        self.process.send_signal(how)
        self.process.wait()


SERVERS: dict[Path, Server] = {}


def start_postgres(stack: ExitStack, folder: Path, *options: str) -> str:
    """Starts PostgreSQL, points the PG* variables at it, and gives its JDBC address."""
    port = str(free_port())
    os.environ.update(PGHOST="127.0.0.1", PGPORT=port, PGUSER="bench", PGDATABASE="postgres")
    initdb = Path(program("initdb")).resolve()
    Server(
        stack,
        home(folder),
        [str(initdb), "-D", str(folder), "-U", "bench", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8"],
        [str(initdb.with_name("postgres")), "-D", str(folder), "-p", port, "-h", "127.0.0.1", "-k", "", *options],
        ["psql", "-Xc", "SELECT 1"],
    )
    return f"jdbc:postgresql://127.0.0.1:{port}/postgres?user=bench"


def start_mariadb(stack: ExitStack, folder: Path, *options: str) -> tuple[str, list[str]]:
    """Starts MariaDB, and gives its JDBC address and the command for its client."""
    port = str(free_port())
    client = [program("mariadb"), "--no-defaults", "-h127.0.0.1", f"-P{port}", "-uroot", "--local-infile", "-N"]
    client.append("--default-character-set=utf8mb4")
    common = ["--no-defaults", f"--datadir={folder}", *options]
    Server(
        stack,
        home(folder),
        [program("mariadb-install-db"), *common, "--auth-root-authentication-method=normal", "--skip-test-db"],
        [program("mariadbd"), *common, f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket"],
        [*client, "-e", "CREATE DATABASE IF NOT EXISTS bench CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci"],
    )
    return f"jdbc:mariadb://127.0.0.1:{port}/bench?user=root", [*client, "bench"]
