"""From a tmux.conf to a config.toml. Nothing in here runs what it reads."""
