"""The model that scores how relevant a post is, from its words and from where and when it was sent."""
