"""Measure sayonce on made-up histories, against parsing every line and against claude-doctor."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from measure import Cost, measure, typical

BENCH = Path(__file__).resolve().parent
SAYONCE = Path(sys.executable).with_name("sayonce")
PEER = "claude-doctor@0.0.3"
MEGABYTES_A_PROJECT = 25
RULES = (300, 3000)
SHORT_RUNS = 11  # for what takes a second or less, and so varies most


class Bench:
    def __init__(self, scratch: Path, runs: int, seed: int) -> None:
        self._scratch, self._runs, self._seed = scratch, runs, seed
        self.targets: list[str] = []

    def start_up(self) -> None:
        print("\nStart-up")
        commands = {"bare Python": [sys.executable, "-c", "pass"], "sayonce --help": [str(SAYONCE), "--help"]}
        work = {name: partial(measure, command, self._scratch) for name, command in commands.items()}
        bare, helping = _in_turns(work, SHORT_RUNS)
        self._judge("--help, ms over a bare start (wall)", 1000 * (helping.wall - bare.wall), 60)

    def scan(self, megabytes: float, *, with_peer: bool) -> None:
        peer = self._install_peer() if with_peer else None
        with self._history(megabytes, _many_projects(megabytes)) as home:
            work = {
                "floor": partial(measure, [sys.executable, BENCH / "floor.py", home], home),
                "reading and storing alone": partial(_store_only, home),
                "first scan": partial(_first_scan, home),
                "nothing new, every project": partial(_analyze_all, home),
                "nothing new, one project": partial(_analyze_project, home),
            }
            if peer:
                work[PEER] = partial(measure, ["node", peer, "--json"], home)
            floor, stored, first, again, *_ = _in_turns(work, self._runs)
        self._judge("first scan / floor (CPU)", first.cpu / floor.cpu, 15)
        self._judge("reading and storing / floor (CPU)", stored.cpu / floor.cpu, 5)
        self._judge("first scan, peak MB a process", first.megabytes, 300)
        self._judge("nothing new / floor (CPU)", again.cpu / floor.cpu, 1)

    def long_history(self, turns: int) -> None:
        with self._history(0, 1, f"--brief-turns={turns}") as home:
            _first_scan(home)
            [again] = _in_turns({f"nothing new, {turns:,} turns": partial(_analyze_project, home)}, self._runs)
        self._judge(f"nothing new on {turns:,} turns (CPU s)", again.cpu, 2)

    def written_rules(self) -> None:
        with self._history(MEGABYTES_A_PROJECT, 1) as home:
            _first_scan(home)
            few, many = _in_turns({f"rules, {count:,} written": partial(_rules, home, count) for count in RULES}, 1)
        self._judge("rules, ten times as many (CPU)", many.cpu / few.cpu, 10)

    def growth(self, small: float, large: float, layout: str, projects: Callable[[float], int]) -> None:
        with self._history(small, projects(small)) as little, self._history(large, projects(large)) as big:
            homes = {f"{small:g} MB": little, f"{large:g} MB": big}
            firsts = _in_turns({f"first scan, {size}": partial(_first_scan, home) for size, home in homes.items()}, 1)
            added = {
                f"one new session, {size}": partial(_new_session, home, iter(range(SHORT_RUNS)))
                for size, home in homes.items()
            }
            news = _in_turns(added, SHORT_RUNS)
            _in_turns(
                {f"nothing new, {size}": partial(_analyze_project, home) for size, home in homes.items()}, self._runs
            )
        self._judge(f"{layout}: one new session, large / small (CPU)", news[1].cpu / news[0].cpu, 1.5)
        self._judge(f"{layout}: first scan, large / small (CPU)", firsts[1].cpu / firsts[0].cpu, 1.2 * large / small)
        self._judge(f"{layout}: peak MB a process", max(cost.megabytes for cost in (*firsts, *news)), 300)

    @contextmanager
    def _history(self, megabytes: float, projects: int, *more: str) -> Iterator[Path]:
        # Built by another process: a child's peak memory starts from that of its parent.
        with tempfile.TemporaryDirectory(dir=self._scratch) as home:
            options = (f"--megabytes={megabytes}", f"--projects={projects}", f"--seed={self._seed}")
            print(flush=True)
            subprocess.run([sys.executable, BENCH / "history.py", home, *options, *more], check=True)
            yield Path(home)

    def _install_peer(self) -> Path:
        if not shutil.which("npm"):
            sys.exit(f"npm is needed to install {PEER}; --no-peer leaves it out")
        folder = self._scratch / "peer"
        install = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund", f"--prefix={folder}"]
        subprocess.run([*install, f"--cache={folder / 'cache'}", PEER], check=True)
        return folder / "node_modules" / "claude-doctor" / "dist" / "cli.mjs"

    def _judge(self, what: str, value: float, most: float) -> None:
        self.targets.append(f"{what:<54}{value:>8.2f}{most:>9g}  {'met' if value <= most else 'MISSED'}")


def _many_projects(megabytes: float) -> int:
    return max(round(megabytes / MEGABYTES_A_PROJECT), 1)


def _store_only(home: Path) -> Cost:
    shutil.rmtree(home / "state", ignore_errors=True)
    return measure([sys.executable, BENCH / "store.py"], home)


def _rules(home: Path, count: int) -> Cost:
    subprocess.run([sys.executable, BENCH / "history.py", home, f"--write-rules={count}"], check=True)
    return measure([SAYONCE, "rules", "--json"], home, home / "code" / "project0")


def _first_scan(home: Path) -> Cost:
    shutil.rmtree(home / "state", ignore_errors=True)
    return _analyze_all(home)


def _analyze_all(home: Path) -> Cost:
    return measure([SAYONCE, "analyze", "--all", "--json"], home)


def _analyze_project(home: Path) -> Cost:
    return measure([SAYONCE, "analyze", "--json"], home, home / "code" / "project0")


def _new_session(home: Path, numbers: Iterator[int]) -> Cost:
    subprocess.run([sys.executable, BENCH / "history.py", home, f"--add-session={next(numbers)}"], check=True)
    return _analyze_project(home)


def _in_turns(work: Mapping[str, Callable[[], Cost]], runs: int) -> list[Cost]:
    """Take the measurements in turns, so that a busy spell slows all alike, and print them."""
    rounds = [[run() for run in work.values()] for _ in range(runs)]
    costs = [typical(column) for column in zip(*rounds, strict=True)]
    for name, cost in zip(work, costs, strict=True):
        print(f"  {name:<34}{cost}", flush=True)
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--size", type=float, default=250, metavar="MB", help="the history for the comparisons")
    parser.add_argument("--small", type=float, default=200, metavar="MB", help="the history that growth starts from")
    parser.add_argument("--large", type=float, default=2000, metavar="MB", help="the one it ends at; 0 leaves it out")
    parser.add_argument("--turns", type=int, default=42_000, help="typed in the long history; 0 leaves it out")
    parser.add_argument("--runs", type=int, default=3, help="how many runs a median is taken over")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the histories")
    parser.add_argument("--no-peer", action="store_true", help="leave out claude-doctor, which needs npm")
    options = parser.parse_args()
    print(f"  {'':<34}{'CPU s':>8} {'wall s':>8} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), options.runs, options.seed)
        bench.start_up()
        bench.scan(options.size, with_peer=not options.no_peer)
        bench.written_rules()
        if options.turns:
            bench.long_history(options.turns)
        if options.large:
            bench.growth(options.small, options.large, "many projects", _many_projects)
            bench.growth(options.small, options.large, "one project", lambda _: 1)
    print(f"\n{'Target':<54}{'measured':>8}{'at most':>9}", *bench.targets, sep="\n")


if __name__ == "__main__":
    main()
