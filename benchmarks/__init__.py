"""Measurements that take minutes and need the public data sets."""
