"""Starts a driver's process on these standard streams, prints its id, and ends.

The driver is then nobody's child. So it outlives a task manager that ends the program together with
its children, and can still switch the laser off.
"""

import subprocess
import sys

NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)

if __name__ == "__main__":
    driver = subprocess.Popen(
        [sys.executable, "-P", "-u", "-m", "ramanplate.hardware.child", sys.argv[1]],
        stdin=sys.stdin,
        stdout=sys.stdout,
        stderr=sys.stderr,
        creationflags=NO_CONSOLE,
    )
    print(driver.pid)
