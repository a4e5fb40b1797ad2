from goldsuite.formats.snapshots import Snapshot as Snapshot
