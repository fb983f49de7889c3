"""What sayonce knows of Claude Code besides its logs."""

from sayonce.agents.base import Agent
from sayonce.agents.claude.log import FORMATS

AGENT = Agent("claude", FORMATS)
