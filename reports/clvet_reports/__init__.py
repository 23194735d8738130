"""Compares clvet's results files and turns them into reports. Nothing here talks to a device."""
