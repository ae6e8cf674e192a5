"""Attaching without the frontend's imports, by forking a process that has done them.

The first frontend leaves a copy of itself behind, the preloader. A later `tuios`, the caller, has
it fork a frontend, and stands in for that one before the shell. They exchange these packets:

    caller    its context. If that is not the preloader's own, the preloader exits
    frontend  its pid
    caller    arguments, environment and umask, with descriptors for the terminal and the folder
    frontend  STARTED. Until then the caller may still give up and load a frontend itself
    frontend  an exit code, or arguments and an environment for the caller to exec

The first packet is compared as bytes, so only equal versions ever read each other's later ones.
"""
