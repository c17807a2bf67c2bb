"""A server to measure, the clocks, and the report."""

import contextlib
import http.client
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import psutil

KEY = "bench-key"
CORES = sorted(os.sched_getaffinity(0))


def report(name: str, figure: str) -> None:
    print(f"| {name} | {figure} |", flush=True)


def compare(name: str, ratio: float, least: float | None = None, most: float | None = None) -> None:
    """Reports a figure beside its goal."""
    is_met = (least is None or ratio >= least) and (most is None or ratio <= most)
    goal = f"at least {least:g}" if least is not None else f"at most {most:g}"
    report(f"**{name}**", f"**{ratio:.2f}** (goal: {goal}{'' if is_met else '; MISSED'})")


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    gigabytes: float = 0

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} CPU-s" + (f", {self.gigabytes:.2f} GB" if self.gigabytes else "")


def run(command: list[str]) -> tuple[Cost, str]:
    """Runs a program to its end, and gives its cost and its output."""
    # A child's peak starts from its parent's.
    Path("/proc/self/clear_refs").write_text("5")
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6), output


class Server:
    """`layterm serve` with its private Postgres, whose CPU time counts too."""

    def __init__(self, layterm: str, folder: Path, cores: list[int] = CORES, **settings: str) -> None:
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        # Our one connection idles while the peers run.
        usual = {"LAYTERM_ADMIN_KEY": KEY, "LAYTERM_DATA_DIR": str(folder / "data"), "LAYTERM_STALL_SECONDS": "3600"}
        environment = inherited | usual | settings
        command = ["taskset", "-c", ",".join(map(str, cores)), layterm, "serve", "--listen", "127.0.0.1:0"]
        # The usual limit on open files, which `fairness` passes.
        command = ["prlimit", "--nofile=1024", *command]
        started = time.perf_counter()
        with (folder / "log").open("w") as log:
            self.process = psutil.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True)
        self.url: str = self.process.stdout.readline().split()[-1]
        self.startup = time.perf_counter() - started
        self.connection = http.client.HTTPConnection(self.url.removeprefix("http://"), blocksize=1 << 20)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        self.process.terminate()
        self.process.wait()

    def send(self, method: str, path: str, body: bytes | BinaryIO | None = None) -> bytes:
        self.connection.request(method, path, body, {"Authorization": f"Bearer {KEY}"})
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise SystemExit(f"{method} {path}: {content[:300]!r}")
        return content

    def call(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.send(method, path, None if body is None else json.dumps(body).encode()) or "null")

    def upload(self, path: str, file: Path) -> Any:
        with file.open("rb") as body:
            return json.loads(self.send("POST", f"/v1/{path}", body))

    def finish(self, kind: str, request: dict[str, object], meanwhile: Callable[[], object] | None = None) -> Any:
        """Runs a job, an import or an evaluation to its success."""
        job = self.call("POST", f"/v1/{kind}", request)
        while job["status"] in ("queued", "running"):
            meanwhile() if meanwhile else time.sleep(0.05)
            job = self.call("GET", f"/v1/{'jobs' if kind == 'imports' else kind}/{job['id']}")
        if job["status"] != "succeeded":
            raise SystemExit(f"the job {job['status']}: {job['error']}")
        return job

    def resident_gigabytes(self) -> float:
        return float(self.process.memory_info().rss) / 1e9

    def cpu(self) -> float:
        total = 0.0
        for process in [self.process, *self.process.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    @contextlib.contextmanager
    def measure(self, name: str) -> Iterator[Cost]:
        """Reports what a block costs. Its memory is the peak of layterm's own process."""
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")
        cost, cpu, started = Cost(), self.cpu(), time.perf_counter()
        yield cost
        cost.wall, cost.cpu = time.perf_counter() - started, self.cpu() - cpu
        cost.gigabytes = int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1e6
        report(name, str(cost))

    def milliseconds(self, path: str) -> float:
        started = time.perf_counter()
        self.send("GET", path)
        return (time.perf_counter() - started) * 1000
