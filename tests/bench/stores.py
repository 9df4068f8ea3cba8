"""Benchmarks of whole databases, on servers of their own."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import inputs
from measure import Job, compare, growth, measure, shell


def migrating(label: str, store: str, slots: int, before: str = "true") -> Job:
    return Job(label, f"savetool migrate {store} --in-place --project ops.json", 0,
               f"{slots} migrated, 0 up to date, 0 failed.", before)


def copying(label: str, source: str, store: str, slots: int) -> Job:
    return Job(label, f"savetool convert-backend {source} {store}", 0, f"{slots} copied, 0 failed.")


def checking(label: str, store: str, slots: int) -> Job:
    return Job(label, f"savetool validate {store} --project ops.json", 0,
               f"world.region3  {slots} at v2\n")


def database(folder: Path) -> None:
    slots = 100_000
    size = inputs.write_database(folder / "seed.db", slots)
    print(f"{slots:,} slots of {size / 1e3:.1f} KB in SQLite, in place")
    fresh = "cp seed.db work.db && sync work.db"
    script = f"/usr/bin/python3 '{Path(__file__).with_name('peer_migrate.py')}' work.db"
    ours, python, careful = measure([
        migrating("savetool migrate", "sqlite:work.db", slots, fresh),
        Job("Python, with no backup or read-back", script, before=fresh),
        Job("Python, with backups and a conflict check", script + " careful", before=fresh)],
        folder, 3)
    compare(ours, python, "Python")
    compare(ours, careful, "Python with backups")


def prefs(folder: Path) -> None:
    print("Slots of 4.9 KB in a PlayerPrefs file")
    sizes = (100, 1000)
    for slots in sizes:
        inputs.write_database(folder / f"{slots}.db", slots)
        shell(f"savetool convert-backend sqlite:{slots}.db 'prefs:{slots}.xml?prefix=save.'",
              folder)
    store = "'prefs:work.xml?prefix=save.'"
    clean = "rm -rf .savetool work.xml*"

    def jobs(slots: int) -> list[Job]:
        fresh = f"{clean}; cp {slots}.xml work.xml"
        return [replace(copying(f"copying {slots:,} in", f"sqlite:{slots}.db", store, slots),
                        before=clean),
                replace(copying(f"copying {slots:,} out", store, "sqlite:out.db", slots),
                        before=f"{fresh}; rm -f out.db"),
                Job(f"comparing {slots:,}", f"savetool diff {store} sqlite:{slots}.db", 0,
                    f"{slots} the same", fresh),
                migrating(f"migrating {slots:,}", store, slots, fresh),
                Job(f"restoring {slots:,}", f"savetool restore {store}", 0, f"{slots} restored",
                    f"{fresh}; savetool migrate {store} --in-place --project ops.json"),
                Job(f"wiping {slots:,}", f"savetool wipe {store} --yes", 0,
                    f"player{slots - 1:07}\n", fresh)]

    for pair in zip(*map(jobs, sizes)):
        growth(*measure(list(pair), folder, 3))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def server(command: str, is_up: str, folder: Path) -> Iterator[None]:
    folder.mkdir()
    with subprocess.Popen(["bash", "-c", f"PATH=$PATH:/usr/sbin; exec {command} >log 2>&1"],
                          cwd=folder) as process:
        try:
            shell(f"for i in $(seq 300); do {is_up} >/dev/null 2>&1 && exit; sleep 0.1; done; "
                  "cat log >&2; false", folder)
            yield
        finally:
            process.kill()


def cluster(folder: Path) -> None:
    slots = 100_000
    inputs.write_database(folder / "some.db", slots)
    ports = [free_port() for _ in range(3)]
    with ExitStack() as stack:
        for port in ports:
            stack.enter_context(server(
                "-a redis-server \"$(command -v redis-server redis-check-rdb | head -n 1)\" "
                f"--bind 127.0.0.1 --port {port} --save '' --appendonly yes --cluster-enabled yes "
                f"--cluster-port {free_port()}", f"redis-cli -p {port} ping", folder / str(port)))
        shell("redis-cli --cluster-yes --cluster create "
              + " ".join(f"127.0.0.1:{port}" for port in ports), folder)
        while any("state:ok" not in shell(f"redis-cli -p {port} cluster info", folder)
                  for port in ports):
            time.sleep(0.1)
        store = f"redis://127.0.0.1:{ports[0]}"
        print(f"{slots:,} slots in a Redis Cluster of three nodes")
        measure([copying("copying them in", "sqlite:some.db", store, slots),
                 migrating("migrating", store, slots), checking("validating", store, slots)],
                folder, 1)


def million(folder: Path) -> None:
    """It needs about 30 GB of disk."""
    slots = 1_000_000
    size = inputs.write_database(folder / "all.db", slots)
    port = free_port()
    store = f"mysql://root@127.0.0.1:{port}/game"
    with server('mariadbd --no-defaults --user="$(id -un)" --datadir="$PWD" --tmpdir="$PWD" '
                f'--socket="$PWD/socket" --bind-address=127.0.0.1 --port={port} '
                "--skip-grant-tables --innodb-buffer-pool-size=2G --innodb-log-file-size=1G",
                "mariadb --no-defaults -S socket -e 'CREATE DATABASE game'", folder / "mariadb"):
        print(f"{slots:,} slots of {size / 1e3:.1f} KB in MariaDB")
        measure([copying("copying them in", "sqlite:all.db", store, slots),
                 migrating("migrating", store, slots), checking("validating", store, slots)],
                folder, 1)
    shell("rm -r mariadb", folder)
    print("The same in SQLite")
    measure([migrating("migrating", "sqlite:all.db", slots),
             checking("validating", "sqlite:all.db", slots)], folder, 1)
