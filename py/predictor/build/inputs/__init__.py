"""From the files that people have to blocks of clean text."""
