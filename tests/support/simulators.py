"""What the external simulators share: a process whose serial port is a file."""

import subprocess
import time

END_OF_RUN = b"#\n"


def watch(command, serial_file, timeout, environment=None):
    """Runs `command` until the serial output ends a run or the process exits; returns it."""
    log = serial_file.with_name("log")
    deadline = time.monotonic() + timeout

    def output():
        return serial_file.read_bytes() if serial_file.exists() else b""

    with log.open("wb") as sink:
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=sink, stderr=sink, env=environment,
            cwd=serial_file.parent,
        )  # fmt: skip
    with process:
        try:
            while process.poll() is None and not output().endswith(END_OF_RUN):
                if time.monotonic() > deadline:
                    break
                time.sleep(0.1)
        finally:
            process.kill()
    if not output().endswith(END_OF_RUN):
        tail = log.read_text(errors="replace")[-2000:]
        raise AssertionError(f"the run did not end: {output()[-500:]!r}\n{tail}")
    return output().decode("ascii")
