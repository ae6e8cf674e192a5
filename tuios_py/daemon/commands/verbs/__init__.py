"""The handlers of the verbs that commands/verbs declares, in modules of the same names."""
