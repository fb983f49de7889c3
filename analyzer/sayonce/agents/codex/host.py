"""What sayonce knows of Codex besides its logs."""

from sayonce.agents.base import Agent
from sayonce.agents.codex.log import FORMATS

AGENT = Agent("codex", FORMATS)
