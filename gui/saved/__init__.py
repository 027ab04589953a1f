"""The Predict step, and a saved model's predictions."""
