"""Users' files: tables, rankings, archives and other people's vectors."""
