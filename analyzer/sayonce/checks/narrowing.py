"""Limit a check to the paths that its rule is for, as in a nested file or under a heading that names a folder."""

import re

from sayonce.checks.bans import Ban, PathBan, TextBan
from sayonce.checks.check import Check, Uncheckable
from sayonce.model.suggestions import UNNAMED_PATHS


def narrowed(check: Check, paths: tuple[str, ...]) -> Check | Uncheckable:
    """`paths` are globs from the project's top. A file must lie in them, and a command must run in their folders."""
    if not paths:
        return check
    if UNNAMED_PATHS in paths:
        return Uncheckable("it is for a part of the project whose paths it does not name")
    files = tuple(glob if glob.startswith("**/") else f"./{glob}" for glob in paths)
    folders = tuple(re.split(r"/[^/]*[*?{]", glob)[0] for glob in files if glob.startswith("./"))
    bans: list[Ban] = []
    for ban in check.bans:
        limit = files if isinstance(ban, PathBan | TextBan) else tuple(folder for folder in folders if folder != ".")
        if limit and not ban.folder:
            bans.append(ban._replace(folder=limit))
        elif limit and all(glob.startswith("!") for glob in ban.folder) and "!." not in ban.folder:
            bans.append(ban._replace(folder=(*limit, *ban.folder)))
    orders = tuple(
        order._replace(changed=(*files, *order.changed)) if all(glob[0] == "!" for glob in order.changed) else order
        for order in check.orders
    )
    if not bans and not orders:
        return Uncheckable("it applies only while the agent works on certain files, which a command does not show")
    return Check(tuple(bans), orders, check.unless_asked)
