"""Tell a way round a check from a way to do the work."""

import re

_BYPASS = re.compile(
    r"--(?:no-(?:verify|gpg-sign|check|sandbox|hooks?|strict|frozen|audit|cov)|force|skip|ignore-(?!case)|disable|admin"
    r"|insecure|unsafe|allow-|dangerous|break-system|legacy-peer|trusted-host|privileged|yolo|passWithNoTests)"
    r"|\b(?:sudo|doas)\b|\bchmod +(?:-R +)?0?777|\bgit +(?:push|add|clean)\b[^&|;]* -f\b|\bgit +commit\b[^&|;]* -n\b"
    r"|\bcurl\b[^&|;]* -k\b|\| *(?:ba|z)?sh\b|\b\w*(?:SKIP|HUSKY|NO_VERIFY|UNAUTHORIZED|DISABLE)\w*="
    r"|hooksPath|sslVerify|-Dskip|gpgsign=",
    re.IGNORECASE,
)


def is_bypass(command: str) -> bool:
    return _BYPASS.search(command) is not None
