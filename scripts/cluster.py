# /// script
# requires-python = ">=3.11.4"
# dependencies = ["distributed==2026.11.0", "tqdm==4.70.2"]
# ///
"""Run an experiment as shards on Dask, and merge them into the files of one unbroken run.

    uv run scripts/cluster.py experiments/diagonals.toml --out runs/diagonals

The workers need no shared file system: the binary and the experiment are sent to them, and the
shards come back through Dask. Flags after `--` go to `millstat run`.
"""

import argparse
import hashlib
import io
import os
import re
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
from tqdm import tqdm

RETRIES = 3
BAD_INPUT = 2


@dataclass(frozen=True)
class SentFile:
    content: bytes
    is_executable: bool

    @classmethod
    def read(cls, path: Path) -> "SentFile":
        return cls(path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR))


@dataclass(frozen=True)
class Job:
    """Everything that a worker needs."""

    # The program itself, or the commands to look for in turn.
    binary: bytes | list[str]
    experiment: str
    files: dict[str, SentFile]
    flags: list[str]


def is_launcher(program: str) -> bool:
    """What pip installs only starts the package, with its own Python. On Windows it is an .exe."""
    content = Path(program).read_bytes()
    return content.startswith(b"#!") or b"millstat.__main__" in content[-1000:]


def find_installed(commands: list[str]) -> str | None:
    """A worker's own environment may have millstat without being on its PATH."""
    path = os.pathsep.join([*os.get_exec_path(), os.path.dirname(sys.executable)])
    found = (shutil.which(command, path=path) for command in commands)
    return next((os.path.abspath(program) for program in found if program), None)


def run_shard(job: Job, shard: str) -> bytes | str:
    """Play one shard in a scratch folder. Give it as an archive, or why the input is wrong."""
    with tempfile.TemporaryDirectory() as scratch:
        program, inputs, out = (Path(scratch, name) for name in ("millstat", "in", "out"))
        for name, file in job.files.items():
            (inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (inputs / name).write_bytes(file.content)
            (inputs / name).chmod(0o755 if file.is_executable else 0o644)
        if isinstance(job.binary, bytes):
            program.write_bytes(job.binary)
            program.chmod(0o755)
            command = [str(program)]
        elif installed := find_installed(job.binary):
            command = [installed]
        else:
            return "a worker has no millstat on its PATH: install it there"
        command += ["run", f"./{job.experiment}", "--shard", shard, "--out", str(out), *job.flags]
        # Engines in Python run in the worker's own environment, unless millstat has one.
        env = dict(os.environ)
        if not is_launcher(command[0]):
            env.setdefault("MILLSTAT_PYTHON", sys.executable)
        ran = subprocess.run(command, cwd=inputs, env=env, capture_output=True, text=True)
        if ran.returncode == BAD_INPUT:
            return ran.stderr
        if ran.returncode != 0:
            raise RuntimeError(f"shard {shard}: {ran.stderr or f'exit status {ran.returncode}'}")
        # The journal holds the games too, so these are all that `merge` reads.
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
            for name in ("manifest.json", "journal.bin", "experiment"):
                if (out / name).exists():
                    tar.add(out / name, name)
        return archive.getvalue()


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


def input_files(experiment: Path, extra: list[Path]) -> dict[str, SentFile]:
    """The experiment and the files that it needs, by their paths from its folder."""
    content, folder = experiment.read_bytes(), experiment.parent.resolve()
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    texts = list(strings(tomllib.loads(content.decode(encoding))))
    # An engine's settings may name files too, as in `./mine.py:net=net.bin`.
    names = {*texts, *(part.strip() for text in texts for part in re.split("[:,=]", text))}
    # A program's files may lie in its `dir`.
    inside = [name for name in names if name and os.path.isdir(folder / name)]
    names |= {os.path.join(place, name) for place in inside for name in names}
    # An absolute path is for what every worker has.
    named = sorted(folder / name for name in names if not os.path.isabs(name))
    paths = [Path(os.path.normpath(path)) for path in named if os.path.isfile(path)]
    paths += [path.resolve() for path in extra]
    for path in paths:
        if not path.is_relative_to(folder):
            raise ValueError(f"{path} must lie in or below the experiment's folder")
    others = {str(path.relative_to(folder)): SentFile.read(path) for path in paths}
    return {experiment.name: SentFile.read(experiment)} | others


def collect(client: Client, job: Job, wanted: dict[str, Path]) -> None:
    """Play the wanted shards, and unpack each into its folder as it arrives."""
    sent = client.submit(lambda: job, pure=False)
    futures: dict[Future[bytes | str], Path] = {
        client.submit(run_shard, sent, shard, retries=RETRIES, pure=False): folder
        for shard, folder in wanted.items()
    }
    failures: list[str] = []
    finished = as_completed(list(futures))  # type: ignore[no-untyped-call]
    for future in tqdm(finished, total=len(futures), unit="shard"):
        folder = futures.pop(future)
        try:
            archive = future.result()
        except KilledWorker:
            failures.append(f"shard {folder.name}: its workers died, perhaps for lack of memory")
            continue
        except RuntimeError as error:
            failures.append(str(error).strip())
            continue
        if isinstance(archive, str):
            raise ValueError(archive.removeprefix("error: ").strip())
        partial = folder.with_suffix(".partial")
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(partial, filter="data")
        partial.rename(folder)
    if failures:
        raise RuntimeError(
            f"{len(failures)} shards failed, and the others are kept, so the same command plays "
            f"only those again. The first was {failures[0]}"
        )


def connect(options: argparse.Namespace) -> Client:
    if options.scheduler:
        return Client(options.scheduler)  # type: ignore[no-untyped-call]
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=options.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    return Client(cluster)  # type: ignore[no-untyped-call]


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("experiment", type=Path)
    add("--out", type=Path, required=True, help="the folder for the merged run")
    add("--shards", type=int, default=32, help="several for each worker (default: 32)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a local cluster)")
    add("--workers", type=int, default=CPU_COUNT, help="local ones (default: the usable cores)")
    add("--millstat", default="millstat", metavar="PATH", help="the binary (default: on PATH)")
    add("--installed", action="store_true", help="workers use the millstat on their own PATH")
    add("--file", type=Path, action="append", default=[], help="a file that it does not name")
    add("--force", action="store_true", help="replace a different run in the folder")
    options = parser.parse_args(arguments)
    if options.shards < 1 or options.workers < 1:
        parser.error("--shards and --workers must be at least 1")
    return options


def main(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, flags = parse(arguments[:split]), arguments[split + 1 :]
    program = shutil.which(options.millstat)
    if program is None:
        raise ValueError(f"{options.millstat} was not found: install it, or give --millstat PATH")
    # Dask gives each task one core.
    one_thread = [] if any(flag.startswith("--threads") for flag in flags) else ["--threads", "1"]
    files = input_files(options.experiment, options.file)
    sent: bytes | list[str]
    if options.installed:
        sent = ["millstat"]
    elif is_launcher(program):
        # It is of no use without its package, so a worker on another machine needs its own.
        sent = [os.path.abspath(program), "millstat"]
    else:
        sent = Path(program).read_bytes()
    job = Job(sent, options.experiment.name, files, flags + one_thread)

    # Shards that have arrived stay until the merge, so running this again goes on from them.
    name = hashlib.sha256(repr((files, flags, options.shards)).encode()).hexdigest()[:12]
    arrived = options.out / f".shards-{name}"
    arrived.mkdir(parents=True, exist_ok=True)
    shards = {f"{i}/{options.shards}": arrived / str(i) for i in range(1, options.shards + 1)}
    with connect(options) as client:
        collect(client, job, {shard: path for shard, path in shards.items() if not path.exists()})

    merge = [program, "merge", *map(str, shards.values()), "--out", str(options.out)]
    merge += ["--force"] if options.force else []
    if "--games-format" in flags[:-1]:
        merge += flags[flags.index("--games-format") :][:2]
    status = subprocess.run(merge, check=False).returncode
    if status == 0:
        shutil.rmtree(arrived)
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (OSError, ValueError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT if isinstance(error, ValueError | FileNotFoundError) else 1)
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from the finished shards.", file=sys.stderr)
        sys.exit(130)
