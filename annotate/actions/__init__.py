"""Every write: authorise, transact, announce."""
