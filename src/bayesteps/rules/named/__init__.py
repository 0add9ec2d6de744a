"""The rules that an author can name. The modules above are what they are made with."""
