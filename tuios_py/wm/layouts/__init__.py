"""The ways to arrange a workspace, one to a module. `base.Layout` is the shape that they share."""
