"""One module for each family of questions: what the model is shown, and how its reply is read."""
