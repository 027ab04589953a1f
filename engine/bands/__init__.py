"""Which bands mark the difference between two classes? After Pavillon and Smith (2021)."""
