from docs.page import Page


def prepare(page: Page) -> None:
    """Paddle's source is its YAML alone. The C is compiled against what the generator makes of the page's YAML."""
    tables = page.folder / "Paddle/paddle/phi/ops/yaml"
    tables.parent.mkdir(parents=True)
    tables.symlink_to(page.shared / "paddle-yaml")
    (page.scratch / "ops.yaml").write_text(
        next(block.text for block in page.blocks if block.language == "yaml")
    )
    done = page.run(
        "pirogue-gen",
        "--library",
        "mine",
        "--loadable",
        "-o",
        page.scratch,
        "--ops",
        page.scratch / "ops.yaml",
    )
    assert done.returncode == 0, done.stderr
    page.c_flags += [f"-I{page.scratch}"]
    # Unoptimised and without plug-ins, the whole of Pirogue builds quickly.
    quick = "-DCMAKE_C_FLAGS_RELEASE=-O0 -DPIROGUE_CUDA=OFF -DPIROGUE_OPENCL=OFF -DPIROGUE_MPI=OFF"
    page.replace("-B small", f"-B small {quick}")
    page.replace(
        "--build small", "--build small -j $(nproc) && small/examples/classify examples/digits{,/sample.npy}"
    )
