"""Choose the files that a rule goes to, so that each of the person's agents loads it and none loses anything."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from sayonce.agents import title_of
from sayonce.agents.parts.memory import OWN_RULE_FILE
from sayonce.memory.files import generator_source, has_content, is_generated, with_imports
from sayonce.memory.loading import Loader, agent_homes, memory_places, usual_loaders
from sayonce.memory.sources import package_folders
from sayonce.memory.subjects import may_be_about_a_package, packages_named
from sayonce.memory.usage import live_worktrees, loaders_in_use
from sayonce.model.suggestions import Scope, Suggestion
from sayonce.store.sessions import SessionRow
from sayonce.system.environment import Environment
from sayonce.system.files import is_file, read_text, real_path


@dataclass(frozen=True, slots=True)
class Target:
    path: Path  # a link that dangles or leads outside keeps its name, so that the write can be refused for it
    loaders: tuple[Loader, ...] = ()  # those that it is written for
    beside: tuple[Path, ...] = ()  # what they all load along with it, and so may hold the rule in its place
    imports: tuple[Path, ...] = ()  # what it has to import as a new file, so as not to switch them off
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Destination:
    targets: tuple[Target, ...]  # never empty
    missed: tuple[str, ...] = ()  # the person's agents that will not load the rule
    refusal: str = ""  # why it cannot be written


@dataclass(frozen=True, eq=False)
class Placer:
    """Places the rules of one project. It goes by the files as they are when a kind of rule is first placed."""

    environment: Environment
    project: Path
    sessions: Sequence[SessionRow]
    configured: str = ""  # the `target` setting
    _placed: dict[object, Destination] = field(default_factory=dict)

    def place(self, suggestion: Suggestion, scope: Scope | None = None, to: Path | None = None) -> Destination:
        old = suggestion.existing
        scope = scope or (old or suggestion).scope
        own = old is not None and old.scope == scope and (scope == "user" or str(self.project) == suggestion.project)
        in_place = old.file if old and own and (not old.read_only or not suggestion.adds_a_rule) else None
        if to or (in_place and old and (old.paths or suggestion.is_upkeep)):
            return self._only(to or in_place or self.project)
        if self.configured and scope == "project" and not in_place:
            return self.for_the_project()
        package, named = self._package(suggestion) if scope == "project" and not in_place else ("", False)
        destination = self._spread(scope, package, in_place)
        # A rule that does not name its package cannot be in the top files too, where it would hold for all.
        stays = all(
            target.path.is_relative_to(one.start.top / package)
            for target in destination.targets
            for one in target.loaders
        )
        return destination if named or not package or (stays and not destination.refusal) else self._spread(scope)

    def for_the_project(self) -> Destination:
        """That of a new rule that is about no package."""
        return self._only(self.configured_file) if self.configured else self._spread("project")

    @cached_property
    def in_use(self) -> dict[Loader, int]:
        return loaders_in_use(self.environment, self.project, self.sessions)

    @property
    def configured_file(self) -> Path:
        named = self.configured
        return self.environment.home / named[2:] if named.startswith("~/") else self.project / named

    def is_within(self, scope: Scope, path: Path) -> bool:
        """Whether the path, with links followed, lies in the project or, at user scope, in an agent's own folder."""
        real, folders = real_path(path), self._own_folders[scope]
        return any(real.is_relative_to(folder) and ".git" not in real.relative_to(folder).parts for folder in folders)

    @cached_property
    def _own_folders(self) -> dict[Scope, list[Path]]:
        homes = agent_homes(self.environment).values()
        return {"project": [real_path(self.project), *live_worktrees(self.project)], "user": [*map(real_path, homes)]}

    @cached_property
    def _usual(self) -> list[Loader]:
        return usual_loaders(self.environment, self.project)

    @cached_property
    def _packages(self) -> list[str]:
        folders = package_folders([loader for loader in self._usual if loader.scope == "project"], self.project)
        return [folder.relative_to(self.project).as_posix() for folder in folders]

    @cached_property
    def _folder_of(self) -> dict[tuple[str, str], Path]:
        return {(session.source, session.name): Path(session.cwd) for session in self.sessions}

    def _package(self, suggestion: Suggestion) -> tuple[str, bool]:
        """The package that the rule names or, failing that, was only ever said in; and whether it names it."""
        if named := packages_named(suggestion.text, self._packages):
            is_one = all(max(named, key=len).startswith(package) for package in named)
            return max(named, key=len) if is_one else "", True
        folders = {self._folder_of.get((item.source, item.session), self.project) for item in suggestion.evidence}
        tops = self._own_folders["project"]
        around = [
            package
            for package in (
                self._packages if folders and self._packages and may_be_about_a_package(suggestion.text) else ()
            )
            if all(any(folder.is_relative_to(top / package) for top in tops) for folder in folders)
        ]
        return max(around, key=len, default=""), False

    def _wanted(self, scope: Scope, package: str = "") -> dict[Loader, int]:
        """Those that have to load a rule, with their weights."""
        if scope == "user":
            return {replace(loader, scope=scope): count for loader, count in self.in_use.items()}
        wanted = {}
        for loader, count in self.in_use.items():
            folder = loader.start.top / package
            if loader.start.folder.is_relative_to(folder):
                wanted[loader] = count
            elif folder.is_relative_to(loader.start.folder) and folder.is_dir():
                wanted[loader.in_folder(folder) if loader.places.descends else loader] = count
        return wanted

    def _only(self, path: Path) -> Destination:
        """The file that the person named, whoever loads it."""
        if path not in self._placed:
            real = real_path(path)
            every = [loader for scope in self._own_folders for loader in self._wanted(scope)]
            loaders = [loader for loader in every if loader.would_load(real)]
            reached = {loader.agent for loader in loaders} | self._descending_to(real)
            target = replace(self._target(path, loaders), beside=tuple(with_imports([real], self.environment.home)))
            self._placed[path] = Destination((target,), _agents(one for one in every if one.agent not in reached))
        return self._placed[path]

    def _descending_to(self, real: Path) -> set[str]:
        packages = (package for package in self._packages if real.is_relative_to(self.project / package))
        return {one.agent for package in packages for one in self._wanted("project", package) if one.would_load(real)}

    def _spread(self, scope: Scope, package: str = "", first: Path | None = None) -> Destination:
        if (key := (scope, package, first)) not in self._placed:
            self._placed[key] = self._cover(scope, package, first)
        return self._placed[key]

    def _cover(self, scope: Scope, package: str, first: Path | None) -> Destination:
        """Take the file that reaches most sessions, until all are reached."""
        waiting = self._wanted(scope, package)
        path = first or self._best(scope, package, waiting, [])
        targets: list[Target] = []
        while path:
            written = [real_path(one) for one in (*(target.path for target in targets), path)]
            reached = [loader for loader in waiting if written[-1] in loader.loaded(*written)]
            targets.append(self._target(path, reached))
            waiting = {loader: count for loader, count in waiting.items() if loader not in reached}
            path = self._best(scope, package, waiting, written) if waiting else None
        refusal = ""
        for loader in waiting or ([] if targets else self._unused(scope, package)):
            for path in (path for _, path in self._candidates(loader, package) if loader.would_load(real_path(path))):
                if source := generator_source(path, loader.start.top):
                    warning = f"{path.name} is generated from {source}; the rule is loaded once it is generated again."
                    targets += (
                        [] if any(source == one.path for one in targets) else [Target(source, warnings=(warning,))]
                    )
                else:
                    refusal = (
                        f"{title_of(loader.agent)} would not load the rule from any file but {self._obstacle(path)}"
                    )
                break
        # A file that imports another comes last, as it then needs no copy of the rule.
        targets.sort(key=lambda target: bool(target.imports))
        return Destination(tuple(targets) or (Target(self.project / "AGENTS.md"),), _agents(waiting), refusal)

    def _unused(self, scope: Scope, package: str) -> list[Loader]:
        """All agents, the usual one first, for where none that the person uses has a file at this scope."""
        loaders = (
            one.in_folder(self.project / package) if package else one for one in self._usual if one.scope == scope
        )
        return sorted(loaders, key=lambda loader: loader.places.default_for != scope)

    def _best(self, scope: Scope, package: str, waiting: dict[Loader, int], written: list[Path]) -> Path | None:
        by_use = sorted(waiting, key=lambda loader: -waiting[loader])
        has_place = bool(written) or any(any(self._candidates(loader, package)) for loader in by_use)
        ranks: dict[Path, int] = {}
        for loader in by_use if has_place else self._unused(scope, package):
            for rank, path in self._candidates(loader, package):
                ranks.setdefault(path, rank)
        last_resort = {name for places in memory_places().values() for name in places.last_resort}

        def merit(path: Path) -> tuple[int, int, bool, bool, int]:
            real = real_path(path)
            reach = sum(count for loader, count in waiting.items() if real in loader.loaded(*written, real))
            is_usual = not (path.name in last_resort or path.name.startswith(OWN_RULE_FILE) or self._hidden_by(real))
            loaders = sum(one.would_load(real) for one in self._usual if one.scope == scope) if is_file(path) else 0
            return -ranks[path], reach, is_usual, is_file(path), loaders

        merits = {path: merit(path) for path in ranks}
        useful = [path for path in ranks if merits[path][1] or not has_place]
        # The sort is stable, so among equals the most used agent's own file leads.
        useful.sort(key=lambda path: merits[path], reverse=True)
        best = next((path for path in useful if not self._obstacle(path)), None)
        return real_path(best) if best and is_file(best) and self.is_within(scope, best) else best

    def _candidates(self, loader: Loader, package: str) -> Iterator[tuple[int, Path]]:
        """The package's files come first, then those at the top, then those of the folder that it starts in."""
        start = loader.start
        for rank, folder in enumerate(dict.fromkeys((start.top / package, start.top, start.folder))):
            yield from ((rank, path) for path in loader.candidates(folder))

    def _obstacle(self, path: Path) -> str:
        if has_content(path):
            return f"{path}, which is generated" if is_generated(read_text(path)) else ""
        lost = (
            f"{path}, which would switch off {file} for {title_of(one.agent)}"
            for one, file in self._lost(path, self._kept)
        )
        return next(lost, "")

    @cached_property
    def _kept(self) -> list[Loader]:
        """The person's agents may start anywhere tomorrow, and must lose nothing there either."""
        firsts = {(loader.agent, loader.start.top): loader for loader in self.in_use}.values()
        elsewhere = [one.in_folder(one.start.top / package) for one in firsts for package in ("", *self._packages)]
        unknown = [] if self.in_use else [loader for loader in self._usual if loader.places.default_for]
        return list(dict.fromkeys((*self.in_use, *elsewhere, *self._wanted("user"), *unknown)))

    def _lost(self, path: Path, loaders: Iterable[Loader]) -> Iterator[tuple[Loader, Path]]:
        """What each would stop loading once the new or empty file is written."""
        real = real_path(path)
        for loader in loaders:
            if real in (after := loader.loaded(real)):
                yield from ((loader, file) for file in loader.loaded() if file not in after and file != real)

    def _target(self, path: Path, loaders: Collection[Loader]) -> Target:
        real = real_path(path)
        imports = self._hidden_by(real)
        warnings = [] if imports or has_content(path) else self._displaced(real)
        beside = [{*loader.loaded(real), *(file for file in imports if _imports(loader, file))} for loader in loaders]
        scope: Scope = next((loader.scope for loader in loaders), "project")
        shared = sorted(file for file in set.intersection(*beside or [set()]) if self.is_within(scope, file))
        return Target(path, tuple(loaders), tuple(shared), tuple(imports), tuple(warnings))

    def _hidden_by(self, real: Path) -> list[Path]:
        """The shared files that a new one would hide from whoever else works here, and that it can import."""
        if has_content(real):
            return []
        levels = (files for loader in (*self.in_use, *self._usual) for files in loader.levels.values())
        hiding = (files for files in levels if files.fallback and real in map(real_path, files.main))
        shared = (file for files in hiding for file in files.fallback if has_content(file))
        return [file for file in dict.fromkeys(shared) if real_path(file) != real]

    def _displaced(self, real: Path) -> list[str]:
        """Only a file that the person names can switch another off."""
        readers = {loader.agent for loader in self._usual if loader.would_load(real)}
        concerned = [*self._kept, *self._usual * (len(readers) == 1)]
        lost = {title_of(loader.agent): file for loader, file in self._lost(real, concerned)}
        return [f"Once {real.name} exists, {title} no longer loads {file}." for title, file in lost.items()]


def _imports(loader: Loader, file: Path) -> bool:
    return all(file.is_relative_to(files.imports_within or file) for files in loader.levels.values())


def _agents(loaders: Iterable[Loader]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(loader.agent for loader in loaders))
