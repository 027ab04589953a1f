"""The Model step, and a saved model's predictions."""
