"""Reading what a terminal has shown: scrolling, selecting, copy mode and search. No I/O."""
