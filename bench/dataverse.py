"""How many requests a Dataverse sync takes. The server is the tests' fake, so the time would say nothing."""

import os
import re
import subprocess

from harness import HERE, Bench


def dataverse(bench: Bench) -> None:
    """The test checks the counts, and that only changed rows and columns were sent."""
    command = ["mvn", "-B", "-q", "-Dmaven.test.redirectTestOutputToFile=false"]
    result = subprocess.run(
        [*command, "-Dtest=DataverseRequestsTest", "test"],
        cwd=HERE.parent,
        env={**os.environ, "QANAT_TEST_DATAVERSE_ROWS": str(max(bench.rows // 10, 2000))},
        capture_output=True,
        text=True,
    )
    lines = re.findall(r"\| Dataverse.*", result.stdout)
    if result.returncode != 0 or not lines:
        raise SystemExit(f"Failed: DataverseRequestsTest\n{result.stdout}")
    print("\n".join(lines), flush=True)
