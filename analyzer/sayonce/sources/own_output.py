"""Keep this tool's own words, and the memory that it wrote, from being learned again."""

import re

OWN_MARKER = "<sayonce-"

_MEMORY_BLOCK = re.compile(r"<!-- sayonce:begin -->.*?(?:<!-- sayonce:end -->|\Z)", re.DOTALL)


def without_own_output(text: str) -> str:
    if "sayonce" not in text:
        return text
    if OWN_MARKER in text:
        return ""
    return _MEMORY_BLOCK.sub("", text)
