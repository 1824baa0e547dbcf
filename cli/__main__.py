"""`python -m rummy500.cli`, which is how torchrun starts it."""

from rummy500.cli.main import main

main()
