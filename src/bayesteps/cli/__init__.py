"""The `bayesteps` command."""

from bayesteps.cli.commands import main
