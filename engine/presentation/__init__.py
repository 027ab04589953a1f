"""What every question uses to show its result: charts, parts of a report and methods text."""
