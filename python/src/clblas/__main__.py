"""The clblas command. This process becomes the tool that the package carries."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    # `clblas run` hands both on to its program, and Python has changed them: it ignores two signals, and may have set
    # LC_CTYPE.
    for ignored in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored, signal.SIG_DFL)
    variables = (entry.partition(b"=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0"))
    environment = {name: value for name, _, value in variables if name}
    os.execve(Path(__file__).with_name("bin") / "clblas", ["clblas", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
