# A press holds the size that another client set, though nothing is painted for it.
Resize 1 24
ExpectNoCrash
Raw "\x1b_2nd: Resize 44 16\x1b\\"
ExpectNoCrash
Mouse Press Left 9 2 +Alt
Mouse Drag Left 79 22 +Alt
