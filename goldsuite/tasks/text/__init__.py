"""Snapshots of whatever a tool prints."""
