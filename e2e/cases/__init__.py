"""The cases: every public function of a public module here, called with a fresh Sandbox."""
