"""Mines a corpus that lives on Spark, and leaves the result in layterm's database as an ordinary job.

Spark only schedules, shuffles and retries. Every byte that it moves is made and read by the layterm binary.
Options that are not listed here go to `layterm spark job`, whose --help lists them.
"""

import argparse
import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from pyspark import RDD, StorageLevel
from pyspark.sql import SparkSession


def write_frames(stream: IO[bytes], frames: Iterable[bytes]) -> None:
    """Writes each frame after its length, and then the empty one that ends a list."""
    for frame in itertools.chain(frames, [b""]):
        stream.write(len(frame).to_bytes(8, "little"))
        stream.write(frame)
    stream.flush()


def read_frames(stream: IO[bytes]) -> Iterator[bytes]:
    def read(length: int) -> bytes:
        if len(data := stream.read(length)) < length:
            raise EOFError("layterm stopped early")
        return data

    while frame := read(int.from_bytes(read(8), "little")):
        yield frame


@contextlib.contextmanager
def started(command: list[str], **options: Any) -> Iterator[tuple[subprocess.Popen[bytes], IO[bytes], IO[bytes]]]:
    """A process with its input and output. If it stops early, the block ends, and its exit code tells."""
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
    # Closing the input can break the pipe too.
    with contextlib.suppress(BrokenPipeError, EOFError), process:
        assert process.stdin and process.stdout
        yield process, process.stdin, process.stdout
    process.wait()


def step(layterm: str, arguments: list[str], frames: Iterable[bytes]) -> Iterator[bytes]:
    """Pipes frames through one step of the binary, on the one core that a task has."""
    environment = os.environ | {"RAYON_NUM_THREADS": "1"}
    with tempfile.TemporaryFile() as errors:
        with started([layterm, "spark", *arguments], stderr=errors, env=environment) as (process, requests, answers):
            # Every step reads all of its input before it writes, so the two pipes cannot block each other.
            write_frames(requests, frames)
            yield from read_frames(answers)
        errors.seek(0)
        message = errors.read().decode()
    if process.returncode:
        raise RuntimeError(f"layterm spark {arguments[0]} ended with {process.returncode}: {message}")
    print(message, end="", file=sys.stderr)


def analyse(layterm: str, setup: bytes, lines: RDD[str]) -> RDD[bytes]:
    def shards(partition: int, lines: Iterable[str]) -> Iterator[bytes]:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as file:
            file.writelines(line + "\n" for line in lines if line.strip())
            file.flush()
            if file.tell():
                yield from step(layterm, ["analyse", file.name, "--partition", str(partition)], [setup])

    return lines.mapPartitionsWithIndex(shards).persist(StorageLevel.DISK_ONLY)


def run_round(layterm: str, shards: RDD[bytes], request: bytes, parts: int) -> list[bytes]:
    shared = shards.context.broadcast(request)

    def run(shards: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
        return enumerate(step(layterm, ["run", "--parts", str(parts)], itertools.chain([shared.value], shards)))

    def merge(like_parts: Iterable[tuple[int, bytes]]) -> Iterator[bytes]:
        return step(layterm, ["merge"], itertools.chain([shared.value], (part for _, part in like_parts)))

    totals: list[bytes] = shards.mapPartitions(run).partitionBy(parts, lambda part: part).mapPartitions(merge).collect()
    shared.destroy()
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--input", required=True, help="a file, folder or glob that Spark can read")
    parser.add_argument("--format", choices=["jsonl", "parquet"], default="jsonl")
    parser.add_argument("--layterm", default="layterm", help="the binary, at this path on every machine")
    parser.add_argument("--parts", type=int, help="how many tasks merge each round (default: Spark's parallelism)")
    options, job_options = parser.parse_known_args()

    command = [options.layterm, "spark", "job", "--name", options.input, *job_options]
    with started(command) as (job, to_job, from_job), SparkSession.builder.getOrCreate() as spark:
        requests = read_frames(from_job)
        is_parquet = options.format == "parquet"
        lines = spark.read.parquet(options.input).toJSON() if is_parquet else spark.sparkContext.textFile(options.input)
        shards = analyse(options.layterm, next(requests), lines)
        for number, request in enumerate(requests, 1):
            print(f"round {number}", file=sys.stderr, flush=True)
            parts = options.parts or spark.sparkContext.defaultParallelism
            write_frames(to_job, run_round(options.layterm, shards, request, parts))
        print(next(read_frames(from_job)).decode())
        return
    sys.exit(job.returncode or 1)  # It has said why.


if __name__ == "__main__":
    main()
