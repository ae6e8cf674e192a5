"""tmux's commands, each carried out by verbs. `call.SUPPORTED` says which module has which."""
