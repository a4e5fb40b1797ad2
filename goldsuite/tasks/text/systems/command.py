"""A command whose output is cut into one text for each case."""

from goldsuite.systems.command import CommandSettings, CommandSystem
from goldsuite.systems.process.splitting import Split


class TextCommandSettings(CommandSettings):
    split: Split = "line"


class TextCommand(CommandSystem):
    Settings = TextCommandSettings


PLUGIN = TextCommand
