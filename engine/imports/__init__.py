"""From files and folders to one edit: `scan` reads them, and `plan` labels them."""
