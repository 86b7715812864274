"""The live table in a browser, and the HTTP API. It draws views and offers, and knows no rule."""
