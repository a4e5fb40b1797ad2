"""A command whose output is cut into one text for each case."""

from goldsuite.systems.command import CommandSystem, SplitSettings


class TextCommand(CommandSystem):
    Settings = SplitSettings
    drops_banners = False


PLUGIN = TextCommand
