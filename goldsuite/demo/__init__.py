"""The example systems that the demo project tests."""
