"""Job bodies: the job NAME is `run` in the module NAME."""
