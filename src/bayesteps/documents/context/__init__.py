"""What a page has said so far, and how it is put into a later step."""
