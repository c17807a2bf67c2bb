"""The Spark driver, on a standalone cluster of two workers on loopback, against the same job on one machine.

LAYTERM_SPARK_CORPUS and LAYTERM_SPARK_VOCABULARY name other files than the sample's.
"""

import contextlib
import json
import os
import runpy
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil
import pyspark
import pytest

ROOT = Path(__file__).parents[2]
LAYTERM = str(Path(os.environ.get("LAYTERM_BIN", ROOT / "target/debug/layterm")).absolute())
CORPUS = Path(os.environ.get("LAYTERM_SPARK_CORPUS", ROOT / "assets/sample/posts.jsonl"))
VOCABULARY = Path(os.environ.get("LAYTERM_SPARK_VOCABULARY", ROOT / "assets/sample/vocabulary.tsv"))
SPARK = Path(pyspark.__file__).parent
METHODS = ["default", "simiterm"]
TRENDS = "trends?since=2025-10-01"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    environment |= {"LAYTERM_DATA_DIR": str(folder / "data"), "LAYTERM_ENCODER": "none", "LAYTERM_ADMIN_KEY": "key"}
    environment |= {"SPARK_HOME": str(SPARK), "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    with contextlib.ExitStack() as running:

        def start(*command, stdout=subprocess.DEVNULL):
            process = psutil.Popen(
                command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL, text=True, cwd=folder
            )
            running.callback(process.wait)
            running.callback(process.terminate)
            return process

        def daemon(role, *arguments):
            name = f"org.apache.spark.deploy.{role.lower()}.{role}"
            return start(SPARK / "bin/spark-class", name, "--host", "127.0.0.1", "--webui-port", "0", *arguments)

        port = free_port()
        master = f"spark://127.0.0.1:{port}"
        daemon("Master", "--port", port)
        workers = [daemon("Worker", "--cores", "1", "--work-dir", str(folder / name), master) for name in "ab"]
        url = start(LAYTERM, "serve", "--listen", "127.0.0.1:0", stdout=subprocess.PIPE).stdout.readline().split()[-1]
        yield Site(url, master, workers, environment, folder)


class Site:
    def __init__(self, url, master, workers, environment, folder):
        self.url, self.master, self.workers, self.environment, self.folder = url, master, workers, environment, folder
        self.call("vocabularies?name=v", VOCABULARY.read_bytes())
        request = {"corpora": [self.call("corpora", CORPUS.read_bytes())["id"]], "vocabulary": "v", "methods": METHODS}
        job = self.call("jobs", json.dumps(request).encode())["id"]
        while self.call(f"jobs/{job}")["status"] in ("queued", "running"):
            time.sleep(0.1)
        self.expected = self.suggestions(job)
        self.expected_reports = self.reports(job)

    def call(self, path, body=None):
        return json.load(
            urllib.request.urlopen(
                urllib.request.Request(f"{self.url}/v1/{path}", body, {"Authorization": "Bearer key"})
            )
        )

    def suggestions(self, job):
        items = []
        for method in METHODS:
            page = {"next_cursor": "0"}
            while page["next_cursor"]:
                page = self.call(f"jobs/{job}/suggestions?limit=200&method={method}&cursor={page['next_cursor']}")
                items += page["items"]
        return items

    def reports(self, job):
        return [self.call(f"jobs/{job}/{path}") for path in [TRENDS, "conflicts", "groups", "coverage"]]

    def submit(self, script, *arguments):
        settings = ["spark.driver.host=127.0.0.1", "spark.ui.enabled=false", "spark.log.level=ERROR"]
        command = [SPARK / "bin/spark-submit", "--master", self.master, *(f"--conf={setting}" for setting in settings)]
        # spark-submit gives a script's two outputs as one.
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        return subprocess.Popen([*command, script, *arguments], env=self.environment, cwd=self.folder, **pipes)

    def mine(self, *arguments):
        options = ["--layterm", LAYTERM, "--vocabulary", "v", "--method", ",".join(METHODS)]
        return self.submit(ROOT / "spark/layterm_spark.py", *options, *arguments)


def test_the_suggestions_equal_one_machines_though_an_executor_is_killed(site):
    driver, lines, killed = site.mine("--input", str(CORPUS), "--parts", "3"), [], []
    for line in driver.stdout:
        lines.append(line.strip())
        if lines[-1] == "round 4":
            killed = next(children for worker in site.workers if (children := worker.children()))
            killed[0].kill()
    assert driver.wait() == 0 and killed, lines
    suggestions = site.suggestions(lines[-1])
    assert len(suggestions) > 100 and suggestions == site.expected
    assert site.reports(lines[-1]) == site.expected_reports and site.expected_reports[0]["items"]
    examples = site.call(f"jobs/{lines[-1]}/suggestions/{suggestions[0]['id']}")["examples"]
    spellings = [suggestions[0]["term"], *suggestions[0]["variants"]]
    assert len(examples) >= 3 and all(
        example["text"][example["start"] : example["end"]] in spellings for example in examples
    )


def test_parquet_gives_the_same_though_a_partition_has_no_text(site):
    script = site.folder / "convert.py"
    script.write_text(
        "from pyspark.sql import SparkSession\n"
        "from pyspark.sql.functions import lit\n"
        f"posts = SparkSession.builder.getOrCreate().read.json({str(CORPUS)!r}).coalesce(1)\n"
        f"posts.write.parquet('{site.folder}/parquet')\n"
        f"posts.limit(1).withColumn('text', lit('')).write.mode('append').parquet('{site.folder}/parquet')"
    )
    assert site.submit(script).wait() == 0
    output, _ = site.mine("--input", str(site.folder / "parquet"), "--format", "parquet").communicate()
    assert site.suggestions(output.split()[-1]) == site.expected


def test_a_step_that_exits_before_it_has_read_everything_gives_its_message():
    step = runpy.run_path(str(ROOT / "spark/layterm_spark.py"))["step"]
    with pytest.raises(RuntimeError, match="merge ended with 1: error: "):
        list(step(LAYTERM, ["merge"], [b"\xff" * 100] * 100_000))
