"""A frontend whose host is a page in a browser. `tuios web` starts one for each tab."""
