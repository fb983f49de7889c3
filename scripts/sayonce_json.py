"""JSON for the hook. The `json` package imports `re`, which alone costs a third of a hook's time."""

try:
    from _json import encode_basestring_ascii, make_scanner
except ImportError:  # not CPython
    from json.encoder import encode_basestring_ascii
    from json.scanner import make_scanner


class _Options:
    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_int = parse_constant = str  # the hook reads no numbers

    def __getattr__(self, name: str) -> object:
        """Whatever else the scanner of another Python asks for."""
        from json import JSONDecoder

        return getattr(JSONDecoder(), name)


def parse_object(data: bytes) -> "dict[str, object] | None":
    """None unless `data` starts with a whole JSON object."""
    try:
        value, _ = make_scanner(_Options())(data.decode(errors="replace").lstrip("\ufeff \t\r\n"), 0)  # type: ignore[arg-type]
    except (ValueError, StopIteration, SystemError):  # the last is how it fails while `json` is not loaded
        return None
    return value if isinstance(value, dict) else None


def object_line(**fields: "str | dict[str, str]") -> str:
    members = (
        f'"{name}": {encode_basestring_ascii(value) if isinstance(value, str) else object_line(**value).strip()}'
        for name, value in fields.items()
    )
    return "{" + ", ".join(members) + "}\n"
