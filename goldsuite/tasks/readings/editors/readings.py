"""Writing outputs into a file of snapshots."""

from goldsuite.formats.snapshot_files import SnapshotEditor

PLUGIN = SnapshotEditor
