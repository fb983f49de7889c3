"""The floor: parse every line of every log in a home folder with orjson, and keep nothing."""

import sys
from pathlib import Path

import orjson

if __name__ == "__main__":
    for agent in (".claude", ".codex"):
        for log in Path(sys.argv[1], agent).rglob("*.jsonl"):
            with log.open("rb", buffering=256 * 1024) as lines:
                for line in lines:
                    orjson.loads(line)
