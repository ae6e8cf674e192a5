"""What opens above the windows and takes the keyboard while it is there."""
