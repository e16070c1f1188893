"""Runs the examples of Markdown pages as a reader would: run.py PAGE...

A block of code whose first line is a comment with a file's name is saved under that name. In a `console` block, each
line that starts with `$ ` is a command. It has to succeed and to print exactly the lines below it. Each page gets an
empty folder. Blocks of `sh` are not run: they install things, or need a program or hardware of the reader's.
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"(?://|#) (\w+\.\w+)\n")


class PageError(Exception):
    """A page says something that does not hold."""


def run_command(command: str, expected: str, folder: Path) -> None:
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )
    if result.returncode != 0:
        raise PageError(f"`{command}` ended with status {result.returncode}:\n{result.stdout}")
    if result.stdout != expected:
        lines = difflib.unified_diff(expected.splitlines(True), result.stdout.splitlines(True), "the page", "printed")
        raise PageError(f"`{command}` printed something else:\n{''.join(lines)}")


def run_console(text: str, folder: Path) -> int:
    """Gives the number of commands."""
    before, *commands = re.split(r"^\$ ", text, flags=re.MULTILINE)
    if before:
        raise PageError(f"a console block does not start with a command:\n{text}")
    for command_and_output in commands:
        command, _, expected = command_and_output.partition("\n")
        run_command(command, expected, folder)
    return len(commands)


def run_page(page: Path, folder: Path) -> int:
    """Gives the number of commands."""
    count = 0
    not_run: list[str] = []
    for language, text in BLOCK.findall(page.read_text()):
        if language == "console":
            count += run_console(text, folder)
            not_run.clear()
        elif name := FILE_NAME.match(text):
            (folder / name[1]).write_text(text)
            not_run.append(name[1])
        elif language not in ("sh", "text"):
            raise PageError(f"a block of code does not name its file:\n{text}")
    if not_run:
        raise PageError(f"no command follows {', '.join(not_run)}")
    if count == 0:
        raise PageError("the page has no command to run")
    return count


def main(pages: list[str]) -> int:
    if not pages:
        sys.exit(__doc__)
    status = 0
    for page in pages:
        with tempfile.TemporaryDirectory() as folder:
            try:
                print(f"{page}: {run_page(Path(page), Path(folder))} commands printed what the page shows", flush=True)
            except PageError as error:
                print(f"FAILED: {page}: {error}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
