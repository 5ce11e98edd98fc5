"""Readers of files of posts. A `Sheet` divides a file into rows, and a `Shape` says what those rows mean."""
