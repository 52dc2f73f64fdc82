"""Problems in packs: the record, spelling suggestions, and the output formats."""
