"""Training, testing and printing the papers' tables."""
