"""Fetches Apache SeaTunnel through Maven, and runs a job on its own engine, Zeta, in local mode."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from harness import JAR, Timing, timed
from servers import free_port

VERSION = "2.3.8"
HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / f"qanat-seatunnel-{VERSION}"

# Each artifact, with its folder in SeaTunnel's own archive and any classifier.
ARTIFACTS = {
    "seatunnel-starter": ("starter", ""),
    "seatunnel-transforms-v2": ("lib", ""),
    "seatunnel-hadoop3-3.1.4-uber": ("lib", ":jar:optional"),
    "connector-jdbc": ("connectors", ""),
    "connector-file-local": ("connectors", ""),
}
# What Hazelcast asks for, to run at its best on Java 9 and later.
ACCESS = [
    "--add-modules=java.se",
    "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--add-opens=java.management/sun.management=ALL-UNNAMED",
    "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED",
]
PLUGINS = """seatunnel.source.Jdbc = connector-jdbc
seatunnel.sink.Jdbc = connector-jdbc
seatunnel.source.LocalFile = connector-file-local
"""


def fetch() -> str:
    """Fetches what the cache lacks, 140 MB in all. Says what could not be had, if anything."""
    for name, (folder, classifier) in ARTIFACTS.items():
        if not any(HOME.glob(f"{folder}/{name}-*.jar")):
            if not shutil.which("mvn"):
                return "Install Maven, which fetches SeaTunnel."
            artifact = f"org.apache.seatunnel:{name}:{VERSION}{classifier}"
            copy = [
                "mvn",
                "-B",
                "-q",
                "dependency:copy",
                f"-Dartifact={artifact}",
                f"-DoutputDirectory={HOME / folder}",
            ]
            if subprocess.run(copy, cwd=JAR.parent, capture_output=True, check=False).returncode != 0:
                return f"Maven could not fetch {artifact}."
    (HOME / "connectors" / "plugin-mapping.properties").write_text(PLUGINS)
    return ""


def settings(folder: Path) -> dict[str, Any]:
    """By default the engine listens on every interface, searches for other members and reports to Hazelcast."""
    port, off = free_port(), {"enabled": False}
    members = [f"127.0.0.1:{port}"]
    join = {"auto-detection": off, "multicast": off, "tcp-ip": {"enabled": True, "member-list": members}}
    logging = {"hazelcast.logging.type": "log4j2"}
    network = {"port": {"port": port}, "interfaces": {"enabled": True, "interfaces": ["127.0.0.1"]}, "join": join}
    properties = {"hazelcast.phone.home.enabled": False, "hazelcast.socket.bind.any": False} | logging
    client = {
        "network": {"auto-detection": off, "cluster-members": members},
        "connection-strategy": {"connection-retry": {"cluster-connect-timeout-millis": 3000}},
        "properties": logging,
    }
    storage = {"type": "localfile", "plugin-config": {"namespace": f"{folder}/checkpoints/"}}
    return {
        "hazelcast": {"hazelcast": {"network": network, "properties": properties}},
        "hazelcast.client": {"hazelcast-client": client},
        "seatunnel": {
            "seatunnel": {"engine": {"slot-service": {"dynamic-slot": True}, "checkpoint": {"storage": storage}}}
        },
    }


def run(folder: Path, job: dict[str, Any]) -> Timing:
    """Times a job as a whole process. Its settings and log go into the folder."""
    folder.mkdir(exist_ok=True)
    (folder / "job.json").write_text(json.dumps(job))
    java = ["java", "-Xms2g", "-Xmx2g", "-XX:+UseParallelGC", f"-DSEATUNNEL_HOME={HOME}", *ACCESS]
    for name, values in settings(folder).items():
        (folder / f"{name}.yaml").write_text(json.dumps(values))
        java.append(f"-D{name}.config={folder / name}.yaml")
    jars = [HOME / "lib" / "*", HOME / "starter" / "*", *JAR.parent.glob("lib/postgresql-*.jar")]
    main = "org.apache.seatunnel.core.starter.seatunnel.SeaTunnelClient"
    command = [*java, "-cp", os.pathsep.join(map(str, jars)), main, "-m", "local", "-c", str(folder / "job.json")]
    with (folder / "log").open("w+b") as log:
        return timed(command, output=log, errors=subprocess.STDOUT)
