"""A view of this machine that forgets all changes, for commands that need root or work in the checkout."""

import os
import subprocess
from pathlib import Path

from harness.paths import BUILD, ROOT

LAYERED = [Path("/etc"), Path("/usr"), Path("/var"), ROOT]
# usage: SCRIPT LAYERS FOLDER... -- COMMAND... Each folder gets a layer in memory that takes what is written to it.
ENTER = """
set -e
layers=$1; shift
mount -t tmpfs layers "$layers"
while [ "$1" != -- ]; do
    layer=$(mktemp -d "$layers/XXXXXX") && mkdir "$layer/upper" "$layer/work"
    mount -t overlay -o "lowerdir=$1,upperdir=$layer/upper,workdir=$layer/work" layer "$1"
    shift
done
shift; exec "$@"
"""


def prefix_for(scratch: Path) -> list[str]:
    """What to put before a command. The mounts exist only in its own namespace, and end with it."""
    (layers := scratch / "layers").mkdir(exist_ok=True)
    return ["unshare", "--mount", "sh", "-c", ENTER, "sh", str(layers), *map(str, LAYERED), "--"]


def lack(scratch: Path) -> str | None:
    """What keeps such commands from running here."""
    if os.geteuid():
        return "root"
    if not (ROOT / "build/build.ninja").exists() or (ROOT / "build").resolve() != BUILD:
        return "the build that tools/test.sh makes in build/"
    if any(scratch.is_relative_to(folder) for folder in LAYERED):
        return "a temporary folder outside /var and the checkout"
    tried = subprocess.run([*prefix_for(scratch), "true"], capture_output=True, text=True)
    return f"overlays in a mount namespace ({tried.stderr.strip()})" if tried.returncode else None
