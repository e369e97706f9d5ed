"""The faults. Each starts a load, lets something go wrong, and gives the load's process once it has ended."""

import re
import select
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from trials import OVERTAKEN, TARGETS, Trial

Process = subprocess.Popen[str]
SERVED = TARGETS[:2]


def at_random(trial: Trial) -> Process:
    """Little happens in the first third of a run, while Java starts."""
    process = trial.start()
    time.sleep(trial.seconds * trial.chance.uniform(0.3, 1.05))
    return process


def ended(process: Process) -> Process:
    process.wait(300)
    return process


def kill(trial: Trial) -> Process:
    process = at_random(trial)
    process.kill()
    return ended(process)


def restart(trial: Trial) -> Process:
    """The server stops at some moment after the load's first write."""
    process = trial.start()
    writing = {
        "postgresql": "SELECT 1 FROM pg_stat_activity WHERE application_name = 'qanat' AND backend_xid IS NOT NULL",
        "mariadb": "SET tx_isolation = 'READ-UNCOMMITTED'; SELECT n FROM gates WHERE id = 1",
    }[trial.target.name]
    before = trial.target.sql(writing)
    while process.poll() is None and trial.target.sql(writing) == before:
        time.sleep(0.01)
    time.sleep(trial.seconds * trial.chance.uniform(0, 0.25))
    assert trial.target.server
    trial.target.server.stop(signal.SIGQUIT if trial.target.name == "postgresql" else signal.SIGKILL)
    trial.target.server.start()
    return ended(process)


def cut(trial: Trial, delivered: bool) -> Process:
    """A relay passes everything on until the client commits its rows, which the server may or may not get to hear."""
    url = trial.target.connection["url"]
    port = int(re.findall(r":(\d+)/", url)[0])

    def relay(client: socket.socket) -> None:
        sent_rows = False
        with client, socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(1 << 16):
                # A load of MariaDB also commits before it begins its XA transaction.
                sent_rows |= b"COPY" in data or b"LOAD DATA" in data
                commits = b"XA COMMIT" in data or (len(data) < 100 and b"COMMIT" in data and b"COMMITTED" not in data)
                if ready is client and sent_rows and commits:
                    if delivered:
                        server.sendall(data)
                        server.recv(1 << 16)
                    return
                (server if ready is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as door:
        trial.connect({"url": url.replace(f":{port}/", f":{door.getsockname()[1]}/")})
        process = trial.start()
        while process.poll() is None:
            if select.select([door], [], [], 0.05)[0]:
                threading.Thread(target=relay, args=(door.accept()[0],), daemon=True).start()
    trial.connect({"url": url})
    trial.require(process.returncode == 1, "the run did not notice that its commit had no answer")
    return process


def fill(trial: Trial) -> Process:
    with trial.target.disk.filled(int(2 ** trial.chance.uniform(12, 22))):
        process = ended(trial.start())
    if trial.target.server:
        trial.target.server.revive()
    return process


@contextmanager
def rival(trial: Trial, first: str) -> Iterator[Callable[[str], None]]:
    """Another client, which holds the row that the load's last statement wants."""
    pipe = subprocess.PIPE
    with subprocess.Popen(trial.target.client, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as client:

        def say(statements: str) -> None:
            assert client.stdin and client.stdout
            print(f"{statements}; SELECT 1;", file=client.stdin, flush=True)
            client.stdout.readline()

        say(f"BEGIN; {first}UPDATE gates SET n = 0 WHERE id = 2")
        yield say


def blocked(trial: Trial) -> Process:
    process = trial.start()
    waiting = {
        "postgresql": "SELECT 1 FROM pg_locks WHERE NOT granted",
        "mariadb": "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'UPDATE gates%id = 2%'",
    }
    while not trial.target.sql(waiting[trial.target.name]):
        trial.require(process.poll() is None, "the run did not wait for the lock")
        time.sleep(0.02)
    return process


def lock(trial: Trial) -> Process:
    if trial.target.client:
        with rival(trial, ""):
            process = blocked(trial)
            time.sleep(0.5)
    else:
        holder = trial.start("query", "SELECT sleep_ms(2000)", "--connection=db")
        process = at_random(trial)
        trial.require(ended(holder).returncode == 0, "the process that was to hold the file failed")
    trial.require(ended(process).returncode == 0, "the run did not outlast the lock")
    return process


def deadlock(trial: Trial) -> Process:
    """MariaDB gives up the transaction that has written less, and PostgreSQL the one that has waited longer."""
    heavy = "INSERT INTO gates SELECT seq, 0 FROM seq_10_to_300000; " if trial.target.name == "mariadb" else ""
    with rival(trial, heavy) as say:
        process = blocked(trial)
        say("UPDATE gates SET n = 0 WHERE id = 1; ROLLBACK")
    return ended(process)


def twice(trial: Trial) -> Process:
    """With a home each, as on two machines, only the destination keeps them apart."""
    other, process = trial.start(home=".other"), trial.start()
    codes = ended(other).returncode, ended(process).returncode
    trial.require(0 in codes, "both of two runs at once failed")
    if codes[0]:
        trial.require(OVERTAKEN in (said := other.communicate()[1]), f"the other of two runs at once said {said}")
    return process


MISHAPS: dict[str, tuple[Callable[[Trial], Process], tuple[str, ...]]] = {
    "kill -9": (kill, TARGETS),
    "the server crashes": (restart, SERVED),
    "COMMIT is lost": (lambda trial: cut(trial, delivered=False), SERVED),
    "its answer is lost": (lambda trial: cut(trial, delivered=True), SERVED),
    "the disk is full": (fill, TARGETS),
    "a lock is held": (lock, TARGETS[:3]),
    "a deadlock": (deadlock, SERVED),
    "two runs at once": (twice, TARGETS),
}
