# The borders vanish on a timer, which may fire while the oracles read so large a screen.
Key Ctrl+b ,
Type appearance.zen_mode
Key Right Right
ExpectNoCrash
Resize 400 200
