"""Finding and typing location mentions on top of an encoder's word vectors."""
