# Window mode does not end copy mode. Back in the pane, Esc must.
Key Ctrl+b [
ExpectNoCrash
Key Ctrl+b Esc
ExpectNoCrash
