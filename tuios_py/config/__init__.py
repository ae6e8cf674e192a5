"""Options, the keymap, themes and paths."""
