"""Results under the JSON's keys, for the command and for Python. docs/command.md lists them."""
