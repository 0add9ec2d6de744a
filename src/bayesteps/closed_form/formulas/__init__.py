"""Writing a formula as a book does. Nothing here makes a step."""
