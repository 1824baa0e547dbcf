"""The table in a browser: the server and the requests that it answers."""
