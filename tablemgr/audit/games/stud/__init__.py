"""Seven-Card Stud, a second time. Journals and hand histories are played through the same hand."""
