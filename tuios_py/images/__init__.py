"""Images in a terminal: the three protocols, the pixels, and which part shows at which cells.

| Word      | Meaning                                                                    |
|-----------|----------------------------------------------------------------------------|
| Picture   | Checked pixels, named by their hash                                        |
| Image     | A picture that one terminal holds, maybe under an id that its program gave |
| Placement | One showing of an image. Rows hold its slices (see vt/slices.py)           |
| Fit       | Which part of a picture a placement shows, and how that lies on its cells  |
| Patch     | A rectangle of a placement's cells that is in view                         |
"""
