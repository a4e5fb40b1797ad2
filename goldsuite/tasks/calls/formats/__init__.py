"""The files that hold expected and answered calls."""
