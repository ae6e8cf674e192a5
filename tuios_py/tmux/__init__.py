"""tmux's command line and tmux.conf, translated onto the command table. Only `cli` imports this.

In here the words are tmux's: a *window* is one of our workspaces, and a *pane* is one of our
windows. What is accepted, printed and refused follows tmux 3.6, to which tools/tmux_diff holds it.
"""
