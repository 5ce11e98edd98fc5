"""Impact assessment: volume, sentiment and levels of physical impact in an event's first hours."""
