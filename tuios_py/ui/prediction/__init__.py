"""Predictive echo: on a slow link, what is typed shows before the daemon has confirmed it."""
