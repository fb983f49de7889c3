"""What sayonce knows of Gemini CLI besides its logs."""

from sayonce.agents.base import Agent
from sayonce.agents.gemini.log import FORMATS

AGENT = Agent("gemini", FORMATS)
