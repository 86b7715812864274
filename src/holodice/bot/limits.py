"""The lengths and counts that Discord allows."""

CONTENT = 2000
DESCRIPTION = 4096
TITLE = 256
BUTTON_LABEL = 80
CHOICE_TEXT = 100
MOST_CHOICES = 25
ROW = 5
MOST_ROWS = 5
MOST_INPUTS = 5
MODAL_LABEL = 45
LONGEST_ANSWER = 4000
LARGEST_UPLOAD = 8_000_000  # Bytes.
MOST_COMMANDS = 100
MOST_OPTIONS = 25  # A group may have as many subcommands.
COMMAND_NAME = 32
COMMAND_SIZE = 8000  # The names and descriptions in one command, its subcommands included.
