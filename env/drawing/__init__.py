"""What the environments render: the table as a picture or as text."""
