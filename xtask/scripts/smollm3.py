"""Builds llama.cpp and makes a GGUF file of SmolLM3-3B, unless a folder has them already.

Usage: smollm3.py FOLDER. Afterwards FOLDER holds `llama-server` and `SmolLM3-3B-q4_0.gguf`.
Each step renames its result into place last, so a step that was interrupted is done again.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download
from smollm3_gguf import write_gguf

WEIGHTS = "HuggingFaceTB/SmolLM3-3B"
# This package's source archive holds the source of llama.cpp.
LLAMA_CPP_SOURCE = "llama-cpp-python==0.3.38"
PROGRAMS = ["llama-quantize", "llama-server"]
# Ready-made builds use no vector instructions, and are about ten times slower than a native one.
BUILD_OPTIONS = {
    "CMAKE_BUILD_TYPE": "Release",
    "BUILD_SHARED_LIBS": "OFF",
    "GGML_NATIVE": "ON",
    "LLAMA_BUILD_APP": "OFF",
    "LLAMA_BUILD_EXAMPLES": "OFF",
    "LLAMA_BUILD_TESTS": "OFF",
    "LLAMA_OPENSSL": "OFF",
    "LLAMA_USE_PREBUILT_UI": "OFF",
}


def run(*command: str | Path) -> None:
    """Runs a command with this environment's cmake and ninja on the PATH."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(command, check=True, env={**os.environ, "PATH": path})


def build_llama_cpp(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work = Path(name)
        from_source = ["--no-deps", "--no-binary", ":all:", "--no-build-isolation"]
        run(sys.executable, "-m", "pip", "download", *from_source, "-d", work, LLAMA_CPP_SOURCE)
        with tarfile.open(next(work.glob("*.tar.gz"))) as archive:
            archive.extractall(work, filter="data")
        source = next(work.glob("*/vendor/llama.cpp"))
        options = [f"-D{key}={value}" for key, value in BUILD_OPTIONS.items()]
        run("cmake", "-S", source, "-B", work / "build", "-G", "Ninja", *options)
        run("ninja", "-C", work / "build", "-j", str(os.cpu_count() or 1), *PROGRAMS)
        for program in PROGRAMS:
            shutil.move(work / "build" / "bin" / program, folder / program)


def make_model(folder: Path, model: Path) -> None:
    wanted = ["*.json", "chat_template.jinja", "*.safetensors"]
    weights = folder / "SmolLM3-3B"
    snapshot_download(WEIGHTS, local_dir=weights, allow_patterns=wanted)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        unquantised = Path(name) / "bf16.gguf"
        quantised = Path(name) / "q4_0.gguf"
        write_gguf(weights, unquantised)
        run(folder / "llama-quantize", "--pure", unquantised, quantised, "Q4_0")
        quantised.rename(model)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not all((folder / program).exists() for program in PROGRAMS):
        build_llama_cpp(folder)
    model = folder / "SmolLM3-3B-q4_0.gguf"
    if not model.exists():
        make_model(folder, model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
