"""The command table: every operation's declaration, and the lines and names that stand for them."""
