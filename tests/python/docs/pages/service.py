import os
import pwd
import socket
import sys

from docs import samples
from docs.page import Page
from harness import device

# The other end of the tunnel is an SSH server on a pair of sockets, so nothing is looked up and nothing listens.
SSH_CONFIG = """
Host gpu-host
    ProxyCommand {python} {home}/.ssh/connect.py
    ProxyUseFdpass yes
    StrictHostKeyChecking accept-new
    BatchMode yes
"""
CONNECT = """
import os, socket, subprocess
near, far = socket.socketpair()
subprocess.Popen(["/usr/sbin/dropbear", "-isr", os.path.expanduser("~/.ssh/host_key")], stdin=far, stdout=far)
socket.send_fds(socket.socket(fileno=1), [b"0"], [near.fileno()])
"""
# SSH takes the home folder from /etc/passwd, which the page has a layer over.
START_GPU_HOST = """
sed -i "/^{user}:/s|:{old_home}:|:$HOME:|" /etc/passwd
dropbearkey -t ed25519 -f ~/.ssh/host_key
ssh-keygen -q -t ed25519 -N '' -f ~/.ssh/id_ed25519
cp ~/.ssh/id_ed25519.pub ~/.ssh/authorized_keys
pirogue serve examples/digits --listen 127.0.0.1:0 > far.txt &
until grep -q listening far.txt; do sleep 0.1; done
"""


def address_in(file: str) -> str:
    return f"$(cut -d ' ' -f 3 {file})"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def prepare_tunnel(page: Page) -> None:
    home, user = page.scratch / "home", pwd.getpwuid(os.geteuid())
    (home / ".ssh").mkdir(0o700)
    (home / ".ssh/config").write_text(SSH_CONFIG.format(python=sys.executable, home=home))
    (home / ".ssh/connect.py").write_text(CONNECT)
    (page.folder / "gpu-host.sh").write_text(START_GPU_HOST.format(user=user.pw_name, old_home=user.pw_dir))
    page.replace("ssh -f", ". ./gpu-host.sh; ssh -f")
    page.replace("127.0.0.1:8010 gpu-host", f"{address_in('far.txt')} gpu-host")
    page.replace("9010", str(free_port()))


def prepare(page: Page) -> None:
    """The servers pick free ports, and the workers read which."""
    for port, ready in (8010, "ready.txt"), (8011, "middle.txt"), (8012, "range.txt"):
        page.replace(f"--listen 127.0.0.1:{port}", "--listen 127.0.0.1:0")
        for block in page.blocks_with(ready):
            block.text = block.text.replace(f"127.0.0.1:{port}", address_in(ready))
    prepare_tunnel(page)
    device.require()
    samples.write_training_job(page.folder)
    page.replace("--device cuda", f"--device {device.NAME}")
    page.replace("--steps 2000", "--steps 3")
