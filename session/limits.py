"""Limits on what users bring, each far above ordinary use. Those on pictures are in vision."""

TEXT_FILE_BYTES = 50_000_000
RULES_FILE_BYTES = 100_000
SIGHTING_ROWS = 200_000  # several hundred games
NAME_LENGTH = 40
UPLOAD_BYTES = 8_000_000_000  # also the most that an archive may unpack to
ARCHIVE_LOG_BYTES = 100_000_000
ARCHIVE_FILES = 50_000
BACKUP_BYTES = 1_000_000_000_000
