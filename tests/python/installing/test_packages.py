"""The main job, from each way of getting Pirogue, with the checkout out of sight."""

import re
import shutil
import subprocess

import pytest

from harness import installed
from harness.paths import BUILD, ROOT
from harness.selection import need
from installing.user import User

MOVED = "moved here é"


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def pack(generator, folder):
    command = ["cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder]
    subprocess.run(command, check=True)
    shutil.rmtree(folder / "_CPack_Packages")
    [package] = folder.iterdir()
    return package


def check_installed_copy(user, prefix):
    user.check_command(prefix / "bin/pirogue")
    user.check_project(f"-DCMAKE_PREFIX_PATH={prefix}")

    libraries = installed.library_folder(prefix)
    user.environment["PKG_CONFIG_PATH"] = str(libraries / "pkgconfig")
    for name in "pirogue", "pirogue-static":
        user.run("sh", "-c", f"cc app/main.c -o {name} {user.run('pkg-config', '--cflags', '--libs', name)}")
    user.check_program("env", f"LD_LIBRARY_PATH={libraries.relative_to(user.folder)}", "./pirogue")
    user.check_program("./pirogue-static")

    # So it was this copy's plug-in that they used.
    (libraries / "pirogue-plugins/libpirogue-mpi.so").unlink()
    done = user.attempt("mpirun", "-n", 2, "built/shared")
    assert done.returncode and "libpirogue-mpi.so is not installed" in done.stderr


def test_the_user_cannot_see_the_checkout(user):
    assert user.run("find", ROOT, "-mindepth", 1) == ""
    assert user.attempt(BUILD / "pirogue", "--version").returncode == 127


def test_the_deb(user):
    need(shutil.which("dpkg-shlibdeps"), "Debian's dpkg-dev")
    package = pack("DEB", user.folder / "package")
    depends = user.run("dpkg-deb", "--field", package, "Depends")
    assert all(f"{name} (>= " in depends for name in ["libc6", "libjansson4", "libprotobuf-c1"])
    assert "libyaml" in depends
    assert not re.search(r"mpi|cuda|cublas|cudnn|nccl|opencl|clblast|stdc\+\+", depends)
    assert "mpi" in user.run("dpkg-deb", "--field", package, "Suggests")
    user.run("dpkg-deb", "--extract", package, "root")
    if "GLIBC_ABI_DT_RELR" in user.run("readelf", "--version-info", "root/usr/bin/pirogue"):
        assert "libc6 (>= 2.36)" in depends
    check_installed_copy(user, user.folder / "root/usr")


def test_the_tarball(user):
    package = pack("TGZ", user.folder / "package")
    user.run("tar", "xf", package)
    check_installed_copy(
        user, (user.folder / package.name.removesuffix(".tar.gz")).rename(user.folder / MOVED)
    )


def test_fetch_content(user):
    origin = installed.repository(user.folder / "origin")
    quick = [
        "-DCMAKE_BUILD_TYPE=Debug",
        "-DCMAKE_C_FLAGS_DEBUG=-O0",
        "-DPIROGUE_CUDA=OFF",
        "-DPIROGUE_OPENCL=OFF",
    ]
    elsewhere = f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY={user.folder}/libraries"  # as many projects set it
    user.check_project(f"-DURL={origin.as_uri()}", "-DPIROGUE_ONLY_MODELS=../digits", elsewhere, *quick)
    symbols = user.run("nm", "libraries/libpirogue.so")
    assert "pir_softmax_shape" in symbols and "pir_yolo_box_shape" not in symbols
    assert "pir_yolo_box_shape" in user.run("nm", "built/pirogue")


def test_no_installed_file_names_the_checkout_or_the_prefix(prefix):
    """Binaries may, in their debugging information."""
    patterns = [f"--regexp={folder}/" for folder in (ROOT, BUILD, prefix)]
    found = subprocess.run(["grep", "-rIlF", *patterns, prefix], capture_output=True, text=True)
    assert (found.returncode, found.stdout) == (1, "")
