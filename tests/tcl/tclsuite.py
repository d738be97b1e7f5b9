#!/usr/bin/env python3
"""Score a server with Redis's own TCL test suite, in external-server mode.

    tclsuite.py SUITE 'server --port {port}' [UNIT ...] --oracle 'redis-server --port {port}' --reference FILE

SUITE holds tests/ from Redis 7.2.6. Each unit gets a fresh server, started in
an empty folder (so give an absolute path); it must listen on 127.0.0.1. A test
counts when it prints [ok] under a name that real Redis also passes. The oracle
runs a unit only the first time, and the reference file remembers the outcome.
"""
import argparse
import contextlib
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

UNITS = ["unit/type/" + u for u in
         "string incr list list-2 list-3 set zset hash stream stream-cgroups".split()]
UNITS += ["unit/" + u for u in """keyspace expire scan multi pubsub pubsubshard scripting
    functions geo hyperloglog bitops bitfield sort dump protocol auth acl other info
    introspection introspection-2 slowlog maxmemory tracking wait""".split()]

# Upstream tags all of these units external:skip. With a "+" after the name, the
# tag is lifted from the first block, which needs only one server. Not run by default.
LIFTED = ["unit/pubsubshard+", "unit/auth+", "unit/acl+", "unit/info+"]

SKIP = [
    "MULTI / EXEC with REPLICAOF",  # makes the server dial localhost:9999
    "exec with read commands and stale replica state change",  # ... and host "localhsot"
    "Fuzzing dense/sparse encoding: Redis should always detect errors",  # crash fuzzer
]

# Appended to a throwaway copy of test_helper.tcl's definitions; no test is changed.
PATCH = r"""
# The stock probe listens on every interface, and on port+10000 as well.
proc find_available_port {start count} {
    for {set p $start} {$p < $start+$count} {incr p} {
        if {![catch {close [socket -server {} -myaddr 127.0.0.1 $p]}]} {return $p}
    }
    error "no free port from $start"
}
# After a failure, carry on with a new connection (the server may be restarting).
rename test stock_test
proc test args {
    set failed $::num_failed
    uplevel 1 [list stock_test {*}$args]
    if {$::num_failed == $failed || ![llength $::servers]} return
    catch {[srv client] close}
    lset ::servers end [dict remove [lindex $::servers end] client]
    for {set i 0} {$i < 100 && [catch reconnect]} {incr i} {after 100}
}
"""
LENIENT_PATCH = r"""
# An error in set-up code, outside any test, no longer abandons the block.
rename r stock_r
proc r args {
    if {$::cur_test ne ""} {return [stock_r {*}$args]}
    if {[catch {stock_r {*}$args} reply]} {return ""}
    return $reply
}
"""


def spawn(argv, cwd, log):
    with open(log, "ab") as out:
        return subprocess.Popen(argv, cwd=cwd, stdin=subprocess.DEVNULL, stdout=out,
                                stderr=out, start_new_session=True,
                                env={**os.environ, "TERM": "dumb"})


def stop(child):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def start_server(args, command, work):
    for tries_left in reversed(range(20)):  # never test a stranger's server
        try:
            socket.create_server(("127.0.0.1", args.port)).close()
            break
        except OSError:
            if not tries_left:
                sys.exit(f"port {args.port} is in use")
            time.sleep(0.1)
    argv = shlex.split(command.replace("{port}", str(args.port)))
    server = spawn(argv, tempfile.mkdtemp(dir=work), work / "server.log")
    deadline = time.monotonic() + 10
    while server.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", args.port), 1):
            return server
        time.sleep(0.02)
    stop(server)
    raise ChildProcessError("server did not start")


def copy_suite(args, unit, work):
    shutil.copytree(args.suite / "tests", work / "tests")
    helper, mark = work / "tests/test_helper.tcl", b"\nif {$::client} {"
    patch = PATCH + (LENIENT_PATCH if args.lenient else "")
    if helper.read_bytes().count(mark) != 1:
        sys.exit("unexpected test_helper.tcl: use the suite from Redis 7.2.6")
    helper.write_bytes(helper.read_bytes().replace(mark, patch.encode() + mark))
    if unit in LIFTED:
        file = work / f"tests/{unit[:-1]}.tcl"
        file.write_bytes(file.read_bytes().replace(b"external:skip", b"lifted", 1))


def run_unit(args, command, unit, work):
    """Return the suite's output and a list of mishaps."""
    copy_suite(args, unit, work)
    argv = ["tclsh", "tests/test_helper.tcl", "--host", "127.0.0.1", "--port", str(args.port),
            "--baseport", str(args.port + 33), "--portcount", "4", "--durable",
            "--tags", "-slow -large-memory", "--single", unit.rstrip("+")]
    argv += [word for name in SKIP for word in ("--skiptest", name)]
    argv += ["--ignore-encoding", "--ignore-digest"] if args.lenient else []
    log, notes, server, suite = work / "suite.log", [], None, None
    log.touch()
    try:
        server = start_server(args, command, work)
        suite = spawn(argv, work, log)
        began = progress = time.monotonic()
        size = 0
        while suite.poll() is None:
            time.sleep(0.05)
            now = time.monotonic()
            if log.stat().st_size != size:
                size, progress = log.stat().st_size, now
            if now - began > args.timeout:
                notes.append("timeout")
                break
            crashed = server.poll() is not None
            if crashed or now - progress > args.stall:  # a restart fails only the stuck test
                notes.append("crash" if crashed else "hang")
                stop(server)
                server, progress = start_server(args, command, work), time.monotonic()
    except ChildProcessError as error:
        notes.append(str(error))
    finally:
        for child in filter(None, (suite, server)):
            stop(child)
    output = log.read_text(errors="replace")
    return output, notes + (["aborted"] if "[exception]" in output else [])


def score(args, command, unit):
    """Return the names of the tests that passed, then what run_unit does."""
    with tempfile.TemporaryDirectory(prefix="tclsuite-") as work:
        output, notes = run_unit(args, command, unit, Path(work))
    return re.findall(r"^\[ok\]: (.*) \(\d+ ms\)$", output, re.M), output, notes


def main():
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    p.add_argument("suite", type=Path, help="folder that holds tests/")
    p.add_argument("server", help="start command, with {port}")
    p.add_argument("units", nargs="*", help="default: all but " + " ".join(LIFTED))
    p.add_argument("--reference", type=Path, required=True, help="the tests that real Redis passes")
    p.add_argument("--oracle", required=True, help="start command of real Redis, with {port}")
    p.add_argument("--lenient", action="store_true", help="ignore set-up errors, encodings, digests")
    p.add_argument("--port", type=int, default=7300, help="uses PORT..PORT+36 (default 7300)")
    p.add_argument("--timeout", type=float, default=300, help="seconds per unit (default 300)")
    p.add_argument("--stall", type=float, default=30, help="silent seconds before a restart (30)")
    p.add_argument("--logs", type=Path, help="keep each unit's output and missed tests here")
    args = p.parse_intermixed_args()
    if unknown := set(args.units) - set(UNITS + LIFTED):  # others may dial out: read them first
        p.error(f"unknown units: {sorted(unknown)}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that children are stopped
    reference = json.loads(args.reference.read_text()) if args.reference.exists() else {}

    total = possible = 0
    for unit in args.units or UNITS:
        if unit not in reference:
            names, output, notes = score(args, args.oracle, unit)
            if notes:
                sys.exit(f"{output}\nreal Redis did not get through {unit}: {', '.join(notes)}")
            reference[unit] = {"tests": names}
            args.reference.write_text(json.dumps(reference, indent=1) + "\n")
        began = time.monotonic()
        names, output, notes = score(args, args.server, unit)
        seconds = time.monotonic() - began
        wanted = Counter(reference[unit]["tests"])  # some names occur more than once
        missed = list((wanted - Counter(names)).elements())
        count = len(reference[unit]["tests"])
        total, possible = total + count - len(missed), possible + count
        if args.logs:
            args.logs.mkdir(parents=True, exist_ok=True)
            (args.logs / f"{Path(unit).name}.log").write_text(
                output + "".join(f"\n[missed]: {name}" for name in missed) + "\n")
        mishaps = ", ".join(f"{note} x{n}" for note, n in Counter(notes).items())
        print(f"{unit:26}{count - len(missed):5} / {count:<5}{seconds:6.1f}s  {mishaps}", flush=True)
    print(f"{'total':26}{total:5} / {possible:<5}{100 * total / max(possible, 1):6.1f}%")
    return int(total < possible)


if __name__ == "__main__":
    sys.exit(main())
