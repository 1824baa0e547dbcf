"""What any program needs: files, checked settings and threads. Nothing here knows the game."""
