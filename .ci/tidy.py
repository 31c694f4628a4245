"""Runs clang-tidy on every source file, except those that passed before with the same inputs.

Usage: tidy.py BUILD [PATH_PREFIX...]
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "followspot-tidy"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def fingerprint(build: Path, entry: dict[str, str], version: str) -> str:
    """Covers the linter, its settings, and every file of ours that the compiler read."""
    read = [
        (build / name).resolve()
        for name in output_of("ninja", "-C", build, "-t", "deps", entry["output"]).split()
    ]
    ours = {
        path for path in read if path.is_relative_to(ROOT) and path.suffix in (".h", ".hpp", ".c", ".cpp")
    }
    digest = hashlib.sha256(version.encode())
    for path in sorted(
        ours | {(build / entry["file"]).resolve(), ROOT / ".clang-tidy", ROOT / "environment.yml"}
    ):
        if not path.relative_to(ROOT).parts[0].startswith(".env"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def passes(build: Path, entry: dict[str, str], version: str) -> bool:
    mark = PASSED / fingerprint(build, entry, version)
    if mark.exists():
        return True
    # Clang has to be shown the standard library of the environment's compiler.
    sysroot = output_of("c++", "-print-sysroot").strip() or "/"
    compiler = Path(output_of("c++", "-print-libgcc-file-name").strip()).parent
    extra = [f"--sysroot={sysroot}", f"--gcc-install-dir={compiler}", "-Wno-unknown-warning-option"]
    extra.append(f"-isystem{sys.prefix}/include")
    command = ["clang-tidy", "--quiet", "-p", ".", *(f"--extra-arg={flag}" for flag in extra), entry["file"]]
    result = subprocess.run(command, cwd=build, check=False, capture_output=True, text=True)
    if result.returncode:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    build, prefixes = Path(sys.argv[1]).resolve(), tuple(sys.argv[2:]) or ("",)
    PASSED.mkdir(parents=True, exist_ok=True)
    version = output_of("clang-tidy", "--version").splitlines()[1]
    entries = {entry["file"]: entry for entry in json.loads((build / "compile_commands.json").read_text())}
    chosen = [entry for name, entry in entries.items() if name.startswith(tuple("../" + p for p in prefixes))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: passes(build, entry, version), chosen))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
