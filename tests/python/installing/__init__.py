"""The packages, manual pages and completions, as a user gets them."""
