"""`tuios web`: the server behind the pages in `static/`."""
