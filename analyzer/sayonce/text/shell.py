"""Find the commands that a shell script runs, as opposed to the ones that it only mentions."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from sayonce.text.launchers import launched, script_of

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

MAX_NESTING = 8
_OWN_FOLDER = frozenset({"subshell", "command_substitution", "process_substitution"})
_SEPARATORS = frozenset({"&&", "||", ";", "|", "&", "\n"})
_NESTING = re.compile(rb"[(`]")  # without one of these, a command holds no other
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_QUOTED_ESCAPE = re.compile(r'\\([$`"\\])')


class Command(NamedTuple):
    """One program with its arguments, unquoted. Variables and globs stay as they were written."""

    name: str
    arguments: tuple[str, ...] = ()
    folder: str = ""  # where `cd` has led, relative to where the script began unless absolute
    assignments: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()  # the targets of `>` and `>>`
    reads: tuple[str, ...] = ()
    stdin: str = ""  # a here-document or here-string
    launcher: "Command | None" = None  # the `sudo`, `bash -c` or `uv run` that started it

    @property
    def program(self) -> str:
        return self.name.rpartition("/")[2].removesuffix(".exe")


class _Redirects:
    def __init__(self) -> None:
        self.arguments: list[str] = []
        self.writes: list[str] = []
        self.reads: list[str] = []
        self.stdin = ""


class _Shell:
    def __init__(self, folder: str) -> None:
        self.folder = folder


@lru_cache(maxsize=1024)
def parse_commands(script: str) -> tuple[Command, ...]:
    """Every command in the script, in order, each launcher followed by what it launches.

    Reading stops at a syntax error, since past it quoted text cannot be told from commands.
    """
    return tuple(_commands(script, "", None, 0))


@cache
def _parser() -> "Parser":
    """Loads the grammar without its package, whose own imports would add a third to the time of a guard's hook."""
    from importlib.machinery import PathFinder
    from importlib.util import find_spec, module_from_spec

    from tree_sitter import Language, Parser

    package = find_spec("tree_sitter_bash")
    grammar = package and PathFinder.find_spec("tree_sitter_bash._binding", package.submodule_search_locations)
    if not grammar:
        raise ModuleNotFoundError("tree-sitter-bash is not installed")
    return Parser(Language(module_from_spec(grammar).language()))


def _commands(script: str, folder: str, launcher: Command | None, depth: int) -> Iterator[Command]:
    root = _parser().parse(script.encode(errors="replace") + b"\n").root_node
    redirected: dict[int, _Redirects] = {}
    stack = [(root, _Shell(folder))]
    while stack:
        node, shell = stack.pop()
        kind, children = node.type, node.children
        if node.is_error:
            sound = list(_before_error(children))
            stack = [(child, shell) for child in reversed(sound)]
            continue
        if kind == "function_definition" and not _is_called(node, script):
            continue
        if kind in _OWN_FOLDER:
            shell = _Shell(shell.folder)
        elif kind == "redirected_statement":
            redirects = redirected.setdefault(_last_command(node).id, _Redirects())
            for child in children:
                _add_redirect(child, redirects)
        elif kind == "command" or node.id in redirected:
            command = _command(node, redirected.pop(node.id, _Redirects()), shell.folder, launcher)
            shell.folder = _folder_after(command)
            yield from _unwrap(command, depth)
            if kind == "command" and not node.has_error and not _NESTING.search(node.text or b""):
                continue
        stack.extend((child, shell) for child in reversed(children) if child.child_count or child.is_error)


def _before_error(children: list["Node"]) -> Iterator["Node"]:
    for child in children:
        if not (child.child_count or child.type in _SEPARATORS):
            return
        yield child


def _is_called(function: "Node", script: str) -> bool:
    return script.count(_source(function.child_by_field_name("name"))) > 1


def _last_command(node: "Node") -> "Node":
    """The grammar hangs a redirect on a whole list or pipeline, but the shell gives it to the last command."""
    while node.type in ("redirected_statement", "list", "pipeline", "negated_command"):
        node = node.named_children[0 if node.type == "redirected_statement" else -1]
    return node


def _command(node: "Node", redirects: _Redirects, folder: str, launcher: Command | None) -> Command:
    name, assignments, arguments = "", [], []
    if node.type == "command":
        name = _word(node.child_by_field_name("name"))
        arguments = [_word(child) for child in node.children_by_field_name("argument")]
        assignments = [_word(child) for child in node.children if child.type == "variable_assignment"]
        for child in node.children_by_field_name("redirect"):
            _add_redirect(child, redirects)
    return Command(
        name,
        (*arguments, *redirects.arguments),
        folder,
        tuple(assignments),
        tuple(redirects.writes),
        tuple(redirects.reads),
        redirects.stdin,
        launcher,
    )


def _add_redirect(node: "Node", redirects: _Redirects) -> None:
    if node.type == "file_redirect":
        words = [_word(child) for child in node.children_by_field_name("destination")]
        operator = next((child.type for child in node.children if not child.is_named), "")
        if operator in (">", ">>", ">|", "&>", "&>>"):
            redirects.writes += words[:1]
        elif operator == "<":
            redirects.reads += words[:1]
        redirects.arguments += words[1:]
    elif node.type == "herestring_redirect":
        redirects.stdin = _word(node.children[-1])
    elif node.type == "heredoc_redirect":
        if node.parent and (node.parent.text or b"")[: node.start_byte - node.parent.start_byte].endswith(b" - "):
            redirects.arguments.append("-")  # the grammar loses this word
        redirects.arguments += [_word(child) for child in node.children_by_field_name("argument")]
        for child in node.children:
            if child.type == "heredoc_body":
                redirects.stdin = _source(child)
            _add_redirect(child, redirects)


def _source(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node is not None else ""


def _word(node: "Node | None") -> str:
    """The text of a word once the shell has taken its quotes away."""
    if node is None:
        return ""
    kind = node.type
    if kind in ("command_name", "concatenation", "variable_assignment"):
        return "".join(map(_word, node.children))
    text = _source(node)
    if kind == "word":
        return _ESCAPE.sub(r"\1", text) if "\\" in text else text
    if kind == "string":
        return _QUOTED_ESCAPE.sub(r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    if kind == "ansi_c_string":
        return text[2:-1].replace("\\n", "\n")
    return text[1:-1] if kind == "raw_string" else text


def _folder_after(command: Command) -> str:
    if command.name not in ("cd", "pushd"):
        return "" if command.name == "popd" else command.folder
    target = next((word for word in command.arguments if word not in ("--", "-L", "-P")), "~")
    return "" if target == "-" else join_path(command.folder, target)


def join_path(folder: str, path: str) -> str:
    """Where `path` leads from `folder`. A path that starts at home or at a variable starts afresh."""
    return path if path.startswith(("~", "$")) else posixpath.join(folder, path)


def _unwrap(command: Command, depth: int) -> Iterator[Command]:
    yield command
    if depth >= MAX_NESTING:
        return
    if script := script_of(command.program, command.arguments, command.stdin):
        yield from _commands(script, command.folder, command, depth + 1)
        return
    for assignments, words in launched(command.program, command.arguments):
        inner = command._replace(name=words[0], arguments=words[1:], launcher=command)
        yield from _unwrap(inner._replace(assignments=command.assignments + assignments), depth + 1)
