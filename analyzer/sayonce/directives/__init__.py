"""Read what an instruction asks for, compare instructions, and word them for a memory file."""
