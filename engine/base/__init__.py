"""What everything uses: errors, files, limits, wording and parallel work."""
