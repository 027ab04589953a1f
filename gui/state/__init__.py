"""What the views share: the open project, the instrument, the plate and the model in use."""
