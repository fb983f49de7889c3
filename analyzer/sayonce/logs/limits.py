"""How much of a log is read, and how much of it is kept."""

MIB = 2**20

MAX_LINE_BYTES = 64 * MIB  # a longer line is skipped and counted
MAX_NESTING = 512  # a record is read to this depth at least; one too deep to parse is skipped and counted
MAX_DOCUMENT_BYTES = 256 * MIB  # a log that is one JSON value, or a damaged export

# A compressed log or an archive is refused past the size, or past the ratio once it outgrows the allowance.
MAX_UNPACKED_BYTES = 32 * 1024 * MIB
MAX_UNPACK_RATIO = 200
UNPACK_ALLOWANCE_BYTES = 64 * MIB

HEAD_BYTES = 64 * 1024  # the start of a file, from which its format is told

MAX_TYPED_CHARS = 20_000  # of a longer message, the start and the end are kept
MAX_AGENT_CHARS = 3_000  # the end is kept
MAX_CALL_CHARS = 8_000  # of a command, or of the text that an edit adds; the start is kept

OUTPUT_END_CHARS = 8_000  # of a command's output, this much of each end is looked at
MAX_ERROR_CHARS = 600  # of a failed command's output
MAX_ERROR_LINE_CHARS = 200
