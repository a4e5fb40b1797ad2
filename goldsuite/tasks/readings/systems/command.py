"""A command whose output is cut into the cohorts of each case."""

from goldsuite.systems.command import CommandSystem, SplitSettings


class ReadingsCommand(CommandSystem):
    Settings = SplitSettings
    drops_banners = False


PLUGIN = ReadingsCommand
