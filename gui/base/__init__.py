"""What every view uses: background jobs, updating while visible, colours and terms."""
